import { escapeRegex } from './patterns.ts';

const DOLLARS = 'USD CAD AUD NZD SGD HKD TWD';
const PESOS = 'MXN ARS CLP COP PHP UYU DOP';
const CROWNS = 'SEK NOK DKK ISK';
const RUPEES = 'INR PKR LKR NPR';

/** The ISO codes that a sign or word may stand for. Two amounts are comparable when they share one. */
const SIGNS: Record<string, string> = {
  $: `${DOLLARS} ${PESOS}`,
  US$: 'USD',
  C$: 'CAD',
  CA$: 'CAD',
  A$: 'AUD',
  AU$: 'AUD',
  NZ$: 'NZD',
  S$: 'SGD',
  HK$: 'HKD',
  NT$: 'TWD',
  MX$: 'MXN',
  Mex$: 'MXN',
  R$: 'BRL',
  '€': 'EUR',
  '£': 'GBP',
  'E£': 'EGP',
  '¥': 'JPY CNY',
  円: 'JPY',
  元: 'CNY',
  RMB: 'CNY',
  '₩': 'KRW',
  원: 'KRW',
  '₹': 'INR',
  Rs: RUPEES,
  '₺': 'TRY',
  TL: 'TRY',
  '฿': 'THB',
  '₫': 'VND',
  đ: 'VND',
  '₱': 'PHP',
  '₦': 'NGN',
  '₪': 'ILS',
  NIS: 'ILS',
  '₽': 'RUB',
  '₴': 'UAH',
  '₾': 'GEL',
  '₵': 'GHS',
  'GH₵': 'GHS',
  '₡': 'CRC',
  '₸': 'KZT',
  '৳': 'BDT',
  kr: CROWNS,
  Kr: CROWNS,
  zł: 'PLN',
  zl: 'PLN',
  Kc: 'CZK',
  Ft: 'HUF',
  Fr: 'CHF',
  Rp: 'IDR',
  RM: 'MYR',
  KSh: 'KES',
  Ksh: 'KES',
  Dh: 'AED MAD',
  DH: 'AED MAD',
  'S/': 'PEN',
};

const WORDS: Record<string, string> = {
  'dollar buck': DOLLARS,
  usd: 'USD',
  'euro eur': 'EUR',
  'pound quid sterling gbp': 'GBP EGP',
  yen: 'JPY',
  'yuan renminbi': 'CNY',
  won: 'KRW',
  rupee: RUPEES,
  peso: PESOS,
  franc: 'CHF XOF XAF',
  'krona kronor krone kroner kronur': CROWNS,
  crown: `${CROWNS} CZK`,
  'koruna koruny korun': 'CZK',
  'zloty złoty zlotych': 'PLN',
  forint: 'HUF',
  'lira lire': 'TRY',
  baht: 'THB',
  dong: 'VND',
  ringgit: 'MYR',
  rupiah: 'IDR',
  rand: 'ZAR',
  reais: 'BRL',
  soles: 'PEN',
  dirham: 'AED MAD',
  dinar: 'JOD KWD BHD TND RSD DZD',
  'riyal rial': 'SAR QAR OMR',
  shekel: 'ILS',
  naira: 'NGN',
  shilling: 'KES TZS UGX',
  cedi: 'GHS',
  'ruble rouble': 'RUB',
  hryvnia: 'UAH',
  lei: 'RON',
  leva: 'BGN',
  lari: 'GEL',
  taka: 'BDT',
  tenge: 'KZT',
  birr: 'ETB',
};

const NATIONS: Record<string, string> = {
  us: 'USD',
  american: 'USD',
  canadian: 'CAD',
  australian: 'AUD',
  'new zealand': 'NZD',
  singapore: 'SGD',
  'hong kong': 'HKD',
  mexican: 'MXN',
  swedish: 'SEK',
  norwegian: 'NOK',
  danish: 'DKK',
  egyptian: 'EGP',
};

/** These codes are also English words. */
const ISO_CODES = Intl.supportedValuesOf('currency').filter((code) => !/^(?:ALL|CUP|TOP|SOS)$/.test(code));
const BY_WORD = new Map(
  Object.entries(WORDS).flatMap(([words, codes]) => words.split(' ').map((word) => [word, codes])),
);

const longestFirst = (names: string[]): string =>
  names
    .toSorted((a, b) => b.length - a.length)
    .map(escapeRegex)
    .join('|');

/** Patterns for `regex`. Signs depend on case, and words do not. */
export const CURRENCY_SIGN = `(?:${longestFirst([...Object.keys(SIGNS), ...ISO_CODES])}|\\p{Sc})`;
export const CURRENCY_WORD = `(?:(?:${Object.keys(NATIONS).join('|')}|[a-z]{2,9}(?:ese|ish|ian|ean|iss)|thai|czech) )?(?:${longestFirst([...BY_WORD.keys()])})s?`;

export function currencyCodes(mark: string): string[] {
  if (Object.hasOwn(SIGNS, mark)) return SIGNS[mark].split(' ');
  if (mark === 'R') return ['ZAR'];
  const words = mark.toLowerCase().split(' ');
  const [noun, nation] = [words.at(-1) ?? '', words.slice(0, -1).join(' ')];
  if (Object.hasOwn(NATIONS, nation)) return [NATIONS[nation]];
  return (BY_WORD.get(noun) ?? BY_WORD.get(noun.replace(/s$/, '')) ?? mark.toUpperCase()).split(' ');
}

/** An amount without a currency is taken to be in the other one's. */
export function sameCurrency(a: string | undefined, b: string | undefined): boolean {
  if (!a || !b || a === b) return true;
  const codes = currencyCodes(a);
  return currencyCodes(b).some((code) => codes.includes(code));
}

export function formatMoney(value: number, currency = ''): string {
  const digits = value.toLocaleString('en', {
    minimumFractionDigits: Number.isInteger(value) ? 0 : 2,
    maximumFractionDigits: 2,
  });
  return /\p{Sc}$/u.test(currency) ? `${currency}${digits}` : `${digits} ${currency}`.trim();
}
