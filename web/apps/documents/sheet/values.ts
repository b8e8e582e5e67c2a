/** Between text and typed cells: what a person's "52,000" means in a column, and how that column shows it. */
import { format, parseDate, parseTime } from 'numfmt';
import { refuse } from '../../shared/refuse.ts';
import { quote } from '../../shared/words.ts';
import { tidy } from './evaluate.ts';
import type { Cell, CellType, SheetFile } from './model.ts';

export type Conventions = Pick<SheetFile, 'kind' | 'decimalMark' | 'dateOrder'>;
type Typed = { type: CellType; amount: number };

const DAY_MS = 86_400_000;
const DAYS_TO_1970 = 25_569;
const NUMBER = /^([-−+]?)(\p{Sc}\s?)?(-?)(\.?\d(?:[\d.,'\s]*\d)?)(k?)(\s?[%\p{Sc}])?$/u;
const ISO_DATE = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/;
const SHORT_DATE = /^(\d\d?)([./-])(\d\d?)\2(\d{4})$/;
const LONG_DATES: [shape: RegExp, pattern: string][] = [
  [/^\d{4}\/\d\d?\/\d\d?$/, 'yyyy/mm/dd'],
  [/^\d\d?-[a-z]{3}-\d{4}$/i, 'dd-mmm-yyyy'],
  [/^\d\d? [a-z]{3} \d{4}$/i, 'd mmm yyyy'],
  [/^\d\d? [a-z]+ \d{4}$/i, 'd mmmm yyyy'],
  [/^[a-z]{3} \d\d?, \d{4}$/i, 'mmm d", "yyyy'],
  [/^[a-z]+ \d\d?, \d{4}$/i, 'mmmm d", "yyyy'],
];
/** Leading zeros and very long runs of digits mark codes, which a number would spoil. */
const CODE = /^(0\d|\d{16})/;

export function isoOf(days: number): string {
  const moment = new Date(Math.round((days - DAYS_TO_1970) * 86_400) * 1000);
  return Number.isNaN(moment.getTime()) ? '' : moment.toISOString().slice(0, 19).replace('T00:00:00', '');
}

export function daysOf(iso: string): number | undefined {
  const days =
    Date.parse(iso.length === 10 ? iso : `${iso.replace(' ', 'T').replace(/Z$/, '')}Z`) / DAY_MS + DAYS_TO_1970;
  // `Date.parse` rolls 30 February over into March.
  return isoOf(days).slice(0, 10) === iso.slice(0, 10) ? days : undefined;
}

export function readNumber(text: string, decimalMark: string): Typed | undefined {
  const [, sign, currency, lateSign, digits, thousands, suffix = ''] = NUMBER.exec(text) ?? [];
  if (!digits || CODE.test(digits) || (sign === '+' && /\s/.test(digits))) return undefined;
  const [whole, fraction = '0', extra] = digits.split(decimalMark);
  if (extra !== undefined || /\D/.test(fraction) || !/^(\d*|[1-9]\d{0,2}(\D\d{3})+)$/.test(whole)) return undefined;
  const isPercentage = suffix.endsWith('%');
  const scale = (/[-−]/.test(sign + lateSign) ? -1 : 1) * (thousands ? 1000 : 1) * (isPercentage ? 0.01 : 1);
  const amount = tidy(Number(`${whole.replace(/\D/g, '')}.${fraction}`) * scale);
  return { type: isPercentage ? 'percentage' : currency || suffix ? 'currency' : 'float', amount };
}

export function readDate(text: string, { dateOrder }: Conventions): Typed | undefined {
  const [, first, , second, year] = SHORT_DATE.exec(text) ?? [];
  const order = Number(first) > 12 || first === second ? 'dmy' : Number(second) > 12 ? 'mdy' : dateOrder;
  const [day, month] = order === 'dmy' ? [first, second] : [second, first];
  const iso = year && order ? `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}` : text;
  const isLong = LONG_DATES.some(([shape]) => shape.test(text));
  const amount = ISO_DATE.test(iso) ? daysOf(iso) : isLong ? Number(parseDate(text)?.value) || undefined : undefined;
  return amount === undefined ? undefined : { type: 'date', amount };
}

/** A number or a date that a file holds as text. */
export function readStored(text: string, file: Conventions): Typed | undefined {
  if (!/\d/.test(text) || text.endsWith('k')) return undefined;
  return readNumber(text, file.decimalMark) ?? readDate(text, file);
}

/** The mark under which more of the texts are numbers. On a tie, "48,000" is thousands if no number says otherwise. */
export function decimalMarkOf(texts: string[], usual: Conventions['decimalMark']): Conventions['decimalMark'] {
  let commas = 0;
  for (const text of texts) commas += Number(Boolean(readNumber(text, ','))) - Number(Boolean(readNumber(text, '.')));
  if (commas !== 0) return commas > 0 ? ',' : '.';
  return texts.some((text) => /\d,\d{3}/.test(text) && readNumber(text, '.')) ? '.' : usual;
}

/** How the dates among these texts are written, if one of them tells. */
export function dateOrderOf(texts: string[]): Conventions['dateOrder'] {
  for (const text of texts) {
    const [, first, mark, second] = SHORT_DATE.exec(text) ?? [];
    if (Number(first) > 12 || mark === '.') return 'dmy';
    if (Number(second) > 12) return 'mdy';
  }
  return undefined;
}

/** The pairs of words in which files hold a no and a yes. */
export const ANSWERS: string[][] = [
  ['no', 'yes'],
  ['n', 'y'],
  ['false', 'true'],
];

export function flagOf(text: string): boolean | undefined {
  const lower = text.toLowerCase();
  const pair = ANSWERS.find((words) => words.includes(lower));
  return pair && pair[1] === lower;
}

function readLoosely(text: string, file: Conventions, like?: Cell): Typed | undefined {
  const isNumeric = like?.amount !== undefined;
  if (like?.type === 'boolean' && flagOf(text) !== undefined) return { type: 'boolean', amount: Number(flagOf(text)) };
  if (like?.type === 'time' || like?.type === 'date') {
    const isSpelled = /\p{L}{3}/u.test(text) && /\d{4}/.test(text);
    const spelled = isSpelled ? parseDate(text.replace(/(?<=\d)(st|nd|rd|th)( of)?\b/, '')) : undefined;
    const found = like.type === 'time' ? parseTime(text)?.value : (readDate(text, file)?.amount ?? spelled?.value);
    if (typeof found === 'number') return { type: like.type, amount: found };
    if (/\d/.test(text)) {
      refuse(
        `${quote(text)} is not a clear ${like.type}. Write it as ${like.type === 'date' ? '2024-03-31' : '14:30'}.`,
      );
    }
  }
  // Digits stay text among other digits that are, and "1,200" can be a number only where numbers are expected.
  if (!isNumeric && (/^\d+$/.test(like?.text ?? '') || /^\d{1,3},\d{3}$/.test(text))) return undefined;
  const otherMark = file.decimalMark === '.' ? ',' : '.';
  const number =
    readNumber(text, file.decimalMark) ?? (isNumeric ? readNumber(text, otherMark) : readNumber(text, '.'));
  if (!number) return ISO_DATE.test(text) ? readDate(text, file) : undefined;
  if (!isNumeric || number.type === 'percentage') return number;
  const isInPercent = like.type === 'percentage' && Math.abs(number.amount) >= 1;
  return { type: like.type === 'boolean' ? 'float' : like.type, amount: tidy(number.amount / (isInPercent ? 100 : 1)) };
}

/** What typing `text` gives in a cell like `like`. Never a formula. */
export function typedCell(text: string, file: Conventions, like?: Cell): Cell {
  const typed = readLoosely(text.trim(), file, like);
  if (!typed) return { type: 'string', text, style: like?.style };
  if (typed.type === like?.type) return withAmount(like, typed.amount, file, true);
  return withAmount({ type: typed.type, text: text.trim(), style: like?.style }, typed.amount, file, true);
}

function numberLike(sample: string, amount: number, { decimalMark, kind }: Conventions): string {
  const [, , prefix = '', , digits = '', , suffix = ''] = NUMBER.exec(sample) ?? [];
  const [whole, fraction = ''] = digits.split(decimalMark);
  const text = Math.abs(tidy(suffix.endsWith('%') ? amount * 100 : amount)).toLocaleString('en', {
    minimumFractionDigits: Math.min(fraction.length, 12),
    // A CSV has only the text, so rounding it would lose the value.
    maximumFractionDigits: kind === 'CSV' || fraction.length !== 2 ? 15 : 2,
  });
  const shown = text.replace(/[.,]/g, (mark) => (mark === '.' ? decimalMark : (/\D/.exec(whole)?.[0] ?? '')));
  return `${amount < 0 ? '-' : ''}${prefix}${shown}${suffix}`;
}

function displayOf({ type, text, notation }: Cell, amount: number, file: Conventions): string {
  if (type === 'boolean') return amount ? 'TRUE' : 'FALSE';
  if (file.kind === 'XLSX' && notation) return format(notation, amount, { throws: false }).trim();
  if (type === 'time') return format('[hh]:mm:ss', amount);
  if (type !== 'date') return numberLike(text || (type === 'percentage' ? '0%' : ''), amount, file);
  const [, pattern] = LONG_DATES.find(([shape]) => shape.test(text)) ?? [];
  if (pattern) return format(pattern, amount);
  const [, first, mark, second] = SHORT_DATE.exec(text) ?? [];
  if (!mark || !file.dateOrder) return isoOf(amount).replace('T', text.includes('T') ? 'T' : ' ');
  const [day, month] = first.length + second.length === 4 ? ['dd', 'mm'] : ['d', 'm'];
  return format([...(file.dateOrder === 'dmy' ? [day, month] : [month, day]), 'yyyy'].join(`\\${mark}`), amount);
}

/** A cell that looks like `like`, with another amount. One that `isTyped` loses its formula. */
export function withAmount(like: Cell, amount: number, file: Conventions, isTyped = false): Cell {
  const { type, style, notation } = like;
  const kept = isTyped ? { type, style, notation: file.kind === 'CSV' ? undefined : notation } : like;
  return { ...kept, amount, text: displayOf(like, amount, file) };
}

/** As `observe` and things' `fields` give it. */
export function plainOf({ type, amount, text }: Cell): string | number | boolean {
  if (amount === undefined || type === 'time') return text;
  return type === 'date' ? isoOf(amount) : type === 'boolean' ? amount !== 0 : amount;
}
