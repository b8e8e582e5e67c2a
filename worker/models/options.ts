import { SaysoError } from '../../core/errors.ts';
import type { ModelName } from '../../core/types.ts';
import { isUrl } from '../store/download/source.ts';
import { DEFAULT_HUB, DEFAULT_MODEL } from '../store/pins.ts';
import type { ModelOptions } from './platform.ts';

export type Settings = ModelOptions & Required<Pick<ModelOptions, 'model' | 'hub' | 'backend' | 'precision'>>;

export const MODEL_NAMES: ModelName[] = ['reader', 'writer', 'embedder', 'examiner'];
const BACKENDS = ['auto', 'wasm', 'webgpu'];

/** Checks the options and fills in the defaults. */
export function settingsOf(options: ModelOptions): Settings {
  const { model = DEFAULT_MODEL, hub = DEFAULT_HUB, backend = 'auto', precision = 'standard' } = options;
  const { embedder, sha256, threads } = options;
  if (!isLocation(model)) throw invalid('model', 'a hub id or the URL of a folder');
  if (embedder !== undefined && !isLocation(embedder)) throw invalid('embedder', 'a hub id or the URL of a folder');
  if (!isLocation(hub) || !isUrl(hub)) throw invalid('hub', 'an http or https URL');
  if (sha256 !== undefined && !(typeof sha256 === 'string' && /^[0-9a-f]{64}$/i.test(sha256.trim()))) {
    throw invalid('sha256', '64 hexadecimal digits');
  }
  if (!BACKENDS.includes(backend)) throw invalid('backend', '"auto", "wasm" or "webgpu"');
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1)) {
    throw invalid('threads', 'a whole number, at least 1');
  }
  return {
    model,
    embedder,
    hub: hub.replace(/\/+$/, ''),
    sha256: sha256?.trim().toLowerCase(),
    backend,
    threads,
    precision,
  };
}

export function selectionOf(only: ModelName[] | undefined, otherwise: Iterable<ModelName>): ModelName[] {
  if (only !== undefined && !(Array.isArray(only) && only.every((name) => MODEL_NAMES.includes(name)))) {
    throw invalid('only', 'a list that holds any of "reader", "writer", "embedder" and "examiner"');
  }
  return [...new Set(only ?? otherwise)];
}

function isLocation(value: unknown): value is string {
  return typeof value === 'string' && value !== '' && (!isUrl(value) || URL.canParse(value));
}

function invalid(option: string, expected: string): SaysoError {
  return new SaysoError('invalid_argument', `The option "${option}" must be ${expected}.`);
}
