import { ARTICLES, COMMAND_VERBS, CONJUNCTIONS, NAMING_WORDS, POINTERS, PREPOSITIONS } from '../../language/english.ts';
import { dictationIn, titlesIn } from '../../language/matching.ts';
import { contains, overlaps, type Span, type Word } from '../../language/utterance.ts';
import type { Probe } from '../../prompt/probe.ts';
import { bestBy, evidence, type Features, graded } from '../../scoring.ts';
import { isAboutTime } from '../../values/moment-forms.ts';
import { cueAfter, cueBefore, prepositionFit, sideAgreement, sideOfSlot } from '../cues.ts';
import { Pointer, type Pointing, withMarks } from '../pointing.ts';
import type { Candidate, OpenObject, Scene } from '../scene.ts';
import type { Shape } from '../shapes.ts';
import type { Slot } from '../slots.ts';
import { asksForCode, limitAt } from './converted.ts';

const MAX_POINTINGS = 6;
const MAX_ITEMS = 50;
const NEXT_ITEM_FLOOR = -4;

const likelihood = ({ opens, continues, closes }: Pointing): number => opens + continues + closes;

function takesMoment(slot: Slot): boolean {
  return isAboutTime(slot.name) || /^(?:the )?(?:when|day|date|time)\b/i.test(slot.description);
}

/** Runs of the person's words, for a string. */
export function* textCandidates(scene: OpenObject, slot: Slot, shape: Shape): Probe<Candidate[]> {
  const { pointings, chances } = yield* new Pointer(scene.tokenizer, scene.utterance).point(
    scene.state,
    `${slot.lead} "`,
  );
  return candidatesFrom(scene, slot, shape, pointings, chances);
}

function candidatesFrom(
  scene: OpenObject,
  slot: Slot,
  shape: Shape,
  pointings: Pointing[],
  chances: number[],
): Candidate[] {
  const { utterance } = scene;
  const sensible = pointings.filter((pointing) => namesSomething(scene, pointing));
  const kept = bestBy(sensible, MAX_POINTINGS, likelihood);
  // What punctuation or a rule marks out is offered even when the model would not have gone there.
  const marked = [
    ...utterance.quotations,
    ...(takesMoment(slot) ? scene.moments : []),
    ...formattedRuns(scene, shape),
    ...titlesIn(utterance),
    ...dictationsFor(scene, slot),
    ...(kept[0] ? tailsOf(scene, kept[0]) : []),
  ];
  for (const { start, end } of marked) {
    const [first] = utterance.within({ start, end });
    if (!first || kept.some((pointing) => pointing.start === start && pointing.end === end)) continue;
    const read = pointings.find((pointing) => pointing.start === start && pointing.end === end);
    const { closes = -1, stops = 0 } = pointings.find((pointing) => pointing.end === end) ?? {};
    kept.push(read ?? { start, end, opens: chances[utterance.words.indexOf(first)], continues: -1, closes, stops });
  }
  const best = Math.max(...kept.map(likelihood));
  return kept.map((pointing) => ({
    value: unescaped(scene, pointing),
    from: 'request',
    span: { start: pointing.start, end: pointing.end },
    limit: limitAt(
      slot,
      scene.moments.find((moment) => takesMoment(slot) && contains(pointing, moment)),
    ),
    features: {
      ...evidence('text', {
        opens: graded(pointing.opens),
        continues: graded(pointing.continues),
        closes: graded(pointing.closes),
        stops: graded(pointing.stops, 5),
        chance: Math.exp(likelihood(pointing)),
        behindBest: graded(likelihood(pointing) - best, 5),
        isFormatted: Boolean(shape.pattern ?? shape.format),
      }),
      ...wordingOf(scene, slot, pointing),
    },
  }));
}

const PROSE = /\b(?:text|body|note|message|content|description|comment|fact|statement|details|summary)$/;

function dictationsFor({ utterance }: Scene, slot: Slot): Span[] {
  const dictation = PROSE.test(slot.name) ? dictationIn(utterance) : undefined;
  return dictation ? [dictation] : [];
}

/** A run without its first words, which may belong to other slots: the "socks" of "two blue socks". */
function tailsOf(scene: Scene, run: Span): Span[] {
  const starts = scene.utterance.within(run).slice(1, 4);
  return starts.flatMap(({ start, isContent, gap }) => (isContent && gap === ' ' ? [{ start, end: run.end }] : []));
}

/** In quotation marks, people write a line break as programmers do, and the spaces after one are meant. */
function unescaped({ utterance }: Scene, span: Span): string {
  const typed = utterance.text.slice(span.start, span.end);
  const isQuoted = utterance.quotations.some((quotation) => contains(span, quotation));
  const lines = /\\[^n]/.test(typed) ? typed : typed.replaceAll('\\n', '\n');
  return isQuoted && lines.includes('\n') ? lines : utterance.copy(span);
}

/** Every run without spaces, where the schema will tell the right ones: an address, a code, a link. */
function formattedRuns({ utterance }: Scene, shape: Shape): Span[] {
  if (!shape.pattern && !shape.format) return [];
  return [...utterance.text.matchAll(/[\p{L}\p{N}](?:\S*[\p{L}\p{N}])?/gu)]
    .filter((match) => /[\d@:/._-]|\p{Lu}{2}/u.test(match[0]))
    .map((match) => withMarks(utterance, { start: match.index, end: match.index + match[0].length }));
}

function namesSomething({ utterance }: Scene, span: Span): boolean {
  const words = utterance.within(span);
  const [next] = utterance.after(span, 1);
  const breaksOff = /^(?:an?|the|and|or)$/.test(words.at(-1)?.text ?? '') && next?.gap === ' ' && next.isContent;
  return (
    !breaksOff &&
    words.some(
      (word) => (word.isContent && !/^(?:no|not|never|\w+n't)$/.test(word.lower)) || word.isName || word.text === 'now',
    )
  );
}

/** What the words themselves say about a run, whatever the model thinks. */
function wordingOf(scene: OpenObject, slot: Slot, span: Span): Features {
  const { utterance, toolStems, moments, numbers } = scene;
  const words = utterance.within(span);
  const [first, last] = [words[0], words.at(-1) as Word];
  const [before, earlier] = utterance.before(span, 2);
  const [after] = utterance.after(span, 1);
  const content = words.filter((word) => word.isContent || word.isName);
  const isEcho = (word?: Word): boolean => Boolean(word && !word.isName && toolStems.has(word.stem));
  const isFresh = (word?: Word): boolean =>
    Boolean(word?.isContent && !toolStems.has(word.stem) && !word.opensSentence);
  const isQuoted = utterance.quotations.some((quotation) => contains(span, quotation) && contains(quotation, span));
  const held = moments.filter((other) => contains(span, other));
  const isMoment = held.some((moment) => words.every((word) => overlaps(word, moment) || !word.isContent));
  const isNamed = content.length > 0 && content.every((word) => word.isName || /\d/.test(word.text));
  const touchesMoment = moments.some((other) => overlaps(other, span));
  const dictations = dictationsFor(scene, slot);
  const titles = titlesIn(utterance);
  const wantsDay =
    /\b(?:date|day)\b/.test(slot.name) && scene.slots.some((other) => /\b(?:time|hour)\b/.test(other.name));
  const isLittle = (word: Word): boolean => PREPOSITIONS.has(word.lower) || CONJUNCTIONS.has(word.lower);
  const isWhole = isQuoted || dictations.some((whole) => contains(span, whole) && contains(whole, span));
  const loose = (value: number | boolean): number => (isWhole ? 0 : Number(value));
  return evidence('text', {
    isOptional: !slot.isRequired,
    isRequired: slot.isRequired,
    isQuoted,
    cutsQuotation: loose(utterance.quotations.some((quotation) => overlaps(quotation, span))),
    cutsToken:
      Number(Boolean(before) && /^[-_./@:+]+$/.test(first.gap)) + Number(/^[-_./@:+]+$/.test(after?.gap ?? '')),
    cutsName:
      Number(Boolean(before?.isName) && first.isName && first.gap === ' ') +
      Number(Boolean(after?.isName) && last.isName && /^:? $/.test(after.gap)),
    leavesWords: Number(isFresh(before) && first.gap === ' ') + Number(isFresh(after) && after.gap === ' '),
    isName: isNamed,
    isTitle: titles.some((title) => contains(title, span) && contains(span, title)),
    cutsTitle: loose(titles.some((title) => overlaps(title, span) && !contains(span, title))),
    coversNames: Math.min(words.filter((word) => word.isName).length, 6) / 3,
    opensWithCommand: loose(first.opensSentence && COMMAND_VERBS.has(first.lower)),
    preposition: prepositionFit(scene, slot, scene.slots, span),
    isDictated: isWhole && !isQuoted,
    cutsDictation: dictations.some((whole) => contains(whole, span) && !contains(span, whole)),
    isNameInPlace: isNamed && prepositionFit(scene, slot, scene.slots, span) > 0,
    isNeededName: slot.isRequired && isNamed && prepositionFit(scene, slot, scene.slots, span) > 0,
    endsPeriod: isMoment && sideOfSlot(slot) < 0,
    isPossessed: /^(?:my|our|his|her|their)$/.test(before?.lower ?? ''),
    lacksIdentifier: loose(/\b(?:id|number|sku)$/.test(slot.name) && !isNamed && !/[\d_-]/.test(utterance.copy(span))),
    side: sideAgreement(scene, slot, span),
    isNoCode: asksForCode(slot) && span.end - span.start > 5,
    mixesName: loose(
      content.some((word) => word.isName) && [first, last].some((word) => /^\p{Ll}/u.test(word.text) && word.isContent),
    ),
    echoesTool: loose(content.filter(isEcho).length / Math.max(content.length, 1)),
    echoesAtEdge: loose(words.length > 1 && (isEcho(first) || isEcho(last))),
    isExample: content.length > 0 && content.every((word) => examplesIn(slot.description).includes(word.lower)),
    isPointedAt: loose(
      !first.isName &&
        (POINTERS.has(first.lower) ||
          first.lower === 'all' ||
          (/^(?:this|that|these|current)$/.test(before?.lower ?? '') && words.length <= 2)),
    ),
    isIndefinite:
      !first.isName && /^(?:an?|some|any)$/.test(ARTICLES.has(first.lower) ? first.lower : (before?.lower ?? '')),
    opensSentence: loose(first.opensSentence && words.length < utterance.words.length),
    danglesAtEnd: loose(!last.isContent && !last.isName),
    opensWithLittleWord: loose(isLittle(first) && !first.isName),
    holdsLittleWord: loose(words.slice(1).some((word) => isLittle(word) && !word.isName)),
    crossesSentence: loose(words.slice(1).some((word) => word.opensSentence)),
    endsClause: !after || /[,.;?!]/.test(after.gap),
    explains: Math.log1p(content.filter((word) => !isEcho(word)).length),
    isAnnounced:
      NAMING_WORDS.has(before?.lower ?? '') ||
      /[:=]/.test(first.gap) ||
      (before?.lower === 'is' && slot.nameStems.has(earlier?.stem ?? '')),
    cueBefore: cueBefore(scene, slot, span),
    cueAfter: cueAfter(scene, slot, span),
    isWantedMoment: takesMoment(slot) && isMoment,
    isStrayMoment: loose(!takesMoment(slot) && isMoment),
    lacksMoment: takesMoment(slot) && held.length === 0,
    lacksDay: loose(/\b(?:date|day)$/.test(slot.name) && !touchesMoment && /^[a-z' ]+$/i.test(utterance.copy(span))),
    isNameForMoment: takesMoment(slot) && held.length === 0 && isNamed,
    holdsStrayMoment: loose(
      !takesMoment(slot) && moments.some((moment) => overlaps(moment, span) && (moment.hasDate || moment.hasTime)),
    ),
    holdsStrayTime: wantsDay && held.some((moment) => moment.hasTime),
    holdsAmount: loose(
      scene.quantities.some(
        (quantity) => quantity.unit && contains(span, quantity) && quantity.start > span.start + 1,
      ) && scene.slots.some(({ shapes }) => shapes[0]?.type === 'number' || shapes[0]?.type === 'integer'),
    ),
    isPath: /\b(?:path|file|url|link)/.test(slot.name) && /^\S*[./]\w+\/?$/.test(utterance.copy(span)),
    isNeededQuotation: isQuoted && slot.isRequired,
    isNumber: numbers.some((number) => contains(number, span)),
  });
}

function examplesIn(description: string): string[] {
  const examples =
    /(?:such as|e\.g\.?|for example|like|one of|can be|options?|either)\b(.*)/is.exec(description)?.[1] ?? '';
  return examples.toLowerCase().split(/[^\p{L}\p{N}]+/u);
}

/** Lists of strings: the model points at the first item, then at each one that a comma or an "and" adds. */
export function* textListCandidates(scene: OpenObject, slot: Slot, item: Shape): Probe<Candidate[]> {
  const { utterance } = scene;
  const pointer = new Pointer(scene.tokenizer, utterance);
  const { pointings, chances } = yield* pointer.point(scene.state, `${slot.lead} ["`);
  const singles = candidatesFrom(scene, slot, item, pointings, chances);
  const lists: Candidate[] = singles.map((first) => ({ ...first, value: [first.value], items: [first.span] }));
  const [first] = bestBy(singles, 1, ({ features }) => features['text.chance'] + features['text.isQuoted']);
  if (!first) return lists;

  const items = [first.span];
  for (let starts = startsAfter(scene, first.span); starts.length > 0 && items.length < MAX_ITEMS; ) {
    const written = items.map((span) => JSON.stringify(utterance.copy(span))).join(', ');
    const quotation = utterance.quotations.find((span) => overlaps(span, utterance.words[starts[0]]));
    const found = quotation ? [] : (yield* pointer.point(scene.state, `${slot.lead} [${written}, "`, starts)).pointings;
    const likely = found.filter(
      (pointing) => likelihood(pointing) > NEXT_ITEM_FLOOR && namesSomething(scene, pointing),
    );
    const next = quotation ?? bestBy(likely, 1, likelihood)[0];
    if (!next) break;
    items.push({ start: next.start, end: next.end });
    starts = startsAfter(scene, next);
  }
  if (items.length === 1) return lists;
  const whole = { start: first.span.start, end: (items.at(-1) as Span).end };
  const features = { ...first.features, ...evidence('text', { isWholeList: true }) };
  return [
    ...lists,
    { from: 'request', value: items.map((span) => utterance.copy(span)), span: whole, items, features },
  ];
}

/** The words that could begin the next item of a list. */
function startsAfter({ utterance, toolStems }: Scene, span: Span): number[] {
  const { words } = utterance;
  let index = words.findIndex((word) => word.start >= span.end);
  if (index < 0) return [];
  if (toolStems.has(words[index].stem) && words[index].gap === ' ') index++;
  const isJoined = /^(?:and|or|plus)$/.test(words[index]?.lower ?? '');
  if (!isJoined && !/[,;&|\n]/.test(words[index]?.gap ?? '')) return [];
  if (isJoined) index++;
  const skipsArticle = words[index] && !words[index].isContent;
  return (skipsArticle ? [index, index + 1] : [index]).filter((i) => i < words.length);
}
