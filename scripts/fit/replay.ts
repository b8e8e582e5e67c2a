// Fitting passes over the same cases many times. These models do each piece of work once, and then replay it.
import type { Engine, LanguageModel, ModelSource, Prefixes, Read, State } from '../../worker/models/types.ts';

/** The tokens that were read to get here. Nodes with a common start share it. */
type Node = { children: Map<string, Node>; reads: Map<number, Row> };
type Row = { tokens: Int32Array; logprobs: Float32Array };
/** A state that is computed only if something is asked of it that has not been asked before. */
type Lazy = State & { node: Node; parent?: Lazy; tokens: number[]; real?: State; open?(): Promise<State> };

/** Less likely tokens are all given this log-probability, which is below any that the planner tells apart. */
const FLOOR = -16;

function childOf({ children }: Node, tokens: number[]): Node {
  const child = children.get(tokens.join()) ?? { children: new Map(), reads: new Map() };
  children.set(tokens.join(), child);
  return child;
}

function compact(row: Float32Array): Row {
  const tokens: number[] = [];
  for (let token = 0; token < row.length; token++) if (row[token] > FLOOR) tokens.push(token);
  return { tokens: Int32Array.from(tokens), logprobs: Float32Array.from(tokens, (token) => row[token]) };
}

function replayingEngine(engine: Engine): Engine {
  const { model } = engine;
  const root: Node = { children: new Map(), reads: new Map() };

  async function compute(states: Lazy[]): Promise<void> {
    const absent = [...new Set(states)].filter(({ real }) => !real);
    for (const state of absent) state.real = await state.open?.();
    const extensions = absent.filter(({ real }) => !real);
    if (extensions.length === 0) return;
    await compute(extensions.map(({ parent }) => parent as Lazy));
    const pending = extensions.filter(({ real }) => !real);
    const made = await model.extend(pending.map(({ parent, tokens }) => ({ state: parent?.real as State, tokens })));
    for (const [i, state] of pending.entries()) state.real = made[i];
  }

  async function logprobs(reads: Read[]): Promise<Float32Array[]> {
    const all = reads as (Read & { state: Lazy })[];
    const unknown = all.filter(({ state, position }) => !state.node.reads.has(position));
    await compute(unknown.map(({ state }) => state));
    const rows =
      unknown.length > 0
        ? await model.logprobs(unknown.map(({ state, position }) => ({ state: state.real as State, position })))
        : [];
    for (const [i, { state, position }] of unknown.entries()) state.node.reads.set(position, compact(rows[i]));
    return all.map(({ state, position, only }) => {
      const { tokens, logprobs: values } = state.node.reads.get(position) as Row;
      if (only) return Float32Array.from(only, (token) => values[tokens.indexOf(token)] ?? FLOOR);
      const row = new Float32Array(model.vocabularySize).fill(FLOOR);
      for (let i = 0; i < tokens.length; i++) row[tokens[i]] = values[i];
      return row;
    });
  }

  const use: Prefixes['use'] = async (segments, work) => {
    let giveBack = (): void => {};
    const lent = new Promise<void>((resolve) => {
      giveBack = resolve;
    });
    const tokens = segments.flat();
    const open = (): Promise<State> =>
      new Promise((resolve, reject) => {
        const lend = (state: State): Promise<void> => Promise.resolve(resolve(state)).then(() => lent);
        engine.prefixes.use(segments, lend).catch(reject);
      });
    const state: Lazy = { length: tokens.length, node: childOf(root, tokens), tokens, open };
    return work(state).finally(giveBack);
  };

  // A state that is released may still be the parent of one that has yet to be computed, so all go at the end.
  const made: Lazy[] = [];
  let depth = 0;
  const replayed: LanguageModel = {
    ...model,
    logprobs,
    release() {},
    async extend(branches) {
      const states = branches.map(({ state, tokens }): Lazy => {
        const parent = state as Lazy;
        return { length: state.length + tokens.length, node: childOf(parent.node, tokens), parent, tokens };
      });
      made.push(...states);
      return states;
    },
  };
  const prefixes: Prefixes = {
    use(segments, work) {
      depth++;
      return use(segments, work).finally(() => {
        if (--depth === 0) for (const { real } of made.splice(0)) if (real) model.release(real);
      });
    },
  };
  return { ...engine, model: replayed, prefixes };
}

export async function replaying(models: ModelSource): Promise<ModelSource> {
  const engine = await models.withEngine(async (real) => replayingEngine(real));
  const embedder = await models.embedder();
  const vectors = new Map<string, Float32Array>();
  async function embed(texts: string[]): Promise<Float32Array[]> {
    for (const text of texts) if (!vectors.has(text)) vectors.set(text, (await embedder.embed([text]))[0]);
    return texts.map((text) => vectors.get(text) as Float32Array);
  }
  return {
    reader: (signal) => models.reader(signal),
    withEngine: (work) => work(engine),
    embedder: async () => ({ model: embedder.model, embed }),
  };
}
