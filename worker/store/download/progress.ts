import type { Progress } from '../../../core/types.ts';
import { sumOf } from '../../engine/files.ts';

/** `wait` is for another tab's download. `load` is from storage into memory. */
export type Stage = 'download' | 'wait' | 'load';

export interface Meter {
  /** A total of 0 is not known yet. */
  set(loaded: number, total: number): void;
  add(bytes: number): void;
  end(): void;
}

type Reading = { stage: Stage; loaded: number; total: number; ended: boolean };

const STAGES: Stage[] = ['download', 'wait', 'load'];
const REPORT_EVERY_MS = 100;

/** Adds up the work under way, so that the language model and the embedder move one bar. */
export class ProgressBoard {
  readonly listeners = new Set<(progress: Progress) => void>();
  #readings: Reading[] = [];
  #last = { stage: '', at: 0 };

  start(stage: Stage): Meter {
    const reading = { stage, loaded: 0, total: 0, ended: false };
    this.#readings.push(reading);
    return {
      set: (loaded, total) => {
        Object.assign(reading, { loaded, total });
        this.#report();
      },
      add: (bytes) => {
        reading.loaded += bytes;
        this.#report();
      },
      end: () => {
        this.#report(true);
        reading.ended = true;
        if (this.#at(stage).every(({ ended }) => ended)) {
          this.#readings = this.#readings.filter((other) => other.stage !== stage);
        }
      },
    };
  }

  #at(stage: Stage): Reading[] {
    return this.#readings.filter((reading) => reading.stage === stage);
  }

  #report(urgent = false): void {
    const stage = STAGES.find((candidate) => this.#at(candidate).length > 0);
    const at = performance.now();
    if (!stage || (!urgent && stage === this.#last.stage && at - this.#last.at < REPORT_EVERY_MS)) return;
    const total = sumOf(this.#at(stage), (reading) => reading.total);
    if (total === 0 && stage !== 'wait') return;
    const loaded = sumOf(this.#at(stage), (reading) => Math.min(reading.loaded, reading.total));
    this.#last = { stage, at };
    for (const listener of this.listeners) listener({ stage, loaded, total });
  }
}
