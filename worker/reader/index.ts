import { Memo } from '../../core/memo.ts';
import type { Abortable, Job } from '../../core/types.ts';
import { type Meeting, meet, SCORES, softmax } from './meeting.ts';
import { Nearness } from './nearness.ts';
import type { Network } from './network.ts';
import { type Passage, passageOf } from './passage.ts';
import { type ItemRow, itemRowsOf, MAX_MESSAGE_PIECES, type TermRow, termRowsOf, wordsOf } from './rows.ts';
import { States, scaled, WIDTH } from './states.ts';
import { type Form, MESSAGE_KINDS, type Mention, type MessageKind } from './types.ts';
import { Vocabulary } from './vocabulary.ts';

const [ASKS, FIRST_KIND, CUT] = [0, 1, 14];
const [CUT_LEAD, NEARNESS_SHARE] = [4, 0.5];

/** What a message says with no tool in view. */
export interface Hearing {
  terms: TermRow[];
  kind: MessageKind;
  kindChance: number;
  /** Where a later request may begin, with the log-odds that one does. */
  cuts: { at: number; odds: number }[];
  asks: number;
}

/** `odds` are the log-odds that the message asks for the tool, against its asking for none. */
export type Encounter<F extends Form> = { form: F; meeting: Meeting; odds: number };

/** The trained model: it reads a message beside tools that it has never seen. */
export class Reader {
  readonly #network: Network;
  readonly #vocabulary: Vocabulary;
  readonly #states: States;
  readonly #nearness: Nearness;
  readonly #passages = new Memo<Passage>(12_000);
  readonly #rows = new WeakMap<Form, ItemRow[]>();
  #page?: { forms: Form[]; words: Set<string> };

  constructor(network: Network) {
    this.#network = network;
    this.#vocabulary = new Vocabulary(network.vocabulary);
    this.#states = new States(network);
    this.#nearness = new Nearness(network, this.#states, (form) => this.#rowsOf(form));
  }

  /** Encodes the tools ahead of any message. */
  prepare(forms: Form[], job: Job): Promise<void> {
    return this.#states.compute(
      forms.flatMap((form) => this.#rowsOf(form)),
      job,
    );
  }

  /** Reads as much of the text as the encoder takes at once. Slips are corrected toward the words of `forms`. */
  async hear(text: string, mentions: Mention[], forms: Form[], { signal }: Abortable): Promise<Hearing> {
    const read = passageOf(text, this.#vocabulary, MAX_MESSAGE_PIECES, this.#wordsOf(forms));
    const terms = termRowsOf(
      this.#states.messages.obtain(`${read.pieces} ${text}`, () => read),
      mentions,
    );
    await this.#states.compute(terms, { signal });
    const scores = this.#network.linear('alone', scaled(this.#states.of(terms), Math.sqrt(WIDTH)));
    const kinds = softmax(MESSAGE_KINDS.map((_, i) => scores[FIRST_KIND + i]));
    const kindChance = Math.max(...kinds);
    const cuts = terms.flatMap(({ term }, row) =>
      term && row > 1 ? { at: term.start, odds: scores[row * SCORES + CUT] - CUT_LEAD } : [],
    );
    return { terms, kind: MESSAGE_KINDS[kinds.indexOf(kindChance)], kindChance, cuts, asks: scores[ASKS] };
  }

  /** The tools that the message is likeliest to ask for, by their vectors alone, nearest first. */
  nearest<F extends Form>(hearing: Hearing, forms: F[], job: Abortable): Promise<{ form: F; nearness: number }[]> {
    return this.#nearness.rank(this.#states.of(hearing.terms.slice(0, 1)), forms, job);
  }

  /** Reads the message beside each tool. One with no `nearness` is an earlier call, continued. */
  async meet<F extends Form>(
    hearing: Hearing,
    guests: { form: F; nearness?: number }[],
    job: Abortable,
  ): Promise<Encounter<F>[]> {
    const rows = guests.map(({ form }) => this.#rowsOf(form));
    await this.#states.compute(rows.flat(), job);
    await this.#states.breathe(job.signal);
    return meet(this.#network, this.#states, hearing.terms, rows).map((meeting, i) => {
      const { form, nearness } = guests[i];
      return {
        form,
        meeting,
        odds: meeting.fit + (nearness === undefined ? 0 : NEARNESS_SHARE * nearness + hearing.asks),
      };
    });
  }

  #rowsOf(form: Form): ItemRow[] {
    const read = (text: string, maxPieces: number): Passage =>
      this.#passages.obtain(`${maxPieces} ${text}`, () => passageOf(text, this.#vocabulary, maxPieces));
    const rows = this.#rows.get(form) ?? itemRowsOf(form, read);
    this.#rows.set(form, rows);
    return rows;
  }

  #wordsOf(forms: Form[]): Set<string> {
    const known = this.#page?.forms;
    if (!this.#page || known?.length !== forms.length || forms.some((form, i) => form !== known[i]))
      this.#page = { forms, words: new Set(forms.flatMap((form) => wordsOf(this.#rowsOf(form)))) };
    return this.#page.words;
  }
}
