import type { NumberMention } from '../../../core/text/number-mentions.ts';
import type { Utterance } from '../utterance.ts';
import { MONTHS } from './calendar.ts';

/** The months that the words name, by number. */
export function findMonths(utterance: Utterance): NumberMention[] {
  return utterance.words.flatMap(({ lower, start, end }, i) => {
    const value = MONTHS.findIndex((month) => month === lower || month.slice(0, 3) === lower) + 1;
    const isVerb = lower === 'may' && /^(?:i|we|be|you)$/.test(utterance.words[i + 1]?.lower ?? '');
    return value > 0 && !isVerb ? [{ start, end, value, isOrdinal: false, isEmbedded: false }] : [];
  });
}
