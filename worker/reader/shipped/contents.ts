import { SaysoError } from '../../../core/errors.ts';
import type { Json } from '../../../core/types.ts';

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
  data: Uint8Array;
};

export type Contents = { entries: Entry[]; vocabulary: string[]; settings: Json };

type Written = Omit<Contents, 'entries'> & {
  format: number;
  entries: (Omit<Entry, 'data'> & { file: string; offset: number; bytes: number })[];
};

export function contentsOf(files: Map<string, Uint8Array>): Contents {
  function bytesOf(name: string): Uint8Array {
    const bytes = files.get(name);
    if (!bytes) throw new SaysoError('integrity', `The reader's manifest does not list ${name}.`);
    return bytes;
  }

  const { format, entries, vocabulary, settings }: Written = JSON.parse(
    new TextDecoder().decode(bytesOf('contents.json')),
  );
  if (format !== FORMAT) {
    throw new SaysoError(
      'unsupported_model',
      `The reader's weights have format ${format}, but this release reads ${FORMAT}.`,
    );
  }
  return {
    vocabulary,
    settings,
    entries: entries.map(({ file, offset, bytes, ...entry }) => ({
      ...entry,
      data: bytesOf(file).subarray(offset, offset + bytes),
    })),
  };
}
