// The reader's marks are right about where a thing is meant far more often than about where its words end.
import { around, contains, overlaps, type Span } from '../../../core/text/spans.ts';
import { type Candidate, inOrderSaid, isPronoun, type Scene } from '../scene.ts';
import { ABOVE, BELOW, EXCEPTING, RESTRICTING, SEVERAL } from './lexicon.ts';

/** In log-odds. A mark that gives no value is noise if it is this weak, and this far behind one that does. */
const [WEAK, FAR_BEHIND] = [2.5, 4];
const MOST_WORDS_ADDED = 6;

/** One slot's marks, without the stray pieces of a phrase that another mark already stands for. */
export function withoutFragments({ utterance, roles }: Scene, picks: Candidate[]): Candidate[] {
  const touches = (a: Span, b: Span): boolean =>
    utterance.text.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)).trim() === '';
  const isLeftOut = (span: Span): boolean => roles.some((run) => run.role === 'except' && contains(run, span));
  const hasValue = ({ value }: Candidate): number => Number(value !== undefined);
  const kept: Candidate[] = [];
  for (const pick of picks.toSorted((a, b) => hasValue(b) - hasValue(a) || b.merit - a.merit)) {
    const words = utterance.within(pick.span);
    const host = kept.find(({ span }) => touches(span, pick.span) && isLeftOut(span) === isLeftOut(pick.span));
    const isEmpty = !words.some(({ isContent, lower }) => isContent || SEVERAL.test(lower));
    const isNoise = pick.merit < WEAK && kept.some(({ merit }) => merit > pick.merit + FAR_BEHIND);
    // What an exception is taken from counts, however weak its mark.
    const isFirst = !kept.some(({ span }) => isLeftOut(span) === isLeftOut(pick.span));
    // "The note about rent" is one thing, though many are notes.
    const isHeadOf = ({ value, span }: Candidate): boolean =>
      pick.options?.some((option) => option.value === value) === true &&
      pick.span.end <= span.start &&
      isLeftOut(span) === isLeftOut(pick.span) &&
      /^ about (?:\w+ )?$/i.test(utterance.copy({ start: pick.span.end, end: span.start }));
    if (kept.some(isHeadOf)) continue;
    if (pick.value !== undefined || isFirst) kept.push(pick);
    else if (host?.reference && !isNoise) kept[kept.indexOf(host)] = { ...host, span: around(host.span, pick.span) };
    else if (!isNoise && !(isEmpty && (host || !isPronoun(pick.reference)))) kept.push(pick);
  }
  return kept.sort(inOrderSaid);
}

/**
 * The longer runs that a description may be, longest first: "everything" is not what "everything under $50" means.
 * A name that several things share may go on in any way. `isNeeded` says that the words after it surely restrict it.
 */
export function continuations(
  { utterance, roles, quantities }: Scene,
  { span, reference }: Candidate,
  all: Candidate[],
): { spans: Span[]; isNeeded: boolean } {
  const claimed = [...all.map((pick) => pick.span), ...roles.filter(({ role }) => role === 'except')];
  const next = utterance.after(span, MOST_WORDS_ADDED);
  const stop = next.findIndex((word) => /[,;.!?] /.test(word.gap) || claimed.some((other) => overlaps(other, word)));
  const free = stop < 0 ? next : next.slice(0, stop);
  const [{ lower = '' } = {}] = free;
  const compares = ABOVE.test(lower) || BELOW.test(lower);
  if (reference && !compares && !RESTRICTING.test(lower)) return { spans: [], isNeeded: false };
  const spans = free.slice(1).map(({ end }) => ({ start: span.start, end }));
  // "From the basket" may only say where the things are, but "from Li" and "that are red" pick some out.
  const isPlace = /^(?:from|in|by|with)$/.test(lower) && !free[1]?.isContent;
  const isNeeded = compares
    ? quantities.some((quantity) => free.some((word) => overlaps(word, quantity)))
    : !isPlace && free.slice(1).some(({ isContent }) => isContent);
  return { spans: spans.reverse(), isNeeded: isNeeded && reference !== undefined };
}

/**
 * The runs of words that leave something out of one slot's `picks`. The reader marks them, but "all but …" must never
 * come to "all" because it missed one.
 */
export function exceptionsTo({ utterance, roles }: Scene, picks: Candidate[], all: Candidate[]): Span[] {
  const marked = roles.filter(
    (run) =>
      run.role === 'except' &&
      (utterance.within(run).length > 1 || picks.some((pick) => !pick.reference && overlaps(run, pick.span))),
  );
  const missed = picks.flatMap(({ span, reference, slot }) => {
    const words = reference ? [...utterance.within(span).slice(1), ...utterance.after(span, 1)] : [];
    const opening = words.find((word) => EXCEPTING.test(word.lower) && utterance.after(word, 1)[0]?.lower !== 'one');
    if (!opening || marked.some((run) => overlaps(run, opening))) return [];
    const others = all.filter((pick) => pick.slot !== slot && pick.span.start > opening.start);
    return { start: opening.start, end: Math.min(utterance.span.end, ...others.map((pick) => pick.span.start)) };
  });
  return [...marked, ...missed];
}
