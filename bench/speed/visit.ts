import { readFile } from 'node:fs/promises';
import type { BrowserContext, Page, Worker } from 'playwright-core';
import type { WasmModel } from '../../worker/engine/wasm/model.ts';
import type { Counters } from '../../worker/engine/wasm/transformer.ts';
import type * as Lib from './page.ts';
import { type Answer, medianSpeed, RAW, type RawSpeed, type Request } from './workload.ts';

export type Profile = Counters & { tokeniseMs: number; embedMs: number };
/** In bytes. */
export type Memory = { now: number; peak: number };

// The globals of the page, and of Sayso's worker.
declare const lib: typeof Lib;
declare const saysoProfile: { tokeniseMs: number; embedMs: number; model: WasmModel };

/** One load of the benchmark's page, with a host of its own. Only what is stored carries over between visits. */
export class Visit {
  readonly #page: Page;

  private constructor(page: Page) {
    this.#page = page;
  }

  static async begin(browser: BrowserContext, url: string): Promise<Visit> {
    const page = await browser.newPage();
    await page.goto(url);
    return new Visit(page);
  }

  /** Runs a function of page.ts. */
  call<Name extends keyof typeof Lib>(name: Name, ...input: Parameters<(typeof Lib)[Name]>) {
    const result = this.#page.evaluate(([name, input]) => Reflect.apply(lib[name], undefined, input), [name, input] as [
      keyof typeof Lib,
      unknown[],
    ]);
    return result as ReturnType<(typeof Lib)[Name]>;
  }

  async planAll(requests: Request[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (const { text } of requests) answers.push(await this.call('plan', text));
    return answers;
  }

  /** What the worker's counters gained while `work` ran. */
  async profile<T>(work: () => Promise<T>): Promise<[T, Profile]> {
    const worker = this.#worker();
    const read = (): Promise<Profile> =>
      worker.evaluate(() => {
        const { tokeniseMs, embedMs, model } = saysoProfile;
        return { tokeniseMs, embedMs, ...model.counters };
      });
    const before = await read();
    const result = await work();
    const gains = await read();
    for (const name of Object.keys(gains) as (keyof Profile)[]) gains[name] -= before[name];
    return [result, gains];
  }

  simd(): Promise<WasmModel['simd']> {
    return this.#worker().evaluate(() => saysoProfile.model.simd);
  }

  /** `matrixMs` is what the layers' matrix products took of the fastest prefill. */
  async rawSpeed(): Promise<RawSpeed & { matrixMs: number }> {
    const rounds = [];
    for (let round = 0; round < RAW.rounds; round++) rounds.push(await this.#worker().evaluate(generate, RAW));
    return { ...medianSpeed(rounds), matrixMs: Math.min(...rounds.map(({ matrixMs }) => matrixMs)) };
  }

  /** The resident memory of the largest renderer, which holds the frame and its workers. Linux only. */
  async memory(): Promise<Memory | undefined> {
    const session = await this.#page.context().browser()?.newBrowserCDPSession();
    if (!session || process.platform !== 'linux') return undefined;
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    await session.detach();
    const renderers = await Promise.all(
      processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => memoryOf(id)),
    );
    return renderers.reduce((largest, each) => (each.now > largest.now ? each : largest));
  }

  async end(): Promise<void> {
    await this.call('close');
    await this.#page.close();
  }

  #worker(): Worker {
    const worker = this.#page.workers().findLast((each) => !each.url().endsWith('/thread.js'));
    if (!worker) throw new Error("Sayso's worker is not running.");
    return worker;
  }
}

async function memoryOf(processId: number): Promise<Memory> {
  // A spare renderer may end at any moment.
  const status = await readFile(`/proc/${processId}/status`, 'utf8').catch(() => '');
  const bytesOf = (field: string): number => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) * 1024;
  return { now: bytesOf('VmRSS'), peak: bytesOf('VmHWM') };
}

/** Greedy generation. It runs in the worker, so it can use nothing else from this file. */
async function generate({ prefill, decode }: typeof RAW): Promise<RawSpeed & { matrixMs: number }> {
  const { model } = saysoProfile;
  const ticks = [{ at: performance.now(), matrixMs: model.counters.matrixMs }];
  let tokens = Array.from({ length: prefill }, (_, index) => 1000 + index);
  let state = model.empty;
  for (let step = 0; step <= decode; step++) {
    const [next] = await model.extend([{ state, tokens }]);
    const [logprobs] = await model.logprobs([{ state: next, position: tokens.length - 1 }]);
    let best = 0;
    for (let token = 1; token < logprobs.length; token++) if (logprobs[token] > logprobs[best]) best = token;
    model.release(state);
    [state, tokens] = [next, [best]];
    ticks.push({ at: performance.now(), matrixMs: model.counters.matrixMs });
  }
  model.release(state);
  return {
    prefill: (prefill * 1000) / (ticks[1].at - ticks[0].at),
    decode: (decode * 1000) / (ticks[decode + 1].at - ticks[1].at),
    matrixMs: ticks[1].matrixMs - ticks[0].matrixMs,
  };
}
