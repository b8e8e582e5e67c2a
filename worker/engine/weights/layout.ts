import { SaysoError } from '../../../core/errors.ts';
import type { ModelConfig } from '../config.ts';

/** Changes whenever the bytes of a stored piece do. */
export const WEIGHT_FORMAT = 1;

/** Rows are quantised together in panels, and each row has a scale for every block of columns. */
export const PANEL_ROWS = 8;
export const BLOCK_COLUMNS = 64;

/** A piece is 4 MB of 16-bit source at most, which bounds the memory that converting and loading need. */
const PIECE_WEIGHTS = 2 ** 21;
/** Above this many weights, the vocabulary tables are so much of the download that they are stored narrower. */
const LARGE_TABLE = 2 ** 26;

/** `full` stores every matrix at 8 bits, to measure what `standard` loses. It runs on the plain kernels only. */
export type Precision = 'standard' | 'full';

/** Consecutive rows of one tensor: the unit of converting, storing and loading. A vector is a single row. */
export type Piece = {
  /** Unique within a model, and safe as a file name. */
  key: string;
  tensor: string;
  firstRow: number;
  rows: number;
  columns: number;
  /** Bits a weight. At 32, the piece is a vector, stored as little-endian floats. */
  bits: number;
  storedBytes: number;
};

/** `name` and `shape` are those of the safetensors file. */
export type Tensor = { name: string; shape: number[]; pieces: Piece[] };

/** Where several tensors are listed, they act as one matrix or vector, stacked in that order. */
export type LayerTensors = {
  attentionNorm: Tensor;
  queryKeyValue: Tensor[];
  /** Empty unless `config.attentionBias`. */
  queryKeyValueBias: Tensor[];
  /** The query's, then the key's. Empty unless `config.headNorm`. */
  headNorms: Tensor[];
  attentionOutput: Tensor;
  mlpNorm: Tensor;
  gateUp: Tensor[];
  down: Tensor;
};

/** With a tied head, `head` is the same object as `embedding`. */
export type Layout = { embedding: Tensor; layers: LayerTensors[]; finalNorm: Tensor; head: Tensor };

/** The model's tensors by their role. */
export function layoutOf(config: ModelConfig, precision: Precision = 'standard'): Layout {
  const { vocabularySize, hiddenSize } = config;
  const layerBits = precision === 'full' ? 8 : 7;
  const tableBits = precision === 'standard' && vocabularySize * hiddenSize > LARGE_TABLE ? 5 : layerBits;
  const embedding = matrix('model.embed_tokens.weight', vocabularySize, hiddenSize, tableBits);
  return {
    embedding,
    layers: Array.from({ length: config.layers }, (_, index) => layerOf(config, `model.layers.${index}`, layerBits)),
    finalNorm: vector('model.norm.weight', hiddenSize),
    head: config.tiedHead ? embedding : matrix('lm_head.weight', vocabularySize, hiddenSize, tableBits),
  };
}

/** Every tensor that the model needs, once each. A file may hold others, which are to be skipped. */
export function tensorsOf(config: ModelConfig, precision: Precision = 'standard'): Tensor[] {
  const { embedding, layers, finalNorm, head } = layoutOf(config, precision);
  return [...new Set([embedding, ...layers.flatMap((layer) => Object.values(layer).flat()), finalNorm, head])];
}

function layerOf(config: ModelConfig, layer: string, bits: number): LayerTensors {
  const { hiddenSize, mlpSize, headSize } = config;
  const querySize = config.heads * headSize;
  const keySize = config.keyValueHeads * headSize;
  const attention = `${layer}.self_attn`;
  const projections = Object.entries({ q_proj: querySize, k_proj: keySize, v_proj: keySize });
  const biased = config.attentionBias ? projections : [];
  const headNorms = config.headNorm ? ['q_norm', 'k_norm'] : [];
  const down = config.fusedMlp ? 'shared_mlp.output_linear' : 'mlp.down_proj';
  return {
    attentionNorm: vector(`${layer}.input_layernorm.weight`, hiddenSize),
    queryKeyValue: projections.map(([name, rows]) => matrix(`${attention}.${name}.weight`, rows, hiddenSize, bits)),
    queryKeyValueBias: biased.map(([name, size]) => vector(`${attention}.${name}.bias`, size)),
    headNorms: headNorms.map((name) => vector(`${attention}.${name}.weight`, headSize)),
    attentionOutput: matrix(`${attention}.o_proj.weight`, hiddenSize, querySize, bits),
    mlpNorm: vector(`${layer}.post_attention_layernorm.weight`, hiddenSize),
    gateUp: config.fusedMlp
      ? [matrix(`${layer}.shared_mlp.input_linear.weight`, 2 * mlpSize, hiddenSize, bits)]
      : ['gate_proj', 'up_proj'].map((name) => matrix(`${layer}.mlp.${name}.weight`, mlpSize, hiddenSize, bits)),
    down: matrix(`${layer}.${down}.weight`, hiddenSize, mlpSize, bits),
  };
}

function vector(name: string, size: number): Tensor {
  const piece = { key: `${name}.0`, tensor: name, firstRow: 0, rows: 1, columns: size, bits: 32 };
  return { name, shape: [size], pieces: [{ ...piece, storedBytes: 4 * size }] };
}

function matrix(name: string, allRows: number, columns: number, bits: number): Tensor {
  const pieceRows = Math.floor(PIECE_WEIGHTS / columns / PANEL_ROWS) * PANEL_ROWS;
  // A row stores one float, a byte for each block's share of it, and the weights.
  const rowBytes = 4 + columns / BLOCK_COLUMNS + (columns * bits) / 8;
  const pieces: Piece[] = [];
  for (let firstRow = 0; firstRow < allRows; firstRow += pieceRows) {
    const rows = Math.min(pieceRows, allRows - firstRow);
    const storedBytes = panelsOf(rows) * PANEL_ROWS * rowBytes;
    pieces.push({ key: `${name}.${pieces.length}`, tensor: name, firstRow, rows, columns, bits, storedBytes });
  }
  return { name, shape: [allRows, columns], pieces };
}

/** The last panel of a matrix is filled up with rows of zeros. */
export function panelsOf(rows: number): number {
  return Math.ceil(rows / PANEL_ROWS);
}

export function checkStoredSize(piece: Piece, stored: Uint8Array): void {
  if (stored.length === piece.storedBytes) return;
  throw new SaysoError(
    'integrity',
    `The stored weights are damaged: ${piece.key} has ${stored.length} bytes, not ${piece.storedBytes}. Remove the model and download it again.`,
  );
}
