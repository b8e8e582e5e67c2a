import { Memo } from '../../../core/memo.ts';
import { lowerWordsOf, stemOf } from '../../../core/text/words.ts';

/** Standard codes for currencies, languages and countries, by their English names. */
export type CodeKind = 'currency' | 'language' | 'region';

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

const CURRENCY_SIGNS: Record<string, string> = { $: 'USD', '€': 'EUR', '£': 'GBP', '¥': 'JPY', '₹': 'INR' };

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const known = new Map<CodeKind, Map<string, string[]>>();

/** Each code with its names. */
function codesOf(kind: CodeKind): Map<string, string[]> {
  let codes = known.get(kind);
  if (!codes) {
    const names = new Intl.DisplayNames('en', { type: kind, fallback: 'none' });
    codes = new Map(
      listCodes(kind).flatMap((code) => {
        const name = names.of(code);
        return name ? [[code, [name, ...(EVERYDAY[kind][code] ?? [])]] as [string, string[]]] : [];
      }),
    );
    known.set(kind, codes);
  }
  return codes;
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
  const bare = (name: string): string => lowerWordsOf(name).map(stemOf).join(' ').replace(/^the /, '');
  if (kind === 'currency' && Object.hasOwn(CURRENCY_SIGNS, words)) return CURRENCY_SIGNS[words];
  const codes = codesOf(kind);
  return (
    [words.toUpperCase(), words.toLowerCase()].find((code) => codes.has(code)) ?? byName(kind, bare).get(bare(words))
  );
}

const named = new Memo<Map<string, string>>(3);

function byName(kind: CodeKind, bare: (name: string) => string): Map<string, string> {
  return named.obtain(
    kind,
    () => new Map([...codesOf(kind)].flatMap(([code, names]) => names.map((name) => [bare(name), code] as const))),
  );
}
