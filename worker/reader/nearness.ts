import { bestBy } from '../../core/best-by.ts';
import type { Abortable } from '../../core/types.ts';
import type { Network } from './network.ts';
import { type ItemRow, nearnessPartOf } from './rows.ts';
import { type States, WIDTH } from './states.ts';
import type { Form } from './types.ts';

/** Only this many tools have their fields compared with a message, so that a thousand cost little more than twenty. */
const LOOKED_INTO = 32;

/** Some of a tool's vectors, the tool's own first, and the part of its nearness that each counts in. */
type Outline = { vectors: Float32Array; parts: number[] };
/** Outlines of the parts below `parts`. */
type Depth = { parts: number; outlines: WeakMap<Form, Outline> };
type Near<F> = { form: F; nearness: number };

/** Ranks tools for a message by their vectors alone. */
export class Nearness {
  readonly #network: Network;
  readonly #states: States;
  readonly #rowsOf: (form: Form) => ItemRow[];
  readonly #withoutFields: Depth = { parts: 2, outlines: new WeakMap() };
  readonly #withFields: Depth = { parts: 4, outlines: new WeakMap() };

  constructor(network: Network, states: States, rowsOf: (form: Form) => ItemRow[]) {
    [this.#network, this.#states, this.#rowsOf] = [network, states, rowsOf];
  }

  /** The nearest to the message's unit vector, nearest first. */
  async rank<F extends Form>(message: Float32Array, forms: F[], job: Abortable): Promise<Near<F>[]> {
    if (forms.length <= LOOKED_INTO) return this.#rankAt(this.#withFields, message, forms, job);
    const likeliest = (await this.#rankAt(this.#withoutFields, message, forms, job)).map(({ form }) => form);
    return this.#rankAt(this.#withFields, message, likeliest, job);
  }

  async #rankAt<F extends Form>(depth: Depth, message: Float32Array, forms: F[], job: Abortable): Promise<Near<F>[]> {
    await this.#outline(depth, forms, job);
    const [scale, offset, ...gains] = this.#network.tensor('nearness');
    const near = forms.map((form) => {
      const { vectors, parts } = depth.outlines.get(form) as Outline;
      const cosines = this.#network.dots(message, vectors, WIDTH);
      const greatest = Array<number>(1 + gains.length).fill(cosines[0]);
      for (let i = 0; i < parts.length; i++) greatest[parts[i]] = Math.max(greatest[parts[i]], cosines[i]);
      const sum = gains.reduce((sum, gain, i) => sum + gain * (greatest[i + 1] - cosines[0]), cosines[0] - offset);
      return { form, nearness: 10 * scale * sum };
    });
    return bestBy(near, LOOKED_INTO, ({ nearness }) => nearness);
  }

  async #outline({ parts, outlines }: Depth, forms: Form[], job: Abortable): Promise<void> {
    const unknown = forms.filter((form) => !outlines.has(form));
    const counts = (row: ItemRow): boolean => nearnessPartOf(row) >= 0 && nearnessPartOf(row) < parts;
    // A tool's terms come from the same pass as the tool, which a meeting would otherwise repeat.
    const rows = unknown.map((form) => this.#rowsOf(form).filter((row) => row.term || counts(row)));
    await this.#states.compute(rows.flat(), job);
    for (const [i, form] of unknown.entries()) {
      const counted = rows[i].filter(counts);
      outlines.set(form, { vectors: this.#states.of(counted), parts: counted.map(nearnessPartOf) });
    }
  }
}
