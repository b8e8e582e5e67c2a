import { SaysoError } from '../../../core/errors.ts';
import type { ModelConfig } from '../config.ts';
import {
  BLOCK_COLUMNS,
  layoutOf,
  PANEL_ROWS,
  type Piece,
  type Precision,
  panelsOf,
  type Tensor,
} from '../weights/layout.ts';
import { INPUT_BLOCK_BYTES, WEIGHT_BLOCK_BYTES } from './kernels.ts';
import { Regions } from './regions.ts';

export const PAGE_TOKENS = 8;
/** Tokens in one pass over the weights. More would push the inputs out of the second-level cache. */
export const PASS_ROWS = 64;
/** Reads in one pass over the head. */
export const HEAD_ROWS = 16;

const USUAL_STATE_BYTES = 192 * 2 ** 20;
/** Larger models get room for this many tokens, whatever it takes. */
const USUAL_LEAST_TOKENS = 3072;

/** `packedBits` is 0 for a matrix that was expanded as it loaded. */
export type Matrix = { address: number; packedBits: number; panels: number; blocks: number };

/** What a model lacks has the address 0. */
export type LayerMap = {
  attentionNorm: number;
  queryKeyValue: Matrix;
  bias: number;
  headNorms: number;
  attentionOutput: Matrix;
  mlpNorm: number;
  gateUp: Matrix;
  down: Matrix;
};

/** Where everything lies in the model's memory, which never grows. Regions cost nothing until they are touched. */
export type MemoryMap = {
  pieces: Map<string, number>;
  embedding: Matrix;
  layers: LayerMap[];
  finalNorm: number;
  head: Matrix;
  /** Keys and values: for each layer and key-value head, a slot for each page. */
  cache: { address: number; pages: number; slotBytes: number };
  /** For each page, its tokens' last hidden vectors, which reads start from. */
  outputs: number;
  /** The batch in hand, as `Row` objects of wasm/cache.ts, and what they point to. */
  rows: number;
  pageTables: number;
  rotations: number;
  stream: number;
  /** Quantised rows on their way into a matrix product. */
  inputs: number;
  products: number;
  attended: number;
  /** Holds logits, and each stored piece while the model loads. */
  logits: number;
  /** One for each thread. */
  scratch: number[];
  wasmPages: number;
};

export function mapMemory(
  config: ModelConfig,
  { threads, stateBytes, precision }: { threads: number; stateBytes?: number; precision?: Precision },
): MemoryMap {
  const { hiddenSize, mlpSize, headSize, heads, keyValueHeads } = config;
  const pieces = new Map<string, number>();
  const regions = new Regions();
  let largestPiece = 0;

  function place(...tensors: Tensor[]): number {
    if (tensors.length === 0) return 0;
    const start = regions.reserve(0);
    for (const piece of tensors.flatMap((tensor) => tensor.pieces)) {
      pieces.set(piece.key, regions.end);
      regions.end += loadedBytes(piece);
      largestPiece = Math.max(largestPiece, piece.storedBytes);
    }
    return start;
  }

  function matrix(...tensors: Tensor[]): Matrix {
    const rows = tensors.reduce((sum, { shape }) => sum + shape[0], 0);
    const [piece] = tensors[0].pieces;
    return {
      address: place(...tensors),
      packedBits: staysAsStored(piece) ? piece.bits : 0,
      panels: panelsOf(rows),
      blocks: tensors[0].shape[1] / BLOCK_COLUMNS,
    };
  }

  const layout = layoutOf(config, precision);
  const embedding = matrix(layout.embedding);
  const head = config.tiedHead ? embedding : matrix(layout.head);
  const finalNorm = place(layout.finalNorm);
  const layers = layout.layers.map((layer) => ({
    attentionNorm: place(layer.attentionNorm),
    queryKeyValue: matrix(...layer.queryKeyValue),
    bias: place(...layer.queryKeyValueBias),
    headNorms: place(...layer.headNorms),
    attentionOutput: matrix(layer.attentionOutput),
    mlpNorm: place(layer.mlpNorm),
    gateUp: matrix(...layer.gateUp),
    down: matrix(layer.down),
  }));

  const planes = config.layers * keyValueHeads;
  const slotBytes = PAGE_TOKENS * 2 * (headSize * 2 + 4);
  const pageBytes = planes * slotBytes + PAGE_TOKENS * hiddenSize * 4;
  const budget = stateBytes ?? Math.max(USUAL_STATE_BYTES, (USUAL_LEAST_TOKENS / PAGE_TOKENS) * pageBytes);
  const pages = Math.floor(budget / pageBytes);
  if (!(pages >= 2)) {
    throw new SaysoError(
      'invalid_argument',
      `stateBytes is ${budget}, but this model needs at least ${2 * pageBytes}.`,
    );
  }

  const widestInput = Math.max(hiddenSize, mlpSize, heads * headSize);
  const widestProduct = Math.max(hiddenSize, 2 * mlpSize, (heads + 2 * keyValueHeads) * headSize);
  // Enough for an expanded panel, which is more than a row of floats, or for attention's record of each page.
  const scratchBytes = 4096 + Math.max((widestInput / BLOCK_COLUMNS) * WEIGHT_BLOCK_BYTES, pages * 208);
  const buffers = {
    cache: { address: regions.reserve(planes * pages * slotBytes), pages, slotBytes },
    outputs: regions.reserve(pages * PAGE_TOKENS * hiddenSize * 4),
    rows: regions.reserve(PASS_ROWS * 12),
    pageTables: regions.reserve(PASS_ROWS * pages * 4),
    rotations: regions.reserve(PASS_ROWS * headSize * 4),
    stream: regions.reserve(PASS_ROWS * hiddenSize * 4),
    inputs: regions.reserve((PASS_ROWS * widestInput * INPUT_BLOCK_BYTES) / BLOCK_COLUMNS),
    products: regions.reserve(PASS_ROWS * widestProduct * 4),
    attended: regions.reserve(PASS_ROWS * heads * headSize * 4),
    logits: regions.reserve(Math.max(largestPiece, HEAD_ROWS * head.panels * PANEL_ROWS * 4)),
    scratch: Array.from({ length: threads }, () => regions.reserve(scratchBytes)),
  };
  if (regions.end >= 2 ** 32) {
    const size = (regions.end / 2 ** 30).toFixed(1);
    throw new SaysoError(
      'unsupported_model',
      `Sayso cannot run this model. It needs ${size} GiB of memory, and WebAssembly has 4. Choose a smaller one.`,
    );
  }
  return { pieces, embedding, layers, finalNorm, head, ...buffers, wasmPages: regions.wasmPages };
}

/** A narrow vocabulary table would grow by two thirds, so its panels are expanded each time that they are used. */
export function staysAsStored({ bits }: Piece): boolean {
  return bits === 32 || bits <= 5;
}

function loadedBytes(piece: Piece): number {
  if (staysAsStored(piece)) return piece.storedBytes;
  return panelsOf(piece.rows) * (piece.columns / BLOCK_COLUMNS) * WEIGHT_BLOCK_BYTES;
}
