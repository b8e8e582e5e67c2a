import { sameJson } from '../../../core/json.ts';
import { overlaps, type Span } from '../language/utterance.ts';
import { dialectOf } from '../prompt/dialect.ts';
import { chanceOf, readAfter } from '../prompt/probe.ts';
import { evidence, type Features, graded, scoreOf } from '../scoring.ts';
import { callOpening } from '../session.ts';
import { meritOf } from './assign.ts';
import { argumentsOf, asWritten, type Draft, draftObject, spansOf, unfilled } from './draft.ts';
import type { Cursor } from './gather.ts';
import type { Scene } from './scene.ts';
import { alternativesOf } from './shapes.ts';

/** One filling of a tool, and where its arguments began. */
export type Round = { draft: Draft; cursor: Cursor };

const MAX_ROUNDS = 9;
/** Below this log-probability of a further call, no pass is spent on filling one. */
const WORTH_TRYING = -7;
const LIST_JOINT =
  /^['")\s]*(?:\w+ ?)?(?:[,;&]|\b(?:and|or|then|plus)\b)\W*(?:and |then |also )?(?:the |a |an |for |in |of |to |some )*['"($\s]*$/i;

export async function firstRound(scene: Scene, cursor: Cursor): Promise<Round> {
  const { parameters } = scene.tool;
  return {
    cursor,
    draft: await draftObject(scene, cursor, alternativesOf(parameters, parameters), { isTopLevel: true }),
  };
}

/** Whether the words hold anything that a further call could take. It spares most requests the passes. */
function hasLeftovers({ utterance, numbers, toolStems }: Scene, last: Draft, used: Span[]): boolean {
  const isFree = (span: Span): boolean => !used.some((other) => overlaps(other, span));
  const start = Math.min(...used.map((span) => span.end));
  const joint = utterance.words.find(
    (word) =>
      word.start >= start &&
      isFree(word) &&
      (/^(?:and|then|also|both|each|another|second)$/.test(word.lower) || /[,;]/.test(word.gap) || word.opensSentence),
  );
  if (!joint) return false;
  const takesNumbers = last.placed.some(({ value }) => typeof value === 'number');
  const isLeft = (span: Span): boolean => span.start >= joint.start && isFree(span);
  return (
    (takesNumbers && numbers.some(isLeft)) ||
    utterance.words.some((word) => isLeft(word) && word.isContent && !toolStems.has(word.stem))
  );
}

/** A further call to the same tool ("…of 5, 10 and 15"), with the evidence that the words ask for it. */
export async function nextRound(scene: Scene, rounds: Round[]): Promise<(Round & { features: Features }) | undefined> {
  const { engine, tokenizer, tool, utterance, weights } = scene;
  const last = rounds.at(-1) as Round;
  const used = rounds.flatMap(({ draft }) => spansOf(draft.placed));
  if (rounds.length === MAX_ROUNDS || last.draft.placed.length === 0 || !hasLeftovers(scene, last.draft, used))
    return undefined;

  const dialect = dialectOf(engine.family);
  const written = tokenizer.encode(
    last.cursor.written + asWritten(argumentsOf(last.draft.placed)) + dialect.closing.replace(/<.*/s, ''),
  );
  const closed = [...written, ...tokenizer.encodeMarkup(/<.*/s.exec(dialect.closing)?.[0] ?? '')];
  const separator = tokenizer.encodeMarkup(dialect.separator);
  const after = await scene.run(readAfter(last.cursor.state, closed, separator.slice(0, 1)));
  const goesOn = chanceOf(after.next, separator.slice(0, 1));
  if (goesOn < WORTH_TRYING) return undefined;

  const { state } = await scene.run(readAfter(after.state, [...separator, ...callOpening(engine, tool).flat()]));
  const cursor = { state, written: ' ' };
  const draft = await draftObject(scene, cursor, alternativesOf(tool.parameters, tool.parameters), {
    isTopLevel: true,
    used,
  });
  const fresh = draft.placed.filter(({ span }) => !used.some((other) => overlaps(other, span)));
  const args = argumentsOf(draft.placed);
  const isComplete =
    draft.doubts.length === 0 &&
    unfilled(draft).every(({ slot }) => !slot.isRequired || slot.shapes[0]?.default !== undefined);
  if (fresh.length === 0 || !isComplete || rounds.some((round) => sameJson(argumentsOf(round.draft.placed), args)))
    return undefined;

  const pairs = fresh.flatMap((now) =>
    last.draft.placed.filter(({ path }) => sameJson(path, now.path)).map((before) => ({ before, now })),
  );
  if (pairs.length === 0) return undefined;
  const likeness = [];
  for (const { before, now } of pairs) {
    likeness.push(
      typeof now.value === 'string' && !now.merit
        ? (await scene.vectors.compare([String(before.value)], [now.value]))[0][0]
        : 0.6,
    );
  }
  const features = evidence('repeat', {
    isOffered: true,
    goesOn: graded(goesOn, -WORTH_TRYING),
    chance: Math.exp(goesOn),
    merit: Math.min(...pairs.map(({ now }) => meritOf(now, weights)), 8) / 4,
    isListed: pairs.some(
      ({ before, now }) =>
        LIST_JOINT.test(utterance.copy({ start: before.span.end, end: now.span.start })) &&
        before.span.end <= now.span.start,
    ),
    likeness: 2 * Math.min(...likeness),
    changesSeveral: pairs.length > 1,
    goesBack: pairs.every(({ before, now }) => now.span.start < before.span.start),
  });
  return { draft, cursor, features };
}

export async function allRounds(scene: Scene, first: Round): Promise<Round[]> {
  const rounds = [first];
  for (;;) {
    const next = await nextRound(scene, rounds);
    if (!next || scoreOf(next.features, scene.weights) <= 0) return rounds;
    rounds.push(next);
  }
}
