import { finishCall } from '../fill/finish.ts';
import { allRounds, firstRound, type Round } from '../fill/repeat.ts';
import { type Reading, readValues, type Scene } from '../fill/scene.ts';
import type { Utterance } from '../language/utterance.ts';
import { bestBy, type Features, scoreOf } from '../scoring.ts';
import { type OpenCall, type Session, withOpenCall } from '../session.ts';
import type { Step } from '../types.ts';
import { holdBallot } from './ballot.ts';
import { afterFilling, afterVoting, firstImpression } from './relevance.ts';
import { type Nearness, rankTools } from './shortlist.ts';
import { intentOf } from './wording.ts';

/** A tool that was tried on a request. Its score is in log-odds against no tool at all. */
export type Trial = { scene: Scene; round: Round; features: Features; score: number };
export type Verdict = { steps: Step[]; score: number };

/** How far behind the nearest a tool may be, and how many are tried. Each costs a pass over the request. */
const SHORTLIST = { margin: 0.1, size: 4 };
/** A tool is not filled when its first impression is this far behind another's. */
const OUTCLASSED = 4;
/** No vote is held when the best tool scores this much and leads by this much, or scores less than `hopeless`. */
const SURE = { score: 3, lead: 2, hopeless: -6 };
/** The vote adds its favourites to the tools that were tried, when they have this log-probability. */
const FAVOURITES = { count: 2, floor: -2.5 };

/** The tools that the words may be asking for, nearest first. */
export async function eligibleFor(session: Session, utterance: Utterance): Promise<Nearness[]> {
  const { request, isInquiry } = intentOf(utterance);
  if (!request) return [];
  const ranked = await rankTools(session, request);
  if (!isInquiry) return ranked;
  // "How do I delete a note?" is about deleting, so the next nearest tool is no answer to it either.
  return ranked[0]?.tool.effect === 'state_changing'
    ? []
    : ranked.filter(({ tool }) => tool.effect !== 'state_changing');
}

export function shortlistOf(ranked: Nearness[]): Nearness[] {
  return ranked.slice(0, SHORTLIST.size).filter(({ overall }) => overall >= ranked[0].overall - SHORTLIST.margin);
}

/** Opens a call to each tool. They are all open while `work` runs, so that the winner can be finished. */
function withOpenCalls<T>(
  session: Session,
  [first, ...others]: Nearness[],
  reading: Reading,
  work: (calls: OpenCall[]) => Promise<T>,
): Promise<T> {
  if (!first) return work([]);
  return withOpenCall(session, first.tool, reading, undefined, (call) =>
    withOpenCalls(session, others, reading, (calls) => work([call, ...calls])),
  );
}

/** Tries `tools`, but for those that another outclasses. Their states live as long as `work` runs. */
export function withTrials<T>(
  session: Session,
  { tools, nearest, reading }: { tools: Nearness[]; nearest: Nearness; reading: Reading },
  work: (trials: Trial[]) => Promise<T>,
  outclassed = OUTCLASSED,
): Promise<T> {
  return withOpenCalls(session, tools, reading, async (calls) => {
    const impressions = calls.map((call, i) => firstImpression(call, tools[i], nearest));
    const scores = impressions.map((features) => scoreOf(features, session.weights));
    const trials: Trial[] = [];
    for (const [i, { scene, cursor }] of calls.entries()) {
      if (scores[i] < Math.max(...scores) - outclassed) continue;
      const round = await firstRound(scene, cursor);
      const features = { ...impressions[i], ...afterFilling(scene, round.draft) };
      trials.push({ scene, round, features, score: scoreOf(features, session.weights) });
    }
    return work(bestBy(trials, trials.length, ({ score }) => score));
  });
}

/** Lends `work` the tools that were tried, best first. In doubt they are scored again, after a vote. */
export async function withContenders<T>(
  session: Session,
  utterance: Utterance,
  work: (trials: Trial[]) => Promise<T>,
): Promise<T> {
  const ranked = await eligibleFor(session, utterance);
  const setting = { nearest: ranked[0], reading: readValues(utterance, session.clock) };
  return withTrials(session, { ...setting, tools: shortlistOf(ranked) }, async (trials) => {
    const [best = -Infinity, second = -Infinity] = trials.map(({ score }) => score);
    const isSure = best < SURE.hopeless || (best > SURE.score && best - second > SURE.lead);
    if (isSure || ranked.length < 2) return work(trials);

    const ballot = await holdBallot(session, utterance.shown, ranked);
    const voteFor = ({ tool }: Nearness): number => ballot.votes.get(tool) ?? -Infinity;
    const favourites = bestBy(ranked, FAVOURITES.count, voteFor).filter(
      (one) => voteFor(one) > FAVOURITES.floor && !trials.some(({ scene }) => scene.tool === one.tool),
    );
    return withTrials(session, { ...setting, tools: favourites }, (more) => {
      const voted = [...trials, ...more].map((trial) => {
        const features = afterVoting(trial, ballot);
        return { ...trial, features, score: scoreOf(features, session.weights) };
      });
      return work(bestBy(voted, voted.length, ({ score }) => score));
    });
  });
}

/** The calls to one tool that an utterance asks for, or none. */
export function chooseAndFill(session: Session, utterance: Utterance): Promise<Verdict> {
  return withContenders(session, utterance, async ([best]) =>
    best && best.score > 0
      ? { steps: await stepsOf(best.scene, await allRounds(best.scene, best.round)), score: best.score }
      : { steps: [], score: 0 },
  );
}

export async function stepsOf(scene: Scene, rounds: Round[]): Promise<Step[]> {
  const words = { message: scene.utterance.message, ...scene.utterance.span };
  const steps: Step[] = [];
  for (const { draft, cursor } of rounds) {
    steps.push({
      call: await finishCall(scene, cursor, draft),
      words,
      ...(rounds.length > 1 && { sharesWords: true }),
    });
  }
  return steps;
}
