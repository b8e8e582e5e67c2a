import { sameJson } from '../../../core/json.ts';
import type { Job } from '../../../core/types.ts';
import { Host } from '../../host/index.ts';
import type { HostOptions } from '../../host/types.ts';
import { CASES, TOOLS } from './workload.ts';

export type Backend = 'wasm' | 'webgpu';
/** Figures by the heading of their row. */
export type Measurement = Record<string, string>;

const PROMPT = 'Write a friendly note of five sentences that invites the neighbours to a garden party on Saturday.';
const WRITTEN_TOKENS = 48;

export function measureReader(options: HostOptions, job: Job): Promise<Measurement> {
  const { signal, onProgress } = job;
  return withHost({ ...options, model: undefined, sha256: undefined, signal }, async (host) => {
    const loadMs = await timeOf(() => host.models.load({ ...job, only: ['reader'] }));
    const agent = await host.agent();
    for (const tool of TOOLS) await agent.registerTool(tool);
    const prepareMs = await timeOf(() => agent.prepare(job));

    const times: number[] = [];
    let right = 0;
    for (const expected of CASES) {
      onProgress?.({ stage: 'requests', loaded: times.length, total: CASES.length });
      const start = performance.now();
      const { calls } = await agent.plan(expected.request, { signal });
      times.push(performance.now() - start);
      if (calls.length === 1 && calls[0].tool === expected.tool && sameJson(calls[0].arguments, expected.arguments))
        right++;
    }
    return {
      'Median request': duration(medianOf(times)),
      'Slowest request': duration(Math.max(...times)),
      'Right calls': `${right} of ${CASES.length}`,
      Loading: duration(loadMs),
      Preparing: duration(prepareMs),
      Threads: String(host.info.threads),
    };
  });
}

/** Nothing if the writer ran on another back end than the one asked for, whose figures would mislead. */
export function measureWriter(options: HostOptions, backend: Backend, job: Job): Promise<Measurement | undefined> {
  const { signal, onProgress } = job;
  return withHost({ ...options, backend, signal }, async (host) => {
    const loadMs = await timeOf(() => host.models.load({ ...job, only: ['writer'] }));
    if (host.info.backend !== backend) return undefined;
    const times: number[] = [];
    function onText(): void {
      times.push(performance.now());
      onProgress?.({ stage: 'writing', loaded: times.length, total: WRITTEN_TOKENS });
    }
    const start = performance.now();
    await host.generate({ prompt: PROMPT, maxTokens: WRITTEN_TOKENS, onText, signal });
    if (host.info.backend !== backend) return undefined;
    if (times.length < 2) throw new Error('The model wrote too little to be timed.');
    return {
      'First token': duration(times[0] - start),
      'Each later token': duration((times[times.length - 1] - times[0]) / (times.length - 1)),
      Loading: duration(loadMs),
      Threads: String(host.info.threads),
    };
  });
}

/** Runs `work` on a host of its own, so that nothing stays loaded for the next measurement. */
export async function withHost<T>(options: HostOptions, work: (host: Host) => Promise<T>): Promise<T> {
  const host = await Host.open({ backend: 'wasm', ...options });
  try {
    return await work(host);
  } finally {
    await host.close();
  }
}

/** An emulated adapter needs most of a minute for one pass of the model, so it counts as none. */
export async function hardwareGpu(): Promise<string | undefined> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  if (!adapter || adapter.info.isFallbackAdapter) return undefined;
  return `${adapter.info.vendor} ${adapter.info.architecture}`.trim() || 'unnamed';
}

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function medianOf(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`;
}
