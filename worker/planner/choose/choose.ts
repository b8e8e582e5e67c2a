import { finishCall } from '../fill/finish.ts';
import { allRounds, firstRound, type Round } from '../fill/repeat.ts';
import { type Reading, readValues, type Scene } from '../fill/scene.ts';
import type { Utterance } from '../language/utterance.ts';
import { type Features, scoreOf } from '../scoring.ts';
import { type OpenCall, type Session, withOpenCall } from '../session.ts';
import type { PlannerTool, Step } from '../types.ts';
import { afterFilling, firstImpression } from './relevance.ts';
import { type Nearness, rankTools } from './shortlist.ts';
import { intentOf } from './wording.ts';

/** A tool that was tried on a request. Its score is in log-odds against no tool at all. */
export type Trial = { scene: Scene; round: Round; features: Features; score: number };
export type Verdict = { steps: Step[]; score: number };

/** How far behind the nearest a tool may be, and how many are tried. Each costs a pass over the request. */
const SHORTLIST = { margin: 0.14, size: 4 };
/** A tool is not filled when its first impression is this far behind another's. */
const OUTCLASSED = 3;

export async function shortlistFor(session: Session, utterance: Utterance): Promise<Nearness[]> {
  const { request, isInquiry } = intentOf(utterance);
  if (!request) return [];
  const ranked = await rankTools(session, request);
  const near = ranked.slice(0, SHORTLIST.size).filter(({ overall }) => overall >= ranked[0].overall - SHORTLIST.margin);
  // "How do I delete a note?" is about deleting, so the next nearest tool is no answer to it either.
  if (isInquiry && near[0]?.tool.effect === 'state_changing') return [];
  return near.filter(({ tool }) => !isInquiry || tool.effect !== 'state_changing');
}

export async function tryTool(call: OpenCall, nearness: Nearness, nearest: Nearness): Promise<Trial> {
  const { scene, cursor } = call;
  const round = await firstRound(scene, cursor);
  const features = {
    ...firstImpression(call, nearness, nearest),
    ...(await afterFilling(scene, round.draft, nearness)),
  };
  return { scene, round, features, score: scoreOf(features, scene.weights) };
}

/** Opens a call to each tool. They are all open while `work` runs, so that the winner can be finished. */
export function withOpenCalls<T>(
  session: Session,
  tools: PlannerTool[],
  reading: Reading,
  work: (calls: OpenCall[]) => Promise<T>,
): Promise<T> {
  const [tool, ...others] = tools;
  if (!tool) return work([]);
  return withOpenCall(session, tool, reading, undefined, (call) =>
    withOpenCalls(session, others, reading, (calls) => work([call, ...calls])),
  );
}

/** The calls to one tool that an utterance asks for, or none. */
export async function chooseAndFill(session: Session, utterance: Utterance): Promise<Verdict> {
  const shortlist = await shortlistFor(session, utterance);
  const reading = readValues(utterance, session.clock);
  return withOpenCalls(
    session,
    shortlist.map(({ tool }) => tool),
    reading,
    async (calls) => {
      const impressions = calls.map((call, i) =>
        scoreOf(firstImpression(call, shortlist[i], shortlist[0]), session.weights),
      );
      let best: Trial | undefined;
      for (const [i, call] of calls.entries()) {
        if (impressions[i] < Math.max(...impressions) - OUTCLASSED) continue;
        const trial = await tryTool(call, shortlist[i], shortlist[0]);
        if (trial.score > (best?.score ?? 0)) best = trial;
      }
      return best
        ? { steps: await stepsOf(best.scene, await allRounds(best.scene, best.round)), score: best.score }
        : { steps: [], score: 0 };
    },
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
