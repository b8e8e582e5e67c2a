import { COMMAND_VERBS, INQUIRY, PROHIBITION, REQUEST_OPENINGS, SEQUENCERS } from '../language/english.ts';
import { contains, type Span, type Utterance, type Word } from '../language/utterance.ts';
import { lowerWordsOf, spellOut } from '../language/words.ts';
import type { PlannerTool } from '../types.ts';

/** A part of a message that could be a request of its own. `isJoined` says that an "and" or a "then" led to it. */
export type Clause = Span & { isJoined: boolean };

function isInQuotation({ quotations }: Utterance, word: Word): boolean {
  return quotations.some((quotation) => contains(quotation, word));
}

function cutBefore(utterance: Utterance, starts: Word[]): Span[] {
  const cuts = [utterance.span.start, ...starts.map((word) => word.start), utterance.span.end];
  return cuts.slice(1).map((end, i) => ({ start: cuts[i], end }));
}

const TURNS = /^(?:but|just|instead)$/;

/** What an utterance asks for, once its prohibitions are taken out, and whether it only asks about it. */
export function intentOf(utterance: Utterance): { request: string; isInquiry: boolean } {
  const opens = (word: Word): boolean => word.opensSentence || /[,;]/.test(word.gap) || TURNS.test(word.lower);
  const starts = utterance.words.slice(1).filter((word) => opens(word) && !isInQuotation(utterance, word));
  const parts = cutBefore(utterance, starts).map((span) => ({ span, text: utterance.show(span).trim() }));
  let isForbidden = false;
  const kept = parts.filter(({ span, text }) => {
    // A prohibition reaches over commas ("don't move, rename or delete it") until something is asked for.
    const [first, second] = utterance.within(span);
    const isCommand = opensWithVerb(text) && second !== undefined && second.lower !== 'or';
    const isFresh = first?.opensSentence || TURNS.test(first?.lower ?? '') || REQUEST_OPENINGS.test(text) || isCommand;
    isForbidden = PROHIBITION.test(text) || (isForbidden && !isFresh);
    return !isForbidden;
  });
  const telling = kept.filter(({ span }) => utterance.within(span).some((word) => word.isContent));
  const isInquiry = INQUIRY.test(telling.find(({ text }) => INQUIRY.test(text) || opensWithVerb(text))?.text ?? '');
  if (kept.length === parts.length) return { request: utterance.words.length > 0 ? utterance.shown : '', isInquiry };
  return { request: telling.map(({ text }) => text).join(' '), isInquiry };
}

function opensWithVerb(text: string): boolean {
  const [first = '', second = ''] = lowerWordsOf(text.slice(0, 40));
  return COMMAND_VERBS.has(first === 'please' ? second : first);
}

/** Whether these words begin as a request does: with a verb, a question or a "could you". */
export function opensRequest(text: string, tools: PlannerTool[]): boolean {
  const [first] = lowerWordsOf(text.slice(0, 40));
  const isToolVerb = ({ name, description }: PlannerTool): boolean =>
    description.toLowerCase().startsWith(`${first} `) && spellOut(name).includes(first);
  return REQUEST_OPENINGS.test(text) || opensWithVerb(text) || (first !== undefined && tools.some(isToolVerb));
}

/** Cuts wherever a new request could begin: after a sentence, a semicolon, an "and" or a "then". */
export function clausesOf(utterance: Utterance, tools: PlannerTool[]): Clause[] {
  const { words } = utterance;
  const clauses: Clause[] = [{ ...utterance.span, isJoined: false }];
  const isJoint = (word?: Word): boolean => Boolean(word && SEQUENCERS.has(word.lower));
  for (let i = 1; i < words.length; i++) {
    if (
      isInQuotation(utterance, words[i]) ||
      !(isJoint(words[i]) || words[i].opensSentence || /[,;]/.test(words[i].gap))
    )
      continue;
    let first = i;
    while (isJoint(words[first])) first++;
    const opening = words[first] && utterance.text.slice(words[first].start, words[first].start + 40);
    // "Search and Destroy" is a title, and "don't rename and move it" forbids both.
    const last = clauses.at(-1) as Clause;
    const isStillForbidden =
      PROHIBITION.test(utterance.copy(last).trim()) && !(first > i && /[,;.!]/.test(words[i].gap));
    if (!opening || words[first].isName || isStillForbidden || !opensRequest(opening, tools)) continue;
    last.end =
      words[i].start - (/[\s,;]*$/.exec(utterance.text.slice(words[i - 1].end, words[i].start))?.[0].length ?? 0);
    clauses.push({ start: words[first].start, end: utterance.span.end, isJoined: first > i || /;/.test(words[i].gap) });
    i = first;
  }
  return clauses;
}
