import { type Features, scoreOf, type Weights } from '../../worker/planner/scoring.ts';

/** `merit` is the part of an option's score that is not fitted. */
export type Option = { features: Features; merit: number; isRight: boolean };
/** The options among which the planner had to decide once. */
export type Decision = Option[];

const STEPS = 400;
const RATE = 0.08;

export function sumOf(all: Features[]): Features {
  const sum: Features = {};
  for (const features of all)
    for (const name in features) if (features[name]) sum[name] = (sum[name] ?? 0) + features[name];
  return sum;
}

export function isDecidedRight(decision: Decision, weights: Weights): boolean {
  const scores = decision.map(({ features, merit }) => merit + scoreOf(features, weights));
  return decision[scores.indexOf(Math.max(...scores))].isRight;
}

/**
 * The weights under which the right options are likeliest, by Adam. `caution` pulls each toward its value in `prior`,
 * so that evidence which the cases seldom show keeps a sensible weight, and none takes the opposite sign.
 */
export function fitSoftmax(decisions: Decision[], prior: Weights, caution: number): Weights {
  const telling = decisions.filter((all) => all.some((o) => o.isRight) && all.some((o) => !o.isRight));
  const names = [...new Set(telling.flat().flatMap(({ features }) => Object.keys(features)))];
  const indexes = new Map(names.map((name, i) => [name, i]));
  const rows = telling.map((decision) =>
    decision.map(({ features, merit, isRight }) => {
      const present = Object.keys(features).filter((name) => features[name] !== 0);
      const at = Int32Array.from(present, (name) => indexes.get(name) as number);
      return { at, values: Float64Array.from(present, (name) => features[name]), merit, isRight };
    }),
  );
  const start = Float64Array.from(names, (name) => prior[name] ?? 0);
  const [weights, mean, variance] = [start.slice(), new Float64Array(names.length), new Float64Array(names.length)];

  for (let step = 1; step <= STEPS; step++) {
    const gradient = weights.map((weight, i) => caution * (weight - start[i]));
    for (const options of rows) {
      const scores = options.map(({ at, values, merit }) =>
        values.reduce((sum, v, i) => sum + v * weights[at[i]], merit),
      );
      const best = Math.max(...scores);
      const odds = scores.map((score) => Math.exp(score - best) + 1e-30);
      const all = odds.reduce((sum, value) => sum + value);
      const right = odds.reduce((sum, value, i) => sum + (options[i].isRight ? value : 0), 0);
      for (const [i, { at, values, isRight }] of options.entries()) {
        const excess = odds[i] / all - (isRight ? odds[i] / right : 0);
        if (Math.abs(excess) > 1e-6) for (let j = 0; j < at.length; j++) gradient[at[j]] += excess * values[j];
      }
    }
    const rate = RATE * (1 - step / (STEPS + 1));
    for (const [i, slope] of gradient.entries()) {
      mean[i] = 0.9 * mean[i] + 0.1 * slope;
      variance[i] = 0.99 * variance[i] + 0.01 * slope ** 2;
      weights[i] -= (rate * mean[i]) / (1 - 0.9 ** step) / (Math.sqrt(variance[i] / (1 - 0.99 ** step)) + 1e-8);
      if (weights[i] * start[i] < 0) weights[i] = 0;
    }
  }
  return { ...prior, ...Object.fromEntries(names.map((name, i) => [name, Number(weights[i].toFixed(2))])) };
}
