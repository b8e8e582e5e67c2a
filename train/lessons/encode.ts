// Turns sentences and tools into numbers, with the product's own code, so that training sees what the reader will.
import { overlaps, type Span } from '../../core/text/spans.ts';
import type { Slot, ToolForm } from '../../worker/planner/slots.ts';
import { Utterance } from '../../worker/planner/utterance.ts';
import { mentionsIn, readValues } from '../../worker/planner/values.ts';
import { linksBetween } from '../../worker/reader/links.ts';
import { type Passage, passageOf } from '../../worker/reader/passage.ts';
import {
  type ItemRow,
  itemRowsOf,
  MAX_MESSAGE_PIECES,
  nearnessPartOf,
  type Row,
  termRowsOf,
  wordsOf,
} from '../../worker/reader/rows.ts';
import {
  type Form,
  MESSAGE_KINDS,
  type Mention,
  type MessageKind,
  ROLES,
  type Role,
  SENSES,
  type Sense,
} from '../../worker/reader/types.ts';
import type { Vocabulary } from '../../worker/reader/vocabulary.ts';
import type { Mark } from '../data/types.ts';
import type { Sentence } from './sentence.ts';

export const CLOCK = { now: new Date('2026-03-11T10:00:00Z'), timeZone: 'UTC', locale: 'en-US' };

/** A sentence, the form that it asks for, and an earlier call that it is read beside. */
export type Exercise = {
  sentence: Sentence;
  gold?: ToolForm;
  continued?: ToolForm;
  knowsKind: boolean;
  knowsRoles: boolean;
};

type Rows = { vectors: number[]; flags: number[]; groups: number[] };
/** A field's row, and for each value its first and last term row (0 if unknown) and its sense or option. */
type Target = { row: number; values: [first: number, last: number, meaning: number][] };

/** See `Lesson` in train/batches.py. */
export interface Lesson {
  inputs: { forms: Form[]; offered: number; messages: { text: string; mentions: Mention[] }[] };
  passages: number[][];
  vectors: [passage: number, from: number, to: number][];
  tools: (Rows & { parts: number[] })[];
  offered: number;
  messages: (Rows & {
    links: Record<number, number[][]>;
    cuts: number[];
    kind: number;
    chooses: boolean;
    gold: number;
    continued: number;
    targets?: Target[];
    roles?: number[];
  })[];
}

export function encodeLesson(offered: ToolForm[], exercises: Exercise[], vocabulary: Vocabulary): Lesson {
  const forms = [...offered, ...exercises.flatMap(({ continued }) => continued ?? [])];
  const inputs = { forms: forms.map(bare), offered: offered.length, messages: [] };
  const lesson: Lesson = { inputs, passages: [], vectors: [], tools: [], offered: offered.length, messages: [] };
  const known = new Map<string, Passage>();
  const passageIds = new Map<Passage, number>();
  const vectorIds = new Map<object, number>();
  function read(text: string, maxPieces: number): Passage {
    if (!known.has(text)) known.set(text, passageOf(text, vocabulary, maxPieces));
    return known.get(text) as Passage;
  }
  function vectorOf({ passage, term }: Row): number {
    if (!passageIds.has(passage)) passageIds.set(passage, lesson.passages.push(passage.pieces) - 1);
    const range: Lesson['vectors'][0] = [
      passageIds.get(passage) as number,
      term?.from ?? 0,
      term?.to ?? passage.pieces.length,
    ];
    if (!vectorIds.has(term ?? passage)) vectorIds.set(term ?? passage, lesson.vectors.push(range) - 1);
    return vectorIds.get(term ?? passage) as number;
  }
  const numbered = (rows: (Row & { group: number })[]): Rows => ({
    vectors: rows.map(vectorOf),
    flags: rows.map(({ flags }) => flags),
    groups: rows.map(({ group }) => group),
  });

  const items = forms.map((form) => itemRowsOf(form, read));
  lesson.tools = items.map((rows) => ({ ...numbered(rows), parts: rows.map(nearnessPartOf) }));
  const pageWords = new Set(items.flatMap(wordsOf));

  for (const { sentence, gold, continued, knowsKind, knowsRoles } of exercises) {
    const values = readValues(new Utterance(sentence.text), CLOCK);
    const mentions = mentionsIn(values);
    lesson.inputs.messages.push({ text: values.utterance.text, mentions });
    const rows = termRowsOf(passageOf(values.utterance.text, vocabulary, MAX_MESSAGE_PIECES, pageWords), mentions);
    const rowsIn = (span: Span): number[] => rows.flatMap(({ term }, i) => (term && overlaps(term, span) ? i : []));
    const [goldAt, continuedAt] = [gold, continued].map((form) => (form ? forms.indexOf(form) : -1));
    const chooses = sentence.cuts.length === 0 && sentence.teaches !== 'filling';
    const met = new Set([...(chooses ? offered.keys() : []), goldAt, continuedAt].filter((at) => at >= 0));
    const fills = gold && sentence.teaches !== 'choosing';
    const roleOf = (row: number): Role =>
      (sentence.roles.find((span) => rowsIn(span).includes(row))?.role ?? 'none') as Role;
    lesson.messages.push({
      ...numbered(rows),
      links: Object.fromEntries([...met].map((at) => [at, linksBetween(rows, items[at])])),
      cuts: sentence.cuts.flatMap((start) => rowsIn({ start, end: sentence.text.length }).slice(0, 1)),
      kind: knowsKind
        ? MESSAGE_KINDS.indexOf((sentence.kind === 'none' ? 'request' : sentence.kind) as MessageKind)
        : -1,
      chooses,
      gold: goldAt,
      continued: continuedAt,
      targets: fills ? targetsOf(sentence, items[goldAt], rowsIn) : undefined,
      roles: fills && knowsRoles ? rows.map((_, row) => ROLES.indexOf(roleOf(row))) : undefined,
    });
  }
  return lesson;
}

/** Without what only the planner needs. */
function bare(form: ToolForm): Form {
  return { ...form, fields: form.fields.map(({ path, pointer, shapes, shape, forms, unit, ...field }) => field) };
}

function targetsOf({ marks, text }: Sentence, items: ItemRow[], rowsIn: (span: Span) => number[]): Target[] {
  return items.flatMap(({ role, field }, row) => {
    if (role !== 'field') return [];
    const slot = field as Slot;
    const values = marks
      .filter(({ parameter }) => parameter === slot.path.join('.'))
      .map((mark): Target['values'][0] => {
        const within = mark.span ? rowsIn(mark.span) : [];
        const option = slot.options.findIndex(({ value }) => value === mark.value);
        const words = mark.span ? text.slice(mark.span.start, mark.span.end) : '';
        const meaning = option < 0 ? SENSES.indexOf(senseOf(slot, mark, words)) : SENSES.length + row + 1 + option;
        return [within[0] ?? 0, within.at(-1) ?? 0, meaning];
      });
    return { row, values };
  });
}

function senseOf({ kind, takes }: Slot, { reference, value }: Mark, words: string): Sense {
  if (reference) return reference as Sense;
  if (kind === 'enum' || kind === 'thing') return 'unknown';
  const isPast = kind === 'moment' && takes.includes('date') && `${value}` < CLOCK.now.toISOString().slice(0, 10);
  const isNegated = kind === 'number' && Number(value) < 0 && !/[-−]\W?\d|minus|negative|below zero/i.test(words);
  return value === true || isPast || isNegated ? 'turned' : 'plain';
}
