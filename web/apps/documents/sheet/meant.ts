/** What a value that a person says comes to in one column, going by what the column holds. */
import { casual } from 'chrono-node/en';
import { CURRENCY_WORD } from '../../../../core/text/currencies.ts';
import { negator } from '../../../../core/text/negators.ts';
import { parseNumber, SPELLED } from '../../../../core/text/numbers.ts';
import { fold, stemOf } from '../../../../core/text/words.ts';
import type { Column } from './model.ts';
import { headingOf } from './naming.ts';
import { daysOf, flagOf, isoOf, readNumber } from './values.ts';
import type { View } from './view.ts';

const DENIAL = new RegExp(`^(?:${negator()} |un|non-?)`);
const MONEY = new RegExp(`^${CURRENCY_WORD}$`, 'i');
const IN_WORDS = new RegExp(`^${SPELLED}$`, 'i');
/** In days. "3 January", said of a day in late December, is in the next year. */
const NEW_YEAR_REACH = 60;

/** A day with no year takes that of `near`, the day which it replaces or follows. */
function dayOf(said: string, near?: number): string | undefined {
  const [found] = /\p{L}/u.test(said) ? casual.parse(said.replace(/^(on )?(the )?/i, '')) : [];
  if (!found || found.end || found.index > 0 || !said.endsWith(found.text) || found.start.isCertain('hour'))
    return undefined;
  const { start } = found;
  if (!start.isCertain('day') && !start.isCertain('weekday')) return undefined;
  const inYear = (year: number): number | undefined =>
    daysOf([year, start.get('month'), start.get('day')].map((part) => String(part).padStart(2, '0')).join('-'));
  const year = near === undefined ? undefined : Number(isoOf(near).slice(0, 4));
  const day =
    year === undefined || start.isCertain('year') || !start.isCertain('day')
      ? inYear(start.get('year') as number)
      : ([year - 1, year + 1].map(inYear).find((each = 0) => Math.abs(each - (near as number)) < NEW_YEAR_REACH) ??
        inYear(year));
  return day === undefined ? undefined : isoOf(day);
}

/** "min" is "minutes" too. */
function namesOfUnit(sign?: string): string[] {
  const nameOf = (unit: string, locale: string, unitDisplay: 'short' | 'long'): string =>
    (2).toLocaleString(locale, { style: 'unit', unit, unitDisplay }).replace(/^2\s?/, '');
  const isIt = (unit: string): boolean => stemOf(nameOf(unit, 'en', 'short')) === stemOf(sign ?? '');
  const unit = sign && Intl.supportedValuesOf('unit').find(isIt);
  return unit ? ['en', 'en-GB'].map((locale) => nameOf(unit, locale, 'long')) : [];
}

/** "14 kg" is 14 under "Weight (kg)", as "15%" is 15 under "Discount (%)". Any other unit is left to be seen. */
function amountOf(said: string, column: Column): string | undefined {
  if (IN_WORDS.test(said)) return String(parseNumber(said));
  const [, amount = '', word = ''] = /^(.*\d) ?(\D+)$/.exec(said) ?? [];
  if (!readNumber(amount, '.') && !readNumber(amount, ',')) return undefined;
  const { bare, unit } = headingOf(column);
  const isOwn = [unit ?? '', ...namesOfUnit(unit), ...bare.split(' ')].some((own) => stemOf(own) === stemOf(word));
  if (word === '%') return isOwn && column.sample?.type === 'float' ? amount : undefined;
  // "50 cents" is no 50 of the column's money.
  return isOwn || (MONEY.test(word) && !/^(cent|pen|p$)/i.test(word)) ? amount : undefined;
}

/** "Paid" and "unpaid" are yes and no under "Paid", in the column's own spelling. */
function answerOf(view: View, said: string, column: Column): string | undefined {
  const answers = view.answersIn(column);
  if (!answers) return undefined;
  const isHeading = (words: string): boolean => fold(column.name).replace(/\?$/, '') === words;
  const lower = fold(said);
  const flag = flagOf(said) ?? (isHeading(lower) || (isHeading(lower.replace(DENIAL, '')) ? false : undefined));
  return flag === undefined ? undefined : answers[Number(flag)];
}

/** "Gold plan" is Gold under "Plan", where others are. */
function withoutHeading(view: View, said: string, column: Column): string | undefined {
  const [texts, words, heading] = [view.textsIn(column), fold(said), ` ${fold(column.name)}`];
  return words.endsWith(heading) && !texts.has(words) && !view.table.keys.includes(column)
    ? texts.get(words.slice(0, -heading.length))
    : undefined;
}

/** `row` is the record that it goes into, if that exists. */
export function meant(view: View, value: string, column: Column, row?: number): string {
  const said = value.trim();
  const like = view.cell(row ?? view.table.records.at(-1) ?? -1, column) ?? view.sampleOf(column);
  const type = view.sampleOf(column)?.type ?? (/\bdate\b/i.test(column.name) ? 'date' : undefined);
  if (type === 'date') return dayOf(said, like?.type === 'date' ? like.amount : undefined) ?? value;
  const share = /^(.+?) ?per ?cent$/i.exec(said)?.[1];
  const isAmount = type === 'float' || type === 'currency' || type === 'percentage';
  if (isAmount)
    return share ? meant(view, `${amountOf(share, column) ?? share}%`, column) : (amountOf(said, column) ?? value);
  // Someone who types no capitals means "Done" among others that are, and one who respells a cell means what they type.
  const known = said === said.toLowerCase() ? view.textsIn(column).get(fold(said)) : undefined;
  const respelt = known === like?.text && row !== undefined ? value : known;
  return answerOf(view, said, column) ?? respelt ?? withoutHeading(view, said, column) ?? value;
}
