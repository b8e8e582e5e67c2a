import { SaysoError } from '../../../core/errors.ts';
import { INPUT_BLOCK_BYTES, type Kernels, WEIGHT_BLOCK_BYTES } from '../../engine/wasm/kernels.ts';
import { Regions } from '../../engine/wasm/regions.ts';
import { BLOCK_COLUMNS, panelsOf } from '../../engine/weights/layout.ts';
import type { Entry } from '../shipped/contents.ts';

/** The longest sequence or group, and so the rows that each buffer holds. */
export const MOST_ROWS = 512;
/** Rows in one product. More would push the inputs out of the second-level cache. */
export const PRODUCT_ROWS = 64;

/** The examiner's encoder has this table, where the reader's has one of positions. */
export const DISTANCES = 'distances.weight';

export type Placed = Entry & { address: number };

/** Where everything lies in the reader's memory, which never grows. Regions cost nothing until they are touched. */
export type MemoryMap = {
  entries: Map<string, Placed>;
  /** The floats that each of the next three buffers holds. */
  capacity: number;
  stream: number;
  /** Rows as wide as the stream: what is added to it, or made from it. */
  side: number;
  products: number;
  /** Quantised rows on their way into a matrix product. */
  inputs: number;
  /** The batch in hand, as `Group` objects of wasm/group-attention.ts, and what they point to. */
  groups: number;
  pairs: number;
  /** For an encoder that attends by distance: the projections of its table, and the row for each distance. */
  places: number;
  buckets: number;
  /** Holds stored panels while they are expanded. */
  staging: number;
  /** One for each thread. */
  scratch: number[];
  wasmPages: number;
};

export function mapMemory(entries: Entry[], threads: number): MemoryMap {
  const regions = new Regions();
  const placed = entries.map((entry) => ({
    ...entry,
    address: regions.reserve(entry.kind === 'linear' ? loadedBytes(entry.shape) : entry.bytes),
  }));
  const linears = entries.filter(({ kind }) => kind === 'linear');
  const widest = Math.max(...linears.flatMap(({ shape }) => shape));
  const pairFeatures = entries.find(({ name }) => name === 'meeting.0.bias.weight')?.shape[1] ?? 0;
  const byDistance = entries.some(({ name }) => name === DISTANCES);
  // Attention takes the most. A row of floats or an expanded panel takes under 9 bytes a column.
  const scratchBytes = Math.max(MOST_ROWS * (byDistance ? 4 * MOST_ROWS + 1600 : 260), widest * 9);
  const capacity = MOST_ROWS * widest;
  return {
    entries: new Map(placed.map((entry) => [entry.name, entry])),
    capacity,
    stream: regions.reserve(capacity * 4),
    side: regions.reserve(capacity * 4),
    products: regions.reserve(capacity * 4),
    inputs: regions.reserve((PRODUCT_ROWS * widest * INPUT_BLOCK_BYTES) / BLOCK_COLUMNS),
    groups: regions.reserve(MOST_ROWS * 12),
    pairs: regions.reserve(MOST_ROWS ** 2 * pairFeatures * 4),
    places: regions.reserve(byDistance ? capacity * 4 : 0),
    buckets: regions.reserve(MOST_ROWS * 8),
    staging: regions.reserve(Math.max(...linears.map(({ bytes }) => bytes))),
    scratch: Array.from({ length: threads }, () => regions.reserve(scratchBytes)),
    wasmPages: regions.wasmPages,
  };
}

/** A linear layer lies as it is stored, but with its panels expanded. */
export function partsOf({
  address,
  shape: [outputs, inputs],
}: Placed): Record<'centre' | 'gain' | 'bias' | 'panels', number> {
  const bias = address + 2 * inputs * 4;
  return { centre: address, gain: address + inputs * 4, bias, panels: bias + outputs * 4 };
}

function loadedBytes([outputs, inputs]: number[]): number {
  return (2 * inputs + outputs) * 4 + panelsOf(outputs) * (inputs / BLOCK_COLUMNS) * WEIGHT_BLOCK_BYTES;
}

export function find(map: MemoryMap, name: string, kind: Entry['kind']): Placed {
  const placed = map.entries.get(name);
  if (placed?.kind !== kind) throw new SaysoError('invalid_argument', `The reader has no ${name} of the kind ${kind}.`);
  return placed;
}

/** Loads the entries that lie in one file. */
export function fillMemory(
  file: string,
  stored: Uint8Array,
  map: MemoryMap,
  kernels: Kernels,
  memory: WebAssembly.Memory,
): void {
  const bytes = new Uint8Array(memory.buffer);
  for (const placed of map.entries.values()) {
    if (placed.file !== file) continue;
    const { kind, shape, bits, offset } = placed;
    const data = stored.subarray(offset, offset + placed.bytes);
    if (kind === 'linear') {
      const { panels } = partsOf(placed);
      bytes.set(data.subarray(0, panels - placed.address), placed.address);
      bytes.set(data.subarray(panels - placed.address), map.staging);
      kernels.expandPanels(map.staging, panelsOf(shape[0]), shape[1] / BLOCK_COLUMNS, bits, panels);
    } else {
      bytes.set(data, placed.address);
    }
  }
}
