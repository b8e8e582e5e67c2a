import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { shippedWeights } from '../../node/runtime-files.ts';
import { buildKernels } from '../../scripts/build-kernels.ts';
import { nodePlatform as wasmPlatform } from '../../worker/engine/wasm/node.ts';
import { openModels } from '../../worker/models/index.ts';
import { nodePlatform } from '../../worker/models/node.ts';
import type { ModelOptions, Models, Platform } from '../../worker/models/platform.ts';
import { answerAfter, errorOf, MAX_ERROR } from './answers.ts';
import { expectedOf, newFolder } from './tiny.ts';

export const wasm = wasmPlatform(await buildKernels());
/** Splits a tiny model into about eight shards. */
export const SHARD_BYTES = 40_000;

/** Models on a Node platform that gives up quickly. `folder` is its storage. */
export function open(
  options: ModelOptions,
  { folder = newFolder(), ...changes }: Partial<Platform> & { folder?: string } = {},
) {
  const warnings: string[] = [];
  const platform = {
    ...nodePlatform({ wasm, shipped: shippedWeights, folder, warn: (message) => warnings.push(message) }),
    patience: { stallMs: 10_000, retryMs: [0, 0] },
    shardBytes: SHARD_BYTES,
    ...changes,
  };
  const models = openModels({ threads: 1, ...options }, platform);
  onTestFinished(() => models.close());
  return { models, warnings, folder };
}

export function answer(models: Models, signal?: AbortSignal): Promise<number[]> {
  return models.withEngine((engine) => answerAfter(engine, expectedOf('tiny-llama').ids), signal);
}

/** Loads the tiny Llama and compares it with the reference. */
export async function expectWorking(models: Models): Promise<void> {
  const { ids, top } = expectedOf('tiny-llama');
  expect(errorOf(await answer(models), top[ids.length - 1])).toBeLessThan(MAX_ERROR);
}

export function storedFiles(folder: string, pattern = /\.(bin|json)$/): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}
