import type { LanguageModel, State } from '../../models/types.ts';

/** Appends `tokens` to `state`. `wanted[i]` lists the tokens whose chance of following `tokens[i]` is needed. */
export type Ask = { state: State; tokens: number[]; wanted: (number[] | undefined)[] };
/** `logprobs[i]` matches `wanted[i]`. */
export type Answer = { state: State; logprobs: Map<number, number>[] };

/**
 * A line of questions to the model. Each reads as if it had the model to itself, while `together` folds their
 * steps into shared passes: a pass costs far less for each token when it is wide.
 */
export type Probe<T> = Generator<Ask[], T, Answer[]>;

/** A read is as large as the vocabulary, so only this many are held at once. */
const READS_AT_ONCE = 32;

export function* together<T>(probes: Probe<T>[]): Probe<T[]> {
  let steps = probes.map((probe) => probe.next());
  while (steps.some((step) => !step.done)) {
    const answers = yield steps.flatMap((step) => (step.done ? [] : step.value));
    steps = steps.map((step, i) => (step.done ? step : probes[i].next(answers.splice(0, step.value.length))));
  }
  return steps.map((step) => step.value as T);
}

export function* ask(question: Ask): Probe<Answer> {
  const [answer] = yield [question];
  return answer;
}

/** Appends tokens, and reads what follows the last. */
export function* readAfter(
  state: State,
  tokens: number[],
  wanted?: number[],
): Probe<{ state: State; next: Map<number, number> }> {
  const last = tokens.length - 1;
  const [answer] = yield [{ state, tokens, wanted: tokens.map((_, i) => (i === last ? wanted : undefined)) }];
  return { state: answer.state, next: answer.logprobs[last] };
}

/** The log of the chance that any of `tokens` comes next. */
export function chanceOf(next: Map<number, number>, tokens: Iterable<number>): number {
  let sum = 0;
  for (const token of new Set(tokens)) sum += Math.exp(next.get(token) ?? -Infinity);
  return Math.log(Math.max(sum, 1e-12));
}

export function sharedLength(sequences: number[][]): number {
  const [first] = sequences;
  const fork = first.findIndex((token, i) => sequences.some((sequence) => sequence[i] !== token));
  return fork < 0 ? first.length : fork;
}

export interface ScoreOptions {
  /** A branch this far behind the best keeps the score of its first token, and is not followed. */
  beam?: number;
  /** Stops at the token that tells a sequence from the others. */
  untilDistinct?: boolean;
}

/** The unnormalised log-probability of each of `sequences` after `lead`, which must not be empty. */
export function* scoreSequences(
  state: State,
  lead: number[],
  sequences: number[][],
  { beam = 6, untilDistinct = false }: ScoreOptions = {},
): Probe<number[]> {
  const fork = sequences.length > 1 ? sharedLength(sequences) : 0;
  const shared = Math.min(fork, ...sequences.map((sequence) => sequence.length - 1));
  const common = sequences[0].slice(0, shared);
  const branches = groupByToken(sequences, shared);
  const wanted = [...lead.slice(1).map(() => undefined), ...common.map((token) => [token]), [...branches.keys()]];
  const [answer] = yield [{ state, tokens: [...lead, ...common], wanted }];
  const reads = answer.logprobs.slice(lead.length - 1);
  const trunk = common.reduce((sum, token, i) => sum + chanceOf(reads[i], [token]), 0);
  const scores = sequences.map((sequence) => trunk + chanceOf(reads[shared], [sequence[shared]]));

  const best = Math.max(...scores);
  function* follow(token: number, members: number[]): Probe<void> {
    const longer = members.filter((member) => sequences[member].length > shared + 1);
    if (longer.length === 0 || scores[members[0]] < best - beam || (untilDistinct && members.length === 1)) return;
    const tails = longer.map((member) => sequences[member].slice(shared + 1));
    const rest = yield* scoreSequences(answer.state, [token], tails, { beam, untilDistinct });
    for (const [i, member] of longer.entries()) scores[member] += rest[i];
  }
  yield* together([...branches].map(([token, members]) => follow(token, members)));
  return scores;
}

function groupByToken(sequences: number[][], position: number): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const [i, sequence] of sequences.entries()) {
    groups.set(sequence[position], [...(groups.get(sequence[position]) ?? []), i]);
  }
  return groups;
}

export type RunProbe = <T>(probe: Probe<T>) => Promise<T>;

/** Lends `work` a way to run probes. Every state that they made is released when it ends. */
export async function withProbes<T>(
  model: LanguageModel,
  signal: AbortSignal | undefined,
  work: (run: RunProbe) => Promise<T>,
): Promise<T> {
  const made: State[] = [];

  async function answer(asks: Ask[]): Promise<Answer[]> {
    const states = await model.extend(asks, signal);
    made.push(...states);
    const answers = asks.map((ask, i) => ({ state: states[i], logprobs: ask.tokens.map(() => new Map()) }));
    const reads = asks.flatMap((ask, i) =>
      ask.wanted.flatMap((tokens, position) =>
        tokens?.length ? [{ state: states[i], position, tokens, into: answers[i].logprobs[position] }] : [],
      ),
    );
    for (let from = 0; from < reads.length; from += READS_AT_ONCE) {
      const some = reads.slice(from, from + READS_AT_ONCE);
      const rows = await model.logprobs(some.map(({ state, position, tokens }) => ({ state, position, only: tokens })));
      for (const [i, { tokens, into }] of some.entries())
        for (const [j, token] of tokens.entries()) into.set(token, rows[i][j]);
    }
    return answers;
  }

  try {
    return await work(async (probe) => {
      let step = probe.next();
      while (!step.done) step = probe.next(await answer(step.value));
      return step.value;
    });
  } finally {
    for (const state of made) model.release(state);
  }
}
