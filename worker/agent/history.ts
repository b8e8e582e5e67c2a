import { SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { byteLength, checkLimit, LIMITS } from '../../core/limits.ts';
import { describeProblems, type JsonSchema, validate } from '../../core/schema/index.ts';
import type { Executed, Json, UsedMemory } from '../../core/types.ts';
import type { Step } from '../planner/types.ts';
import { cutText, shorten } from '../shorten.ts';

export interface Turn {
  /** The person's words. */
  message: string;
  /** What the agent said. */
  reply?: string;
  /** Shortened, as hints for the next turn. */
  results: { tool: string; result: Json }[];
  /** The ids of the memories that it used, so that it goes when one is forgotten. */
  memories?: string[];
}

export interface History {
  version: 1;
  turns: Turn[];
  previous?: Step;
  /** The steps behind an open question. */
  pending?: Step[];
}

export const EMPTY_HISTORY: History = { version: 1, turns: [] };

const MOST_TURNS = 20;
const RESULT_CHARACTERS = 4_000;

const TEXT: JsonSchema = { type: 'string' };
const TEXTS: JsonSchema = { type: 'array', items: TEXT };

function record(properties: Record<string, JsonSchema | true>, optional: Record<string, JsonSchema> = {}): JsonSchema {
  return { type: 'object', properties: { ...properties, ...optional }, required: Object.keys(properties) };
}

const STEP = record(
  {
    call: record(
      {
        tool: TEXT,
        arguments: { type: 'object' },
        sources: { type: 'object', additionalProperties: record({ from: TEXT }) },
        labels: { type: 'object', additionalProperties: TEXT },
        ungrounded: TEXTS,
      },
      {
        parameters: { ...TEXTS, minItems: 1 },
        options: { type: 'array', items: record({ value: true, label: TEXT }) },
      },
    ),
    words: record({ message: TEXT, start: { type: 'integer' }, end: { type: 'integer' } }),
  },
  { sharesWords: { type: 'boolean' }, when: TEXT, receipt: TEXT, replaces: TEXT },
);
const TURN = record(
  { message: TEXT, results: { type: 'array', items: record({ tool: TEXT, result: true }) } },
  { reply: TEXT, memories: TEXTS },
);
const HISTORY = record(
  { version: { const: 1 }, turns: { type: 'array', items: TURN } },
  { previous: STEP, pending: { type: 'array', items: STEP, minItems: 1 } },
);

function sizeOf(history: unknown): number {
  return byteLength(JSON.stringify(history));
}

/** `null` is no history, as an empty storage slot parses to it. */
export function readHistory(saved: Json | undefined): History {
  if (saved === undefined || saved === null) return EMPTY_HISTORY;
  checkLimit('The history', sizeOf(saved), LIMITS.historyBytes, 'bytes');
  if (isRecord(saved) && Number(saved.version) > 1) {
    throw new SaysoError(
      'invalid_argument',
      `The history has version ${saved.version}, from a later release of Sayso.`,
    );
  }
  const problems = validate(HISTORY, saved).slice(0, 3);
  if (problems.length > 0) {
    const fix = typeof saved === 'string' ? 'Parse the JSON text first' : 'Pass what `agent.history` gave';
    throw new SaysoError('invalid_argument', `The history cannot be read: ${describeProblems(problems)}. ${fix}.`);
  }
  return bounded(structuredClone(saved) as unknown as History);
}

export function turnOf(message: string, calls: Executed[], reply?: string, used: UsedMemory[] = []): Turn {
  const results = calls.flatMap((call) =>
    'result' in call ? [{ tool: call.tool, result: shorten(call.result, RESULT_CHARACTERS) }] : [],
  );
  const memories = used.length > 0 ? used.map(({ nodeId }) => nodeId) : undefined;
  return { message, reply: reply && cutText(reply, RESULT_CHARACTERS), results, memories };
}

/** Old turns drop out first. */
export function bounded(history: History): History {
  const kept: History = JSON.parse(JSON.stringify({ ...history, turns: history.turns.slice(-MOST_TURNS) }));
  while (sizeOf(kept) > LIMITS.historyBytes) {
    if (kept.turns.length > 1) kept.turns.shift();
    else if (kept.previous) delete kept.previous;
    else if (kept.pending) delete kept.pending;
    else return EMPTY_HISTORY;
  }
  return kept;
}
