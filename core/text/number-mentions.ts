// The numbers in a request, which may be in any form: "3/4", "2e5", "minus four", "half a million".
import { Memo } from '../memo.ts';
import { withCommaGroups } from './amounts.ts';
import { FIGURE_SCALES, type NumberWord, readNumberWords, SCALES, SMALL, tidy } from './number-words.ts';
import { overlaps, type Span } from './spans.ts';

type Word = NumberWord & Span;

export interface NumberMention extends Span {
  value: number;
  isOrdinal: boolean;
  /** Part of a longer token, as in "Q3", "10:30" or "x^2". */
  isEmbedded: boolean;
}

const SCALE = [...SCALES.keys()].join('|');

/** Every number that the words state, in digits or in English, in order. */
export function findNumbers(utterance: { text: string; words: Word[] }, locale: string): NumberMention[] {
  const inDigits = findDigits(utterance.text, locale);
  const inWords = findNumberWords(utterance.words).filter((a) => !inDigits.some((b) => overlaps(a, b)));
  const plain = [...inDigits, ...inWords];
  const fractions = findFractions(utterance.text, plain);
  return [...fractions, ...plain.filter((one) => !fractions.some((other) => overlaps(one, other)))]
    .map((mention) => withModifiers(mention, utterance.text))
    .filter((mention, _, all) => !all.some((other) => other.start < mention.start && overlaps(other, mention)))
    .filter(
      ({ start, value }) =>
        value !== 0 || !/degrees below $/i.test(utterance.text.slice(Math.max(0, start - 14), start)),
    )
    .filter((mention) => Number.isFinite(mention.value))
    .sort((a, b) => a.start - b.start);
}

const HEAT =
  /temperature|kelvin|celsius|fahrenheit|°|\b(?:heat|thermal|entropy|boil|melt|freez|warm white|cool white)/i;

const decimalCommas = new Memo<boolean>(8);

function findDigits(original: string, locale: string): NumberMention[] {
  const plain = original.replace(
    /[\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]/g,
    (digit) => `${digit.charCodeAt(0) & 15}`,
  );
  const usesComma = decimalCommas.obtain(locale, () => (0.5).toLocaleString(locale).includes(','));
  const text = usesComma ? plain : withCommaGroups(plain);
  const [group, point] = usesComma ? ['[. ]', '[,.]'] : [',', String.raw`(?:\.|,(?=\d\d ?€))`];
  // "298K" is a temperature where the words speak of heat, and "2700K" anywhere. "$40k" never is.
  const thousands = String.raw`(?<=[$€£][\d.,]+ ?)k${HEAT.test(text) ? '' : String.raw`|(?<!\d{4} ?)k`}`;
  const numeral = new RegExp(
    String.raw`(?<whole>[1-9]\d{0,2}(?:${group}\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:${point}(?<part>\d+))?` +
      String.raw`(?:(?:e| ?[x×*] ?10\^)(?<power>[-+]?\d+)|(?<!/\d+)/(?<over>[2-8])(?![\d/]))?(?<ordinal>(?:st|nd|rd|th)\b)?` +
      String.raw`(?: ?(?<scale>${thousands}|(?<=[$€£][\d.,]+)[mb]|mn|bn|${SCALE})\b)?`,
    'gi',
  );
  return [...text.matchAll(numeral)].flatMap((match) => {
    const { whole, part = '0', power = '0', over, ordinal, scale = '' } = match.groups ?? {};
    const [start, end] = [match.index, match.index + match[0].length];
    const [before, after] = [text.slice(Math.max(0, start - 3), start), text.slice(end, end + 2)];
    const size = Number(`${whole.replace(/\D/g, '') || 0}.${part}e${power}`);
    const factor = FIGURE_SCALES.get(scale.toLowerCase()) ?? 1;
    const value = factor === 1 ? size : tidy(size * factor);
    const isEmbedded = (/[a-z_^]$|\d[:/]$/i.test(before) && !/\dx$/.test(before)) || /^[:/]\d/.test(after);
    const mention = { start, end, value, isOrdinal: Boolean(ordinal), isEmbedded };
    // Past this size a double changes digits, and the value would not be the one that was said.
    if (power === '0' && size > Number.MAX_SAFE_INTEGER) return [];
    if (!over) return [mention];
    // "3/4" is a fraction, and also a score out of four.
    const denominator = { ...mention, start: end - 1, value: Number(over) };
    return [{ ...mention, end: end - 2 }, { ...mention, value: value / Number(over) }, denominator];
  });
}

const PARTS = new Map(Object.entries({ half: 2, third: 3, quarter: 4, fifth: 5, eighth: 8, tenth: 10 }));
const FRACTION = new RegExp(
  String.raw`(?:(?<=\d )(?<over>[1-9])/(?<under>[2348]|16)(?![\d/])|(?<sign>[¼-¾⅐-⅞])|\b(?:(?<count>an?|one|two|three)[ -](?<part>${[...PARTS.keys()].join('|')})s?|half(?=(?: of)?(?: an?)? (?:${SCALE})))\b)` +
    String.raw`(?:(?: of)?(?: an?)? (?<scale>${SCALE})\b)?`,
  'gi',
);

/** "1 1/2", "½", "three quarters", "four and a quarter" and "half a million", each with its whole part. */
function findFractions(text: string, numbers: NumberMention[]): NumberMention[] {
  return [...text.matchAll(FRACTION)].flatMap(({ 0: words, index, groups = {} }) => {
    const { over, under, sign, count = '', part = 'half', scale = '' } = groups;
    const [before, end] = [text.slice(Math.max(0, index - 12), index), index + words.length];
    const [above, below] = sign?.normalize('NFKD').split('⁄') ?? [
      over ?? SMALL.get(count.toLowerCase()) ?? 1,
      under ?? PARTS.get(part.toLowerCase()),
    ];
    const gap = (over || sign ? /(?: and)? ?$/i : / and $/i).exec(before)?.[0];
    const whole = numbers.find(
      (one) => gap !== undefined && one.end === index - gap.length && Number.isInteger(one.value),
    );
    // "A quarter to six" is a time, "the last two quarters" a period, and "a third guest" a place.
    const isOther =
      (/quarter/i.test(part) && /^ (?:past|after|to|till|ago)\b/i.test(text.slice(end, end + 8))) ||
      /\b(?:last|next|past|previous|following|coming|in) $/i.test(before) ||
      (/^an? \w+(?:th|rd)$/i.test(words) && /^ (?!of\b)\p{L}/u.test(text.slice(end, end + 4)));
    if ((count && !whole && isOther) || Number(above) >= Number(below)) return [];
    const value = tidy(((whole?.value ?? 0) + Number(above) / Number(below)) * (SCALES.get(scale.toLowerCase()) ?? 1));
    return { start: whole?.start ?? index, end, value, isOrdinal: false, isEmbedded: false };
  });
}

function findNumberWords(all: Word[]): NumberMention[] {
  const mentions: NumberMention[] = [];
  for (let from = 0; from < all.length; ) {
    const { value, length, isOrdinal } = readNumberWords(all, from);
    if (length > 0) {
      mentions.push({ start: all[from].start, end: all[from + length - 1].end, value, isOrdinal, isEmbedded: false });
    }
    from += Math.max(length, 1);
  }
  return mentions;
}

/** Signs, and the compass points that make a coordinate negative. */
function withModifiers(mention: NumberMention, text: string): NumberMention {
  const [before, after] = [
    text.slice(Math.max(0, mention.start - 12), mention.start),
    text.slice(mention.end, mention.end + 16),
  ];
  const inFormula = /(?<=\d[a-jln-z](?:\^\d|²)? ?|\b[a-z](?:\^\d|²) ?)[-−] ?$/;
  const sign =
    (/(?:(?<![\w)%])[-−][$€£]?|(?<!\d )\b(?:minus|negative) )$/i.exec(before) ?? inFormula.exec(before))?.[0] ?? '';
  const isSouthOrWest =
    (/^ ?° ?[SW]\b/.test(after) || (/^ [SW]\b/.test(after) && !Number.isInteger(mention.value))) &&
    mention.value <= 180;
  const isNegative = sign || isSouthOrWest || /^ (?:degrees )?below zero/i.test(after);
  const size = mention.value;
  return {
    ...mention,
    start: mention.start - sign.length,
    end: mention.end + (/^ below zero/i.exec(after)?.[0].length ?? 0),
    value: isNegative && size ? -size : size,
  };
}
