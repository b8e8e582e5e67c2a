import { validate } from '../../../core/schema/index.ts';
import { around, contains, overlaps, type Span, spanOfMatch } from '../../../core/text/spans.ts';
import type { Json } from '../../../core/types.ts';
import type { Converted, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import type { Utterance } from '../utterance.ts';
import { codeFor, codeKindOf } from './codes.ts';
import { toNumbers } from './number.ts';

/** An address, a link or a path, which is never cut. */
const LOCATOR =
  /[\p{L}\p{N}._%+-]+@[\p{L}\p{N}.-]*[\p{L}\p{N}]|(?:https?:\/\/|www\.)[^\s"']*[^\s"'.,;:!?)]|(?<!\S)[~.]*\/[\w./-]*\w/gu;
/** A run without spaces, less the punctuation around it. */
const RUN = /[+#(]?[\p{L}\p{N}](?:\S*[\p{L}\p{N}])?/gu;

function runsIn({ text }: Utterance, pattern: RegExp, span: Span): Span[] {
  const from = text.lastIndexOf(' ', span.start) + 1;
  const to = span.end + text.slice(span.end).search(/\s|$/);
  const runs = Array.from(text.slice(from, to).matchAll(pattern), (match) => spanOfMatch(match, from));
  return runs.filter((run) => overlaps(run, span));
}

/** Rows that are typed out after a colon, and parted by semicolons or line breaks, each with as many cells. */
function tablesIn({ text }: Utterance): Span[] {
  return [...text.matchAll(/:\s+(?=\S)((?:[^;:\n]+[;\n]+)+[^;:\n]+?)(?=\.\s|[.;]?\s*$)/dg)].flatMap((match) => {
    const widths = new Set(match[1].split(/[;\n]+/).map((row) => row.split(/[|=]|, /).length));
    const [start, end] = match.indices?.[1] ?? [0, 0];
    return widths.size === 1 && !widths.has(1) ? { start, end } : [];
  });
}

/** The reader's ends, moved to those that punctuation makes certain. */
function snapped(utterance: Utterance, pointed: Span): Span {
  const words = utterance.within(pointed);
  const quotation = utterance.quotations.find((one) => {
    const shared = words.filter((word) => contains(one, word)).length;
    const longer = Math.max(words.length, utterance.within(one).length);
    return shared > 0 && shared >= words.length - 1 && shared * 2 >= longer;
  });
  // The quotation marks of `print("ok")` and `name = "Ann"` are part of the code.
  const isCode = quotation && /(?:\w[([]|\w = )["']$/.test(utterance.text.slice(pointed.start, quotation.start));
  if (quotation && !isCode) return quotation;
  const closed = isCode ? [{ start: quotation.start, end: quotation.end + 1 }] : [];
  let { start, end } = around(pointed, ...closed, ...runsIn(utterance, LOCATOR, pointed));
  const typed = utterance.text.slice(start, end);
  const isOpen = (mark: string): boolean => typed.split(mark).length % 2 === 0;
  start += /^[\s,;:]*/.exec(typed)?.[0].length ?? 0;
  if (/^["'`]/.test(typed) && isOpen(typed[0])) start++;
  end -= /(?:[\s,;:]|(?<!\.\p{L}|\.)\.)*$/u.exec(typed)?.[0].length ?? 0;
  if (/["`]$/.test(typed) && isOpen(typed.slice(-1))) end--;
  if (/\([^)]*$/.test(typed) && utterance.text[end] === ')') end++;
  return { start, end };
}

/** In quotation marks, people write a line break as programmers do, and the spaces after one are meant. */
function copied(utterance: Utterance, span: Span): string {
  const typed = utterance.message.slice(span.start, span.end);
  const isQuoted = utterance.quotations.some((quotation) => contains(span, quotation));
  const lines = /\\[^n]/.test(typed) ? typed : typed.replaceAll('\\n', '\n');
  return isQuoted && lines.includes('\n') ? lines : typed.replace(/(?:[^\S\n]|\u200b)+/g, ' ');
}

/** The person's words as they stand, or as the code or the literal that the slot asks for. */
export function toText(scene: Scene, slot: Slot, pointed: Span): Converted[] {
  const { utterance, tool } = scene;
  const { shape } = slot;
  const literal = shape.type !== 'string' && literalAt(utterance, pointed);
  if (literal)
    return Array.isArray(literal.value) && slot.isList
      ? literal.value.map((value) => ({ ...literal, value }))
      : [literal];
  const span = snapped(utterance, pointed);
  if (span.end <= span.start) return [];
  const [number] = shape.type ? [] : toNumbers(scene, slot, span, false);
  if (number && contains(number.span, span)) return [number];

  const kind = codeKindOf(slot.name);
  const asksForCode =
    kind === 'currency' || shape.pattern || /\b(?:code|ISO)\b/i.test(`${slot.name} ${slot.description}`);
  const code = kind && asksForCode ? codeFor(kind, utterance.copy(span)) : undefined;
  const runs = runsIn(utterance, RUN, span);
  const tables = shape.pattern && !slot.isList ? tablesIn(utterance).filter((table) => overlaps(table, span)) : [];
  const reshaped = shape.pattern || shape.format ? [around(span, ...runs), ...runs] : [];
  const copies = [...tables, span, ...reshaped].map((one) => ({ span: one, value: copied(utterance, one) }));
  const readings = code ? [{ span, value: code }, ...copies] : copies;
  return readings.filter(({ value }) => validate(shape, value, tool.parameters).length === 0).slice(0, 1);
}

/** A list or an object that the person wrote out as JSON, or nearly. */
function literalAt({ text }: Utterance, pointed: Span): Converted | undefined {
  let [depth, start] = [0, 0];
  for (const { 0: bracket, index } of text.matchAll(/[[\]{}]/g)) {
    if ('[{'.includes(bracket)) {
      if (depth++ === 0) start = index;
    } else if (depth > 0 && --depth === 0 && overlaps({ start, end: index + 1 }, pointed)) {
      const value = parseLoosely(text.slice(start, index + 1));
      if (value !== undefined) return { value, span: { start, end: index + 1 } };
    }
  }
  return undefined;
}

function parseLoosely(text: string): Json | undefined {
  for (const attempt of [text, text.replaceAll("'", '"').replaceAll('(', '[').replaceAll(')', ']')]) {
    try {
      return JSON.parse(attempt);
    } catch {
      // The next attempt is more forgiving.
    }
  }
  return undefined;
}
