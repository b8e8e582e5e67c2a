import { SaysoError } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { parseObject } from '../../engine/files.ts';

/** `start` and `end` count from the start of the file. */
export type TensorEntry = { name: string; dtype: string; shape: number[]; start: number; end: number };

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 16 * 2 ** 20;

/** Reads the front of a safetensors file. The tensors come in file order, and follow one another without a gap. */
export async function readHeader(
  read: (length: number) => Promise<Uint8Array>,
  location: string,
): Promise<TensorEntry[]> {
  const prefix = await read(LENGTH_BYTES);
  const length = Number(new DataView(prefix.buffer, prefix.byteOffset).getBigUint64(0, true));
  if (length < 2 || length > MAX_HEADER_BYTES) throw notSafetensors(location, 'its header has an impossible length');
  const { __metadata__: _, ...header } = parseObject(await read(length), `The header of ${location}`);
  const dataStart = LENGTH_BYTES + length;

  const tensors = Object.entries(header).map(([name, entry]): TensorEntry => {
    const { dtype, shape, data_offsets: offsets } = isRecord(entry) ? entry : ({} as Record<string, unknown>);
    if (typeof dtype !== 'string' || !isCounts(shape) || !isCounts(offsets) || !(offsets[0] <= offsets[1])) {
      throw notSafetensors(location, `the entry for ${name} is malformed`);
    }
    return { name, dtype, shape, start: dataStart + offsets[0], end: dataStart + offsets[1] };
  });
  if (tensors.length === 0) throw notSafetensors(location, 'it holds no tensor');
  tensors.sort((a, b) => a.start - b.start || a.end - b.end);
  const misplaced = tensors.find(({ start }, i) => start !== (tensors[i - 1]?.end ?? dataStart));
  if (misplaced) throw notSafetensors(location, `${misplaced.name} does not follow the tensor before it`);
  return tensors;
}

function isCounts(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);
}

function notSafetensors(location: string, reason: string): SaysoError {
  return new SaysoError('unsupported_model', `${location} is not a safetensors file: ${reason}.`);
}
