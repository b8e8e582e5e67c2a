import { Memo } from '../../../core/memo.ts';
import { currencyCodes } from '../../../core/text/currencies.ts';
import { stemsOf } from '../../../core/text/words.ts';

/** Standard codes for currencies, languages and countries, by their English names. */
type CodeKind = 'currency' | 'language' | 'region';

/** Names that people use, where the standard's own differ or are shared by several codes. */
const EVERYDAY: Record<CodeKind, Record<string, string[]>> = {
  currency: {
    USD: ['dollar', 'united states dollar', 'american dollar', 'buck'],
    GBP: ['pound', 'sterling', 'pound sterling', 'quid'],
    JPY: ['yen'],
    CNY: ['yuan', 'renminbi'],
    INR: ['rupee'],
    CHF: ['franc'],
    NOK: ['norwegian kroner'],
    DKK: ['danish kroner'],
    SEK: ['swedish kronor'],
  },
  language: {},
  region: { US: ['usa', 'america'], GB: ['uk', 'britain'] },
};

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
type Table = { codes: Set<string>; byName: Map<string, string> };
const tables = new Memo<Table>(3);

const bare = (name: string): string => stemsOf(name).join(' ').replace(/^the /, '');

function tableOf(kind: CodeKind): Table {
  const names = new Intl.DisplayNames('en', { type: kind, fallback: 'none' });
  const codes = listCodes(kind).filter((code) => names.of(code));
  const namesOf = (code: string): string[] => [names.of(code) as string, ...(EVERYDAY[kind][code] ?? [])];
  return {
    codes: new Set(codes),
    byName: new Map(codes.flatMap((code) => namesOf(code).map((name) => [bare(name), code]))),
  };
}

function listCodes(kind: CodeKind): string[] {
  if (kind === 'currency') return Intl.supportedValuesOf('currency');
  const pairs = LETTERS.flatMap((a) => LETTERS.map((b) => a + b));
  // Retired codes share a name with their successors, and canonical form leaves them out.
  if (kind === 'language') return pairs.filter((code) => new Intl.Locale(code).language === code);
  return pairs.map((code) => code.toUpperCase()).filter((code) => new Intl.Locale(`und-${code}`).region === code);
}

/** What a parameter with this name and description is about, if it is one of these. */
export function codeKindOf(about: string): CodeKind | undefined {
  if (/currenc/i.test(about)) return 'currency';
  if (/\blang(?:uage)?s?\b|\blocale\b/i.test(about)) return 'language';
  return /\bcountry\b/i.test(about) ? 'region' : undefined;
}

/** The code that a name, a sign or the code itself stands for: JPY for "Japanese yen". */
export function codeFor(kind: CodeKind, words: string): string | undefined {
  const { codes, byName } = tables.obtain(kind, () => tableOf(kind));
  const spellings =
    kind === 'currency' && /^\p{Sc}$/u.test(words) ? currencyCodes(words) : [words.toUpperCase(), words.toLowerCase()];
  return spellings.find((code) => codes.has(code)) ?? byName.get(bare(words));
}
