// The reader says that words describe, rank or count things, but not which way. These words each have one answer.
import { negator } from '../../../core/text/negators.ts';

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, '|')})$`);

export const NEGATOR: RegExp = anyOf(negator('non', 'nobody', 'missing', '(?:is|are|has|have)nt'));
export const NEGATING_PREFIX: RegExp = /^(?:un|non|dis|in)(?=.{3})/;
/** A pronoun that looks back. */
export const ANAPHOR: RegExp = anyOf('them those these they');
export const POINTER: RegExp = anyOf('this that these those it them current');
export const SELECTED: RegExp = anyOf('selected selection highlighted');
export const SEVERAL: RegExp = anyOf(String.raw`them those these they both all each every\w* any\w+ whoever ones rest`);
export const SPEAKER: RegExp = anyOf("me my mine myself i i'm i've");
export const RESTRICTING: RegExp = anyOf('that which who with without from by in due since not');
export const EXCEPTING: RegExp = anyOf('but except excluding besides apart aside');
/** What ends "everything in it". */
export const INSIDE_IT: RegExp = /\b(?:(?:in|on|under|within) (?:it|there)|inside|its)\b/i;
export const THE_OTHERS: RegExp = anyOf('others? rest else');
/** Words that stand for the things, whatever they are. */
export const FILLER: RegExp =
  anyOf(String.raw`all both whole entire lot every\w* any\w* \w+ever single things? stuff items? rows?
  entry entries lists? screen page table shown showing visible listed still yet already currently that's got gets?`);
export const REVERSAL: RegExp =
  /\b(?:way a?round|other way|opposite|vice versa|backwards?|(?:revers|swap|flip|invert)\w*)\b/i;

export const FROM_START: RegExp = anyOf(String.raw`top\w* first former`);
export const FROM_END: RegExp = anyOf(String.raw`bottom\w* last latter final`);
export const FOLLOWING: RegExp = anyOf('next following after below under');
export const PRECEDING: RegExp = anyOf('previous preceding before above');

export const EQUALS: RegExp = anyOf('is are of equals? =');
/** A flag's value, said after its name. */
export const [YES, NO] = [anyOf('yes true'), anyOf('no false')];
export const ABOVE: RegExp = anyOf(
  'over above more greater higher bigger larger longer heavier after later newer younger',
);
export const BELOW: RegExp = anyOf('under below less fewer lower smaller shorter lighter cheaper before earlier older');
export const AT_LEAST: RegExp = anyOf('least since');
export const AT_MOST: RegExp = anyOf('most until till by within');
export const DATING: RegExp = anyOf('on due by from since until before after');
export const LATE: RegExp = anyOf('overdue late expired past');
export const AHEAD: RegExp = anyOf('upcoming future');
/** A thing in one of these states is not late, whatever its date. */
export const SETTLED: RegExp = anyOf('done completed? finished closed paid resolved returned delivered cancell?ed');

/** What a field may be called that holds each measure. */
export const MEASURES = {
  deadline: /due|deadline|expir|end|until|return/,
  age: /creat|added|opened|received|sent|joined|publish|taken|upload|year/,
  price: /price|cost|amount|total|fee|value|rent|rate|fare|usd|eur|gbp/,
  size: /size|byte|[kmg]b\b|amount|total|area|count|quantity/,
  length: /length|duration|minute|second|hour|time|pages|words|distance|km|mile|days|nights/,
  weight: /weight|mass|kg|gram/,
  merit: /rat(?:ing|ed)|score|stars|votes/,
} as const;
export type Measure = keyof typeof MEASURES;

/** What may stand before a point or a size. */
export const PAIR_NOUN: RegExp = anyOf('position coordinates point size');
/** For things that are drawn: the field that a word ranks them by, and which way. */
export const EXTREMES: [RegExp, field: string, sign: 1 | -1][] = [
  [anyOf('left leftmost'), 'x', -1],
  [anyOf('right rightmost'), 'x', 1],
  [anyOf('top topmost upper'), 'y', -1],
  [anyOf('bottom bottommost lower'), 'y', 1],
  [anyOf('big large'), 'size', 1],
  [anyOf('small little tiny'), 'size', -1],
];

const SUPERLATIVES: [RegExp, RegExp, Measure?][] = [
  [anyOf('newest latest youngest recent recently'), anyOf('oldest'), 'age'],
  [anyOf('furthest'), anyOf('earliest soonest overdue'), 'deadline'],
  [anyOf('priciest dearest costliest expensive'), anyOf('cheapest'), 'price'],
  [anyOf('biggest largest'), anyOf('smallest tiniest'), 'size'],
  [anyOf('longest slowest'), anyOf('shortest quickest fastest nearest closest'), 'length'],
  [anyOf('heaviest'), anyOf('lightest'), 'weight'],
  [anyOf('best'), anyOf('worst'), 'merit'],
  [anyOf('most highest greatest'), anyOf('least lowest fewest')],
];

export function superlativeOf(word: string): { sign: 1 | -1; measure?: Measure } | undefined {
  const [most, , measure] = SUPERLATIVES.find(([high, low]) => high.test(word) || low.test(word)) ?? [];
  return most && { sign: most.test(word) ? 1 : -1, measure };
}
