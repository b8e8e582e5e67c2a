import type { ChatTool, Engine } from '../models/types.ts';
import type { Cursor } from './fill/gather.ts';
import type { Reading, Scene } from './fill/scene.ts';
import { alternativesOf, propertiesOf } from './fill/shapes.ts';
import { spellOut, stemsOf } from './language/words.ts';
import { describeTool, shorten } from './prompt/describe.ts';
import { dialectOf } from './prompt/dialect.ts';
import { ask, chanceOf, sharedLength, withProbes } from './prompt/probe.ts';
import { type Exchange, type Prompt, promptFor } from './prompt/prompt.ts';
import type { Weights } from './scoring.ts';
import type { PlanContext, PlannerTool } from './types.ts';
import type { Vectors } from './vectors.ts';

/** The models and the page's side of things, for the length of one request. */
export interface Session extends PlanContext {
  engine: Engine;
  vectors: Vectors;
  weights: Weights;
}

/** The model has read a request with one tool on offer, and has been made to begin a call to it. */
export interface OpenCall {
  scene: Scene;
  cursor: Cursor;
  /** The log-probability that it would have called anything. */
  opens: number;
  /** The log-odds that it would have named this tool rather than the decoy. */
  prefers: number;
}

const MAX_INSTRUCTIONS = 1200;

export function promptAmong({ engine, instructions }: Session, tools: ChatTool[]): Prompt {
  return promptFor(engine, tools, instructions && shorten(instructions, MAX_INSTRUCTIONS));
}

export function promptOf(session: Session, tool: PlannerTool): Prompt {
  return promptAmong(session, [describeTool(tool)]);
}

export function parameterNames({ parameters }: PlannerTool): string[] {
  return [
    ...new Set(alternativesOf(parameters, parameters).flatMap((shape) => propertiesOf(shape).map(([name]) => name))),
  ];
}

/** The words with which a tool describes itself. */
export function vocabularyOf(tool: PlannerTool): ReadonlySet<string> {
  return stemsOf(`${spellOut(tool.name)} ${tool.title ?? ''} ${tool.description.slice(0, 300)}`);
}

/** What the model writes from the start of a call to its arguments, in two parts: the name is the second's start. */
export function callOpening({ tokenizer, family }: Engine, tool: PlannerTool): [number[], number[]] {
  const { opening, afterName } = dialectOf(family);
  return [tokenizer.encodeMarkup(opening), tokenizer.encode(tool.name + afterName)];
}

/** The states of the call live as long as `work` runs. */
export function withOpenCall<T>(
  session: Session,
  tool: PlannerTool,
  reading: Reading,
  earlier: Exchange | undefined,
  work: (call: OpenCall) => Promise<T>,
): Promise<T> {
  const { engine, signal, vectors, weights } = session;
  const { tokenizer } = engine;
  const prompt = promptOf(session, tool);
  const request = [
    ...(earlier ? prompt.bridge(earlier) : []),
    ...tokenizer.encode(reading.utterance.shown),
    ...prompt.handover,
  ];
  const [opening, named] = callOpening(engine, tool);
  const decoy = tokenizer.encode(prompt.decoy);
  const fork = Math.min(sharedLength([named, decoy]), named.length - 1);
  const [opensAt, namesAt] = [request.length - 1, request.length + opening.length + fork - 1];
  const tokens = [...request, ...opening, ...named];
  const wanted = tokens.map((_, i) => ({ [opensAt]: [opening[0]], [namesAt]: [named[fork], decoy[fork] ?? 0] })[i]);
  const toolStems = new Set([...vocabularyOf(tool), ...stemsOf(parameterNames(tool).map(spellOut).join(' '))]);

  return engine.prefixes.use(
    prompt.prefix,
    (prefix) =>
      withProbes(engine.model, signal, async (run) => {
        const { state, logprobs } = await run(ask({ state: prefix, tokens, wanted }));
        return work({
          scene: {
            ...reading,
            tool,
            toolCount: session.tools.length,
            toolStems,
            engine,
            tokenizer,
            vectors,
            weights,
            run,
            signal,
          },
          cursor: { state, written: ' ' },
          opens: chanceOf(logprobs[opensAt], [opening[0]]),
          prefers: chanceOf(logprobs[namesAt], [named[fork]]) - chanceOf(logprobs[namesAt], [decoy[fork]]),
        });
      }),
    { signal },
  );
}
