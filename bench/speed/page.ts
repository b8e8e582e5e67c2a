// What the benchmark does inside the page. It uses the built package, through its public API.
import type { Agent, Host } from '../../web/host/index.ts';
import type { Answer, ToolSpec } from './workload.ts';

const PACKAGE = '/sayso/sayso.js';
const LONG_TASK_MS = 50;

let host: Host;
let agent: Agent;
const longTasks: number[] = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
  type: 'longtask',
});

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function load(): Promise<{ Host: typeof Host }> {
  return import(/* @vite-ignore */ PACKAGE);
}

/** Milliseconds to fetch and evaluate the page's script. */
export function importMs(): Promise<number> {
  return timed(load);
}

/** Milliseconds from nothing to a loaded model with the tools registered. */
export function open({ hub, threads, tools }: { hub: string; threads: number; tools: ToolSpec[] }): Promise<number> {
  return timed(async () => {
    const sayso = await load();
    host = await sayso.Host.open({ hub, threads, backend: 'wasm' });
    agent = await host.agent();
    await host.models.load();
    if (host.info.threads !== threads) throw new Error(`Sayso runs on ${host.info.threads} threads, not ${threads}.`);
    for (const { effect, ...tool } of tools) {
      await agent.registerTool({ ...tool, effect: effect === 'read' ? 'read_only' : 'state_changing', handler() {} });
    }
  });
}

export function prepare(): Promise<number> {
  return timed(() => agent.prepare());
}

export async function plan(text: string): Promise<Answer> {
  const start = performance.now();
  const { calls, missing } = await agent.plan(text);
  return { ms: performance.now() - start, tool: calls[0]?.tool ?? missing?.tool };
}

/** A call to the worker that does next to nothing. */
export async function roundTripMs(): Promise<number> {
  const calls = 50;
  const total = await timed(async () => {
    for (let call = 0; call < calls; call++) await agent.reset();
  });
  return total / calls;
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

export function close(): Promise<void> {
  return host.close();
}
