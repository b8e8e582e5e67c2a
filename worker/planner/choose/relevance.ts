import { meritOf } from '../fill/assign.ts';
import { type Draft, spansOf, unfilled } from '../fill/draft.ts';
import type { Scene } from '../fill/scene.ts';
import { QUESTION_WORDS } from '../language/english.ts';
import { overlaps, type Span, type Word } from '../language/utterance.ts';
import { evidence, type Features, graded } from '../scoring.ts';
import type { OpenCall } from '../session.ts';
import type { Ballot } from './ballot.ts';
import type { Nearness } from './shortlist.ts';

const MAX_ODDS = 8;
const MANY_TOOLS = 16;
const ONLY_ASKS = /^(?:what|which|who|when|where|why|is|are|does|do|show|list|display)$/;

/** The words that neither the tool's vocabulary nor its arguments account for. */
export function unexplained({ utterance, toolStems }: Scene, draft: Draft): Word[] {
  const spans = spansOf(draft.placed);
  const isDescribed = (word: Word): boolean =>
    toolStems.has(word.stem) || draft.offers.some(({ slot }) => slot.descriptionStems.has(word.stem));
  return utterance.words.filter(
    (word) => word.isContent && !isDescribed(word) && !spans.some((span) => overlaps(span, word)),
  );
}

export function lacksValue({ tool }: Scene, draft: Draft): boolean {
  return unfilled(draft).some(
    ({ slot }) =>
      slot.isRequired &&
      slot.shapes[0]?.default === undefined &&
      !draft.doubts.some((doubt) => doubt.slot === slot) &&
      !tool.defaults?.[slot.path[0]] &&
      !tool.compose?.includes(slot.path[0]),
  );
}

/** What is known of a tool's fit before its arguments are filled. */
export function firstImpression({ opens, prefers, scene }: OpenCall, nearness: Nearness, nearest: Nearness): Features {
  const opening = scene.utterance.words[0]?.lower ?? '';
  const odds = Math.max(-MAX_ODDS, Math.min(MAX_ODDS, prefers));
  return evidence('tool', {
    isOffered: true,
    // The nearest of many tools is near by chance more often than the nearest of few.
    rivals: Math.log(Math.min(scene.toolCount, MANY_TOOLS)),
    wordiness: Math.log1p(scene.utterance.words.length / 10),
    isOpenQuestion: QUESTION_WORDS.has(opening),
    asksButWrites: scene.tool.effect === 'state_changing' && ONLY_ASKS.test(opening),
    summary: 4 * nearness.summary,
    detail: 4 * nearness.detail,
    behindNearest: 8 * (nearness.overall - nearest.overall),
    nameShare: nearness.nameShare,
    sharedWords: nearness.sharedWords,
    opens: graded(opens, 5),
    preferred: Math.max(odds, 0) / 3,
    passedOver: Math.min(odds, 0) / 3,
  });
}

/** What filling the arguments showed: the right tool accounts for the request. */
export function afterFilling(scene: Scene, draft: Draft): Features {
  const { utterance, numbers, moments } = scene;
  const spans = spansOf(draft.placed);
  const isFree = (span: Span): boolean => !spans.some((other) => overlaps(other, span));
  const content = utterance.words.filter((word) => word.isContent);
  const left = unexplained(scene, draft);
  const lacks = lacksValue(scene, draft);
  return evidence('tool', {
    fill: Math.log1p(Math.max(draft.score, 0)),
    weakestValue: Math.min(0, Math.min(...draft.placed.map((value) => meritOf(value, scene.weights))) / 3 - 1),
    unexplainedShare: left.length / (content.length || 1),
    unexplainedWords: Math.log1p(left.length),
    unexplainedNames: Math.log1p(left.filter((word) => word.isName).length),
    leavesNumber: numbers.some(isFree) && !moments.some(isFree),
    leavesMoment: moments.some(isFree),
    lacksValue: lacks,
    lacksAndLeaves: lacks ? Math.log1p(left.length) : 0,
  });
}

/** A trial's score, weighed against the vote. */
export function afterVoting({ scene, score }: { scene: Scene; score: number }, { votes, decoy }: Ballot): Features {
  const vote = votes.get(scene.tool) ?? -Infinity;
  return evidence('vote', {
    isOffered: true,
    trial: score / 2,
    names: graded(vote, 8),
    chance: Math.exp(vote),
    decoy: Math.exp(decoy),
  });
}
