import type { SaysoError } from '../../core/errors.ts';

/** Rows that attend to each other. `pairs` holds the features of each pair of them, as [from][to][feature]. */
export type Group = { length: number; pairs: Float32Array };

/**
 * The reader's arithmetic. Rows are concatenated, and results are copies. A call blocks its thread, so give long work
 * to `encode` a few hundred tokens at a time: that is as fast, and the results are the same.
 */
export interface Network {
  /** A hash of the weights. */
  readonly version: string;
  readonly threads: number;
  /** WordPiece, by id. */
  readonly vocabulary: string[];
  /** Set once it has stopped for good. Every call then throws this. */
  readonly failure?: SaysoError;
  /** Last hidden states. A sequence has its own [CLS] and [SEP], and does not see the others. */
  encode(sequences: number[][]): Float32Array;
  /** rows · `${name}.weight`ᵀ + `${name}.bias`, where inputs are a multiple of 128 wide, and outputs of 32. */
  linear(name: string, rows: Float32Array): Float32Array;
  /** The meeting stack. The groups follow each other in `rows`, and do not see each other. */
  meet(rows: Float32Array, groups: Group[]): Float32Array;
  /** a · bᵀ, for rows of `width`, which is a multiple of 32. */
  dots(a: Float32Array, b: Float32Array, width: number): Float32Array;
  /** A small tensor, which is kept as floats. */
  tensor(name: string): Float32Array;
  close(): Promise<void>;
}
