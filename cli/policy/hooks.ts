import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../core/errors.ts';
import type { Generate, Hooks } from '../../core/gate/types.ts';
import { Host } from '../../node/index.ts';
import { refuse } from '../eval/records.ts';

export type HookFlags = {
  model?: string | boolean;
  hub?: string;
  hooks?: string;
  maxTokens?: number;
  examine?: boolean;
};
export type Helpers = Hooks & { generate?: Generate; judge?: Generate; examine?: false };

async function importHooks(path: string): Promise<Helpers> {
  const module = await import(pathToFileURL(resolve(path)).href).catch((error) =>
    refuse(path, `this module could not be loaded (${messageOf(error)})`),
  );
  const { generate, judge, verifiers, retrieve, review, params } = module;
  if (!(generate || judge || verifiers || retrieve || review || params)) {
    refuse(path, 'it exports none of generate, judge, verifiers, retrieve, review and params');
  }
  return { generate, judge, verifiers, retrieve, review, params };
}

/** Runs `work` with the hooks that the flags name. The local model is loaded only on `--model`. */
export async function withHooks<T>(flags: HookFlags, work: (helpers: Helpers) => Promise<T>): Promise<T> {
  const helpers: Helpers = flags.hooks ? await importHooks(flags.hooks) : {};
  if (flags.examine === false) helpers.examine = false;
  if (!flags.model) return work(helpers);
  const host = await Host.open({ model: flags.model === true ? undefined : flags.model, hub: flags.hub });
  try {
    // Loaded first, so that a failed download is an error of its own and not a failed repair.
    await host.models.load({
      only: ['writer'],
      onProgress({ stage, loaded, total }): void {
        if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${stage} ${Math.round((100 * loaded) / total)}%`);
      },
    });
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
    return await work({ ...helpers, generate: (request) => host.generate({ maxTokens: flags.maxTokens, ...request }) });
  } finally {
    await host.close();
  }
}
