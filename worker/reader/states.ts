import { discard } from '../../core/discard.ts';
import { Memo } from '../../core/memo.ts';
import type { Job } from '../../core/types.ts';
import { Turns } from '../engine/wasm/turns.ts';
import type { Network } from './network.ts';
import type { Passage } from './passage.ts';
import type { Row } from './rows.ts';

export const WIDTH = 384;
/** Between batches, a request can be cancelled and progress is told. */
const BATCH_PIECES = 384;

/** The encoder's vector for each row, computed once. */
export class States {
  readonly #network: Network;
  readonly #vectors = new WeakMap<object, Float32Array>();
  readonly #turns = new Turns();
  /** The last few messages, so that a draft that was anticipated is not encoded again. */
  readonly messages = new Memo<Passage>(8);

  constructor(network: Network) {
    this.#network = network;
  }

  async compute(rows: Row[], { signal, onProgress }: Job): Promise<void> {
    const wanted = new Map<Passage, Row[]>();
    for (const row of rows) {
      if (this.#vectors.has(row.term ?? row.passage)) continue;
      if (!wanted.get(row.passage)?.push(row)) wanted.set(row.passage, [row]);
    }
    const passages = [...wanted.keys()];
    for (let done = 0; done < passages.length; ) {
      await this.breathe(signal);
      const batch: Passage[] = [];
      for (let size = 0; size < BATCH_PIECES && done < passages.length; done++) {
        size += passages[done].pieces.length;
        batch.push(passages[done]);
      }
      const states = this.#network.encode(batch.map(({ pieces }) => pieces));
      let first = 0;
      for (const passage of batch) {
        for (const { term } of wanted.get(passage) ?? []) {
          const [from, to] = term ? [term.from, term.to] : [0, passage.pieces.length];
          this.#vectors.set(term ?? passage, unitMean(states.subarray((first + from) * WIDTH, (first + to) * WIDTH)));
        }
        first += passage.pieces.length;
      }
      discard(states);
      onProgress?.({ stage: 'prepare', loaded: done, total: passages.length });
    }
  }

  /** Lets an abort arrive during long work. */
  async breathe(signal?: AbortSignal): Promise<void> {
    await this.#turns.breathe();
    signal?.throwIfAborted();
  }

  /** The unit vectors of rows that have been computed, one after another. */
  of(rows: Row[]): Float32Array {
    const matrix = new Float32Array(rows.length * WIDTH);
    for (let i = 0; i < rows.length; i++)
      matrix.set(this.#vectors.get(rows[i].term ?? rows[i].passage) as Float32Array, i * WIDTH);
    return matrix;
  }
}

function unitMean(states: Float32Array): Float32Array {
  const sum = new Float32Array(WIDTH);
  for (let row = 0; row < states.length; row += WIDTH) for (let i = 0; i < WIDTH; i++) sum[i] += states[row + i];
  let squares = 0;
  for (let i = 0; i < WIDTH; i++) squares += sum[i] * sum[i];
  return scaled(sum, 1 / Math.sqrt(squares), sum);
}

export function scaled(
  values: Float32Array,
  factor: number,
  result: Float32Array = new Float32Array(values.length),
): Float32Array {
  for (let i = 0; i < values.length; i++) result[i] = values[i] * factor;
  return result;
}
