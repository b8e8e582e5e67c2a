import { SaysoError } from '../../../core/errors.ts';

/** Changes whenever the meaning of the bytes does, here and in train/pack.py. */
const FORMAT = 1;

/**
 * `floats` are little-endian. A `table` is stored panels (wasm/weights.ts). A `linear` is floats for the centre and
 * the gain of each input and the bias of each output, then stored panels.
 */
export type Entry = {
  name: string;
  kind: 'floats' | 'table' | 'linear';
  shape: number[];
  bits: number;
  file: string;
  offset: number;
  bytes: number;
};

export type Contents = { format: number; entries: Entry[]; vocabulary: string[] };

/** Reads contents.json. */
export function parseContents(bytes: Uint8Array): Contents {
  const contents: Contents = JSON.parse(new TextDecoder().decode(bytes));
  if (contents.format === FORMAT) return contents;
  const message = `The reader's weights have format ${contents.format}, but this release reads ${FORMAT}.`;
  throw new SaysoError('unsupported_model', message);
}
