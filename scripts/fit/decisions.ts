// Replays cases through the planner, and records the options that it had at each kind of decision.
import type { Acceptable, Case } from '../../cli/eval/cases.ts';
import { faultsIn, isAcceptable } from '../../cli/eval/judge.ts';
import { isRecord } from '../../core/json.ts';
import type { Json } from '../../core/types.ts';
import {
  eligibleFor,
  shortlistOf,
  type Trial,
  withContenders,
  withTrials,
} from '../../worker/planner/choose/choose.ts';
import { lacksValue } from '../../worker/planner/choose/relevance.ts';
import { type Assignment, assign, frictionBetween } from '../../worker/planner/fill/assign.ts';
import { argumentsOf } from '../../worker/planner/fill/draft.ts';
import type { Offer } from '../../worker/planner/fill/gather.ts';
import { firstRound, nextRound, type Round } from '../../worker/planner/fill/repeat.ts';
import { type Candidate, readValues } from '../../worker/planner/fill/scene.ts';
import { Utterance } from '../../worker/planner/language/utterance.ts';
import type { Weights } from '../../worker/planner/scoring.ts';
import { type OpenCall, type Session, withOpenCall } from '../../worker/planner/session.ts';
import { type Decision, type Option, sumOf } from './softmax.ts';

/** The candidates of a call's slots, with what the case says of each. Weights do not change these. */
export type Filling = { offers: Offer[]; accepts(slot: number, pick: Candidate | undefined): boolean };

function acceptableAt(acceptable: Acceptable, [key, ...inner]: string[]): Json[] {
  const options = Object.hasOwn(acceptable, key) ? acceptable[key] : [''];
  if (inner.length === 0) return options;
  return options.flatMap((option) => (isRecord(option) ? acceptableAt(option as Acceptable, inner) : ['']));
}

function withExpectedCall<T>(
  session: Session,
  one: Case,
  work: (call: OpenCall) => Promise<T>,
): Promise<T | undefined> {
  const name = one.expect[0]?.name ?? one.missing?.name;
  const tool = session.tools.find((other) => other.name === name);
  if (!tool || one.expect.some((call) => call.name !== name)) return Promise.resolve(undefined);
  return withOpenCall(session, tool, readValues(new Utterance(one.request), session.clock), undefined, work);
}

export function fillingOf(session: Session, one: Case): Promise<Filling | undefined> {
  return withExpectedCall(session, one, async ({ scene, cursor }) => {
    const { offers } = (await firstRound(scene, cursor)).draft;
    const verdicts = offers.map(({ slot, candidates }) => {
      const picks = [undefined, ...candidates];
      if (one.missing)
        return new Set(
          one.missing.parameters.includes(slot.path[0]) ? [undefined] : slot.isRequired ? candidates : picks,
        );
      const options = one.expect.flatMap((call) => acceptableAt(call.arguments, slot.path));
      const fallback = slot.shapes[0]?.default;
      const mayBeEmpty = options.some(
        (option) => option === '' || (fallback !== undefined && isAcceptable(fallback, option)),
      );
      // The model may add the second part of "Austin, TX" afterwards, so the first is right for now.
      const heads = options.flatMap((option) =>
        typeof option === 'string' && /, \w/.test(option) ? [option.split(',')[0]] : [],
      );
      const fitting = (wanted: Json[]): Candidate[] =>
        candidates.filter(({ value }) => wanted.some((option) => isAcceptable(value, option)));
      const right = fitting(options).length > 0 ? fitting(options) : fitting(heads);
      // Where no candidate is right, the case teaches nothing about this slot.
      return new Set(mayBeEmpty ? [undefined, ...right] : right.length > 0 ? right : picks);
    });
    return { offers, accepts: (slot, pick) => verdicts[slot].has(pick) };
  });
}

/** The best assignments under `weights`, beside the best of those that are right. */
export function decisionOn({ offers, accepts }: Filling, weights: Weights): Decision {
  const rightOffers = offers.map((offer, i) => ({
    ...offer,
    candidates: offer.candidates.filter((candidate) => accepts(i, candidate)),
  }));
  const mustFill = offers.map((_, i) => !accepts(i, undefined));
  const assignments = [...assign(offers, weights), ...assign(rightOffers, weights, mustFill).slice(0, 8)];
  const keyOf = ({ picks }: Assignment): string =>
    picks.map((pick, i) => pick && offers[i].candidates.indexOf(pick)).join();
  return [...new Map(assignments.map((assignment) => [keyOf(assignment), assignment])).values()].map(
    ({ picks }): Option => {
      const placed = picks.filter((pick) => pick !== undefined);
      const frictions = placed.flatMap((a, i) => placed.slice(i + 1).map((b) => frictionBetween(a, b)));
      return {
        features: sumOf([...placed.map(({ features }) => features), ...frictions]),
        merit: placed.reduce((sum, { merit = 0 }) => sum + merit, 0),
        isRight: picks.every((pick, i) => accepts(i, pick)),
      };
    },
  );
}

function decisionAmong(trials: Trial[], one: Case): Decision {
  const wanted = one.missing ? [one.missing.name] : one.expect.map(({ name }) => name);
  // Some sets expect no call whether a tool is beside the point or only lacks a value, so a question is no fault.
  const mayAsk = wanted.length === 0 && one.category !== 'out_of_scope';
  return [
    { features: {}, merit: 0, isRight: wanted.length === 0 },
    ...trials
      .filter(({ scene, round }) => !(mayAsk && lacksValue(scene, round.draft)))
      .map(({ scene, features }) => ({ features, merit: 0, isRight: wanted.includes(scene.tool.name) })),
  ];
}

/** Each shortlisted tool, and no tool. */
export async function choiceOf(session: Session, one: Case): Promise<Decision> {
  const utterance = new Utterance(one.request);
  const ranked = await eligibleFor(session, utterance);
  const setting = { tools: shortlistOf(ranked), nearest: ranked[0], reading: readValues(utterance, session.clock) };
  return withTrials(session, setting, async (trials) => decisionAmong(trials, one), Infinity);
}

/** The same after a vote, if one was held. */
export function votesOf(session: Session, one: Case): Promise<Decision[]> {
  return withContenders(session, new Utterance(one.request), async (trials) =>
    trials[0]?.features['vote.isOffered'] ? [decisionAmong(trials, one)] : [],
  );
}

/** After each right call, whether to make another to the same tool. */
export async function repeatsOf(session: Session, one: Case): Promise<Decision[]> {
  const decisions: Decision[] = [];
  await withExpectedCall(session, one, async ({ scene, cursor }) => {
    const rounds: Round[] = [await firstRound(scene, cursor)];
    const isExpected = ({ draft }: Round): boolean =>
      one.expect.some((call) =>
        faultsIn(argumentsOf(draft.placed), call.arguments).every(({ cause }) => cause === 'value left out'),
      );
    for (let next = await nextRound(scene, rounds); next; next = await nextRound(scene, rounds)) {
      const goesOn = rounds.length < one.expect.length;
      if (goesOn && !isExpected(next)) return;
      decisions.push([
        { features: {}, merit: 0, isRight: !goesOn },
        { features: next.features, merit: 0, isRight: goesOn },
      ]);
      if (!goesOn) return;
      rounds.push(next);
    }
  });
  return decisions;
}
