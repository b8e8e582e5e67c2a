// Takes forgotten facts out of a conversation. A fact may have been said in other words, so this errs towards dropping.
import { isRecord } from '../../core/json.ts';
import { keyTermsOf, termsOf } from '../../core/text/terms.ts';
import { stemOf } from '../../core/text/words.ts';
import type { Json } from '../../core/types.ts';
import type { Forgotten, Held } from '../memory/types.ts';
import type { Step } from '../planner/types.ts';
import { REMEMBER } from './facts.ts';
import { EMPTY_HISTORY, type History, type Turn } from './history.ts';
import type { Request } from './request.ts';
import { textsOf } from './support.ts';

/** The memories that a turn stored, with the words that stated them, and those that it used. */
export function memoriesIn({ message, results, memories = [] }: Turn): Held[] {
  const stored = results.flatMap(({ tool, result }) =>
    tool === REMEMBER && isRecord(result) ? { nodeId: String(result.nodeId), text: message } : [],
  );
  return [...stored, ...memories.map((nodeId) => ({ nodeId, text: '' }))];
}

export function isAmong(forgotten: Forgotten, { nodeId }: { nodeId: string }): boolean {
  return forgotten === 'everything' || forgotten.some((each) => each.nodeId === nodeId);
}

/** Without the turns that stored or used a forgotten memory, or that share a key word with one. */
export function withoutForgotten(history: History, forgotten: Forgotten): History {
  if (forgotten === 'everything') return EMPTY_HISTORY;
  const telling = new Set(
    forgotten.flatMap(({ text }) => {
      const keys = keyTermsOf(text);
      return keys.size > 0 ? [...keys] : termsOf(text).map(stemOf);
    }),
  );
  const tells = (...data: Json[]): boolean =>
    textsOf(data, false).some((text) => termsOf(text).some((term) => telling.has(stemOf(term))));
  // What storing a note returns is hashes, whose digits would match a fact's by chance.
  const resultsOf = ({ results }: Turn): Json[] =>
    results.flatMap(({ tool, result }) => (tool === REMEMBER ? [] : [result]));
  const dropped = history.turns.filter(
    (turn) =>
      memoriesIn(turn).some((memory) => isAmong(forgotten, memory)) ||
      tells(turn.message, turn.reply ?? '', resultsOf(turn)),
  );
  const isTainted = ({ call, words }: Step): boolean => {
    const quoted = Object.values(call.sources).flatMap((source) => (source.from === 'request' ? source.message : []));
    const options = 'options' in call ? (call.options ?? []) : [];
    return (
      dropped.some(({ message }) => message === words.message) ||
      tells(words.message, quoted, call.arguments, call.labels, options)
    );
  };
  return {
    version: 1,
    turns: history.turns.filter((turn) => !dropped.includes(turn)),
    previous: history.previous && !isTainted(history.previous) ? history.previous : undefined,
    pending: history.pending?.some(isTainted) ? undefined : history.pending,
  };
}

/** Whether a request has taken a value from a memory that is now forgotten. */
export function drawsOnForgotten({ memories, forgotten }: Request): boolean {
  return forgotten.some((each) => memories.some((memory) => isAmong(each, memory)));
}
