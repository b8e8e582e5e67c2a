// A message and a tool meet as rows: one for the whole and one for each part, each with flags that rules set.
import { overlaps } from '../../core/text/spans.ts';
import { shorten, spellOut } from '../../core/text/words.ts';
import type { Passage, Term } from './passage.ts';
import type { Field, Form, Mention, Option } from './types.ts';

const PLACES = ['first', 'second', 'later'] as const;
/** The order is that of the trained tables. */
const TERM_FLAGS = [
  ...['whole', 'term', 'capital', 'upper', 'digits', 'punctuation', 'opening', 'closing', 'joined', 'newLine'],
  ...['respelt', 'rare', 'number', 'ordinal', 'date', 'time', 'quoted', 'measured', 'opensMention', 'closesMention'],
  ...PLACES,
];
const ITEM_FLAGS = [
  ...['tool', 'toolTerm', 'example', 'field', 'option', 'text', 'number', 'boolean', 'enum', 'thing', 'moment'],
  ...['date', 'time', 'list', 'required', 'default', 'measured', 'writes', 'inName', 'continued', 'asked', 'filled'],
  ...PLACES,
];

export const MAX_MESSAGE_PIECES = 256;
const MAX_PIECES = { tool: 56, field: 32, option: 20, example: 40 };
const MAX_TOOL_TERMS = 12;

/** The mean of a passage's states: of one term's, or else of all. */
export interface Row {
  passage: Passage;
  term?: Term;
  /** One bit for each flag. */
  flags: number;
}

export interface TermRow extends Row {
  mentions: Mention[];
  /** Terms of one number, date or quotation share this. Others have 0. */
  group: number;
}

export interface ItemRow extends Row {
  role: 'tool' | 'toolTerm' | 'example' | 'field' | 'option';
  /** The field that it is or belongs to, counted from 1. Others have 0. */
  group: number;
  field?: Field;
  /** The ways to name it, and the rest of what is said about it. */
  names: Term[][];
  about: Term[];
}

function bitsOf(order: string[], flags: Record<string, unknown>): number {
  let bits = 0;
  for (const name in flags) if (flags[name] && name) bits |= 1 << order.indexOf(name);
  return bits;
}

const placeAt = (index: number): string => PLACES[Math.min(index, 2)] ?? '';

export function termRowsOf(passage: Passage, all: Mention[]): TermRow[] {
  const { text, terms } = passage;
  const isShouted = !/\p{Ll}/u.test(text);
  const numbers = all.filter(({ kind }) => kind === 'number');
  const rows = terms.map((term, i) => {
    const mentions = all.filter((mention) => overlaps(mention, term));
    const gap = text.slice(terms[i - 1]?.end ?? term.start, term.start);
    const flags = bitsOf(TERM_FLAGS, {
      term: true,
      capital: i > 0 && !isShouted && /^\p{Lu}/u.test(term.text),
      upper: !isShouted && /^\p{Lu}{2,}$/u.test(term.text),
      digits: /^\p{N}/u.test(term.text),
      punctuation: term.weight === 0,
      opening: i === 0,
      closing: i === terms.length - 1,
      joined: i > 0 && gap === '',
      newLine: gap.includes('\n'),
      respelt: term.isRespelt,
      rare: term.to - term.from > 1,
      ...Object.fromEntries(mentions.map(({ kind }) => [kind, true])),
      measured: mentions.some(({ dimension }) => dimension),
      opensMention: mentions.some(({ start }) => start >= term.start),
      closesMention: mentions.some(({ end }) => end <= term.end),
      [placeAt(numbers.findIndex((number) => mentions.includes(number)))]: true,
    });
    return { passage, term, flags, mentions, group: all.indexOf(mentions.at(-1) as Mention) + 1 };
  });
  return [{ passage, flags: bitsOf(TERM_FLAGS, { whole: true }), mentions: [], group: 0 }, ...rows];
}

type PassageOf = (text: string, maxPieces: number) => Passage;

/** The tool first. Each field is followed by its options. */
export function itemRowsOf(form: Form, read: PassageOf): ItemRow[] {
  const shared = { writes: form.writes, continued: form.isContinued };
  function row(role: ItemRow['role'], names: string[], about: string, flags: Record<string, unknown> = {}): ItemRow {
    const name = names.join(', ');
    const passage = read(about ? `${name}: ${about}` : name, MAX_PIECES[role as keyof typeof MAX_PIECES]);
    let start = 0;
    const named = names.map(({ length }) => {
      const span = { start, end: start + length };
      start = span.end + 2;
      return passage.terms.filter((term) => term.weight > 0 && overlaps(term, span));
    });
    const rest = passage.terms.filter((term) => term.start > name.length && term.weight === 1);
    const bits = bitsOf(ITEM_FLAGS, { [role]: true, ...shared, ...flags });
    return { role, passage, flags: bits, group: 0, names: named, about: rest };
  }

  const head = row('tool', [form.name], shorten(form.description, 300));
  const [nameTerms] = head.names;
  const toolTerms = [...nameTerms, ...head.about]
    .filter((term, i, all) => all.findIndex(({ stem }) => stem === term.stem) === i)
    .slice(0, MAX_TOOL_TERMS)
    .map((term): ItemRow => {
      const flags = bitsOf(ITEM_FLAGS, { toolTerm: true, ...shared, inName: nameTerms.includes(term) });
      return { ...head, role: 'toolTerm', term, flags, names: [[term]], about: [] };
    });
  const fields = form.fields.flatMap((field, i) => {
    const own = row('field', [field.name], field.description, {
      [field.kind]: true,
      [field.standing ?? '']: true,
      [placeAt(form.fields.filter(({ kind }) => kind === field.kind).indexOf(field))]: true,
      date: field.takes.includes('date'),
      time: field.takes.includes('time'),
      list: field.isList,
      required: field.isRequired,
      default: field.hasDefault,
      measured: field.dimension,
    });
    const options = field.options.map((option) => row('option', namesOf(option, field), '', { [field.kind]: true }));
    return [own, ...options].map((one) => ({ ...one, field, group: i + 1 }));
  });
  return [head, ...toolTerms, ...form.examples.map((example) => row('example', [example], '')), ...fields];
}

function namesOf({ label, aliases = [] }: Option, { kind }: Field): string[] {
  return [kind === 'enum' ? spellOut(label) || label : shorten(label, 200), ...aliases.slice(0, 4)];
}

/** The words that a page's tools use, toward which slips are corrected. */
export function wordsOf(rows: Row[]): string[] {
  return rows.flatMap(({ passage, term }) => (term ? [] : passage.terms.map(({ word }) => word)));
}

/** Which part of a tool's nearness to a message a row counts in: the tool, an example, a field, an enum's value, or none. */
export function nearnessPartOf({ role, field }: ItemRow): number {
  return field?.kind === 'thing' && role === 'option' ? -1 : ['tool', 'example', 'field', 'option'].indexOf(role);
}
