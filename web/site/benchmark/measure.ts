import { sameJson } from '../../../core/json.ts';
import type { Job } from '../../../core/types.ts';
import { Host } from '../../host/index.ts';
import type { HostOptions } from '../../host/types.ts';
import { CASES, TOOLS } from './workload.ts';

export type Backend = 'wasm' | 'webgpu';
export type Measurement = {
  threads: number;
  loadMs: number;
  prepareMs: number;
  medianMs: number;
  slowestMs: number;
  right: number;
};

/** Nothing if the model ran on another back end than the one asked for, whose figures would mislead. */
export async function measure(options: HostOptions, backend: Backend, job: Job): Promise<Measurement | undefined> {
  const { signal, onProgress } = job;
  const host = await Host.open({ ...options, backend, signal });
  try {
    const loadMs = await timeOf(() => host.models.load(job));
    if (host.info.backend !== backend) return undefined;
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
    if (host.info.backend !== backend) return undefined;
    return {
      threads: host.info.threads,
      loadMs,
      prepareMs,
      medianMs: medianOf(times),
      slowestMs: Math.max(...times),
      right,
    };
  } finally {
    await host.close();
  }
}

/** Runs `work` on a host of its own, so that nothing stays loaded for the measurements. */
export async function withHost<T>(options: HostOptions, work: (host: Host) => Promise<T>): Promise<T> {
  const host = await Host.open({ ...options, backend: 'wasm' });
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
