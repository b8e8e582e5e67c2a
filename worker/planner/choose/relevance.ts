import { type Draft, spansOf, unfilled } from '../fill/draft.ts';
import type { Scene } from '../fill/scene.ts';
import { QUESTION_WORDS } from '../language/english.ts';
import { overlaps, type Span, type Word } from '../language/utterance.ts';
import { spellOut } from '../language/words.ts';
import { evidence, type Features, graded } from '../scoring.ts';
import type { OpenCall } from '../session.ts';
import { type Nearness, textsOf } from './shortlist.ts';

const MAX_ODDS = 8;

/** The words that neither the tool's vocabulary nor its arguments account for. */
export function unexplained({ utterance, toolStems }: Scene, draft: Draft): Word[] {
  const spans = spansOf(draft.placed);
  const isDescribed = (word: Word): boolean =>
    toolStems.has(word.stem) || draft.offers.some(({ slot }) => slot.descriptionStems.has(word.stem));
  return utterance.words.filter(
    (word) => word.isContent && !isDescribed(word) && !spans.some((span) => overlaps(span, word)),
  );
}

/** What is known of a tool's fit before its arguments are filled. */
export function firstImpression({ opens, prefers }: OpenCall, nearness: Nearness, nearest: Nearness): Features {
  const odds = Math.max(-MAX_ODDS, Math.min(MAX_ODDS, prefers));
  return evidence('tool', {
    isOffered: true,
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
export async function afterFilling(scene: Scene, draft: Draft, nearness: Nearness): Promise<Features> {
  const { utterance, numbers, moments, tool, vectors } = scene;
  const spans = spansOf(draft.placed);
  const isFree = (span: Span): boolean => !spans.some((other) => overlaps(other, span));
  const content = utterance.words.filter((word) => word.isContent);
  const left = unexplained(scene, draft);
  const lacks = unfilled(draft).filter(
    ({ slot }) =>
      slot.isRequired &&
      slot.shapes[0]?.default === undefined &&
      !tool.defaults?.[slot.path[0]] &&
      !tool.compose?.includes(slot.path[0]),
  );
  const [summary] = textsOf(tool);
  const [[masked]] = await vectors.compare([withoutValues(scene, draft)], [summary]);
  const remainder = left.map((word) => word.lower).join(' ');
  const [[remainderFit]] = remainder ? await vectors.compare([remainder], [summary]) : [[0.3]];
  return evidence('tool', {
    masked: 4 * Math.max(masked, nearness.example),
    remainderFit: 4 * remainderFit,
    fill: Math.log1p(Math.max(draft.score, 0)),
    unexplainedShare: left.length / (content.length || 1),
    unexplainedWords: Math.log1p(left.length),
    unexplainedNames: Math.log1p(left.filter((word) => word.isName).length),
    leavesNumber: numbers.some(isFree) && !moments.some(isFree),
    leavesMoment: moments.some(isFree),
    lacksValue: lacks.length > 0,
    lacksAndLeaves: lacks.length > 0 ? Math.log1p(left.length) : 0,
    isOpenQuestion: QUESTION_WORDS.has(utterance.words[0]?.lower ?? ''),
    asksButWrites:
      tool.effect === 'state_changing' &&
      /^(?:what|which|who|when|where|why|is|are|does|do)$/.test(utterance.words[0]?.lower ?? ''),
  });
}

/** Names and titles pull a sentence's vector about, so each is replaced by what it stands for. */
function withoutValues({ utterance }: Scene, { placed }: Draft): string {
  let [text, end] = ['', utterance.span.start];
  for (const { span, path, from, label } of placed.toSorted((a, b) => a.span.start - b.span.start)) {
    if (span.start < end || (from === 'choice' && label === undefined)) continue;
    text += utterance.copy({ start: end, end: span.start }) + spellOut(String(path.at(-1)));
    end = span.end;
  }
  return (text + utterance.copy({ start: end, end: utterance.span.end })).trim().replace(/[.?!]+$/, '');
}
