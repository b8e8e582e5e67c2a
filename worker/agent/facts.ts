// A fact is kept in the person's own words, whole. Left to point, the model picks "Ines" out of "my sister is called Ines".
import type { Step } from '../planner/types.ts';

export const REMEMBER = 'memory.remember';

const COURTESY = String.raw`(?:(?:please|hey|hi|ok|okay|oh|and|also|just|(?:can|could|will|would) you|i (?:want|need) you to)[\s,]+)*`;
/** "Don't forget the milk" states nothing, so that wording needs its "that". */
const VERB = "(?:remember|memori[sz]e|(?:keep|bear) in mind|(?:don['’]?t|do not) forget(?= that))(?: this(?=[:,]))?";
/** "Remember to call Li" is a reminder, and "remember where I parked?" a question. */
const NO_FACT = String.raw`(?:to|wh(?:at|ere|en|o|ich|y)|how|if)\b`;
const STATEMENT = new RegExp(
  String.raw`^(\s*${COURTESY}${VERB}[\s,:]+(?!${NO_FACT})(?:that[\s,:]+)?)([^\s,:].*)$`,
  'is',
);

/** The step that stores what `words` ask to have remembered, if they open with such a request. */
function factIn(words: Step['words']): Step | undefined {
  const { message } = words;
  const [, opening, rest] = STATEMENT.exec(message.slice(words.start, words.end)) ?? [];
  const fact = rest?.trimEnd().replace(/(?:,\s?please)?[.!?]?$/i, '');
  const isQuestion = /\?\s*$/.test(rest) && !/\b(?:you|that)\b|:/i.test(opening);
  if (!fact || isQuestion || /^(?:that|this)$/i.test(fact)) return undefined;
  const start = words.start + opening.length;
  const sources = { '/fact': { from: 'request', message, start, end: start + fact.length } } as const;
  return { call: { tool: REMEMBER, arguments: { fact }, sources, labels: {}, ungrounded: [] }, words };
}

/** The planner's steps, with each fact made whole. A message that opens with a fact states it, whatever was planned. */
export function withFacts(message: string, planned: Step[]): Step[] {
  const steps = planned.flatMap((step, index, all) => {
    const whole = step.call.tool === REMEMBER && step.words.message === message ? factIn(step.words) : undefined;
    return whole && all[index - 1]?.words.start === step.words.start ? [] : (whole ?? step);
  });
  const later = steps.filter(({ words }) => words.message === message && words.start > 0);
  const end = message.slice(0, later[0]?.words.start).replace(/(?:[\s,;]|\b(?:and|then)\b)+$/i, '').length;
  const stated = factIn({ message, start: 0, end: later.length > 0 ? end : message.length });
  return stated ? [stated, ...later] : steps;
}
