import { type Unit, unitAt } from '../../core/text/units.ts';

export const MINUTE: Unit | undefined = unitAt('min')?.unit;

/** "second number" and "birth year" measure nothing. */
const NO_MEASURE = /^(?:second|year|month|day|week|hour|minute|min)\b/i;

/** The unit that a parameter is measured in, from its spelt-out name or else its description. */
export function unitOfParameter(name: string, description: string): Unit | undefined {
  // "min" is a unit only after a word for a length of time, and "m", "s" and "g" only as the last of several words.
  if (/\b(?:duration|delay|length|interval|time|timeout|wait|after|estimate) min$/.test(name)) return MINUTE;
  const words = name.split(' per ')[0].split(' ');
  const named = words.filter((word, i) => word.length > 1 || (i > 0 && i === words.length - 1 && /[msg]/.test(word)));
  const described = [...description.matchAll(/(?:\bin |\bnumber of |\bhow many |\bas an? |\(|^)(?=(\S{2}.{0,24}))/gi)];
  const texts = [
    ...named.reverse().filter((word) => NO_MEASURE.exec(word)?.[0] !== word),
    ...described.map((match) => match[1]).filter((rest) => !NO_MEASURE.test(rest)),
  ];
  return texts.map(unitAt).find(Boolean)?.unit;
}
