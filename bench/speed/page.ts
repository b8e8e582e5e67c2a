// What the benchmark does inside the page. It uses a built package, through the public API that every release has.
import type { CaseTool } from '../../cli/eval/cases.ts';
import { register } from '../../cli/eval/subject.ts';
import type { Agent, Host } from '../../web/host/index.ts';
import type { Answer } from './workload.ts';

const PACKAGE = '/sayso/sayso.js';
const LONG_TASK_MS = 50;

export type Opening = { hub: string; threads: number; only?: ['writer'] };

let host: Host;
let agent: Agent | undefined;
const longTasks: number[] = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
  type: 'longtask',
});

export async function open({ hub, threads, only }: Opening): Promise<void> {
  const sayso: { Host: typeof Host } = await import(/* @vite-ignore */ PACKAGE);
  host = await sayso.Host.open({ hub, threads, backend: 'wasm' });
  await host.models.load({ only });
  if (host.info.threads !== threads) throw new Error(`Sayso runs on ${host.info.threads} threads, not ${threads}.`);
}

/** Puts an agent with these tools in place of the last. */
export async function useTools(tools: CaseTool[]): Promise<void> {
  await agent?.close();
  agent = await host.agent();
  for (const tool of tools) await register(agent, tool);
}

export async function prepareMs(): Promise<number> {
  const start = performance.now();
  await (agent as Agent).prepare();
  return performance.now() - start;
}

export async function plan(text: string): Promise<Answer> {
  const start = performance.now();
  const { calls, missing } = await (agent as Agent).plan(text);
  return { ms: performance.now() - start, tool: calls[0]?.tool ?? missing?.tool };
}

/** A request made as soon as it can be, with nothing prepared. `visitMs` counts from the start of the navigation. */
export async function firstCall(
  opening: Opening,
  tools: CaseTool[],
  text: string,
): Promise<Answer & { visitMs: number }> {
  await open(opening);
  await useTools(tools);
  return { ...(await plan(text)), visitMs: performance.now() };
}

/** Gives this page a worker that does nothing, to weigh what any page with a worker takes. */
export function startIdleWorker(): Promise<void> {
  const worker = new Worker(URL.createObjectURL(new Blob(['postMessage(0)'], { type: 'text/javascript' })));
  Object.assign(globalThis, { worker });
  return new Promise((resolve) => worker.addEventListener('message', () => resolve()));
}

/** The tasks over 50 ms since the last call. It ends with one of its own, to prove that they are being seen. */
export async function takeLongTasks(): Promise<number[]> {
  const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 100));
  await pause();
  const seen = longTasks.splice(0);
  for (const end = performance.now() + LONG_TASK_MS + 20; performance.now() < end; );
  await pause();
  if (longTasks.splice(0).length === 0) throw new Error('This browser does not report long tasks.');
  return seen;
}

/** Products a second that one thread's dot instructions can do: the best of many short runs of wasm/peak.ts. */
export async function simdPeak({ binary, wide }: { binary: number[]; wide: boolean }): Promise<number> {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const { instance } = await WebAssembly.instantiate(Uint8Array.from(binary), { env: { memory } });
  const dots = instance.exports.dots as (rounds: number, seed: number, wide: boolean) => number;
  const rounds = 500_000;
  let peak = 0;
  for (let run = 0; run < 200; run++) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    const start = performance.now();
    const products = rounds * dots(rounds, run, wide);
    peak = Math.max(peak, (products * 1000) / (performance.now() - start));
  }
  return peak;
}

export async function close(): Promise<void> {
  await host?.close();
}
