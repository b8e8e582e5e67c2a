import { meritOf } from '../fill/assign.ts';
import { type Draft, spansOf, unexplained, unfilled } from '../fill/draft.ts';
import type { Scene } from '../fill/scene.ts';
import { MAKING_VERBS, QUESTION_WORDS, UNDOING_VERBS } from '../language/english.ts';
import { overlaps, type Span } from '../language/utterance.ts';
import { spellOut, stemOf, stemsOf } from '../language/words.ts';
import { evidence, type Features, graded } from '../scoring.ts';
import type { OpenCall } from '../session.ts';
import type { Ballot } from './ballot.ts';
import type { Nearness } from './shortlist.ts';

const MAX_ODDS = 8;
const MANY_TOOLS = 16;
const NEAR_EXAMPLE = 0.35;
const ONLY_ASKS = /^(?:what|which|who|when|where|why|is|are|does|do|show|list|display)$/;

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

/** Whether the request asks for the opposite of what the tool does: "remove milk" of `add_item`, "unlock" of `lock`. */
function opposesTool({ utterance, tool }: Scene): boolean {
  const verb = utterance.words.find((word) => word.isContent)?.lower ?? '';
  const name = spellOut(tool.name).split(' ');
  const [made, undone] = [MAKING_VERBS, UNDOING_VERBS].map((verbs) => name.some((word) => verbs.has(word)));
  const isOpposite =
    (UNDOING_VERBS.has(verb) && made && !undone) ||
    (/^(?:add|create)$/.test(verb) && undone && !made) ||
    name.some((word) => verb === `un${word}` || word === `un${verb}`);
  const about = `${tool.description} ${JSON.stringify([tool.parameters, tool.examples])}`;
  return isOpposite && !stemsOf(spellOut(about)).has(stemOf(verb));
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
    opposesTool: opposesTool(scene),
    saysNothing: !scene.utterance.words.some((word) => word.isContent) && nearness.nameShare === 0,
    nearExample: 4 * Math.max(0, nearness.example - NEAR_EXAMPLE),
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
    explainsAll: left.length === 0 && content.some(({ stem }) => scene.toolStems.has(stem)),
    asksOfMore: left.length > 0 && QUESTION_WORDS.has(utterance.words[0].lower),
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
