// Words as memory searches them. A change here changes what is found, and how it ranks.
import { segmenter, stemOfLower } from './words.ts';

const WORD = /[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?|\p{Extended_Pictographic}/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const HAN = /\p{sc=Han}/gu;
const LONGEST_STEMMED = 30;

/** The stemmer cannot tell that "bought" is "buy", and questions about the past use the plain form. */
const IRREGULAR = new Map(
  `be:been begin:began:begun break:broke:broken bring:brought build:built buy:bought catch:caught choose:chose:chosen
  come:came draw:drew:drawn drink:drank:drunk drive:drove:driven eat:ate:eaten fall:fell:fallen feel:felt fight:fought
  find:found fly:flew:flown forget:forgot:forgotten get:got:gotten give:gave:given go:went:gone grow:grew:grown
  hear:heard hide:hid:hidden hold:held keep:kept know:knew:known lead:led lend:lent lose:lost make:made meet:met
  pay:paid ride:rode:ridden run:ran say:said see:saw:seen sell:sold send:sent sing:sang:sung sit:sat sleep:slept
  speak:spoke:spoken spend:spent stand:stood steal:stole:stolen swim:swam take:took:taken teach:taught tell:told
  think:thought throw:threw:thrown wake:woke wear:wore:worn win:won write:wrote:written
  child:children foot:feet man:men mouse:mice person:people tooth:teeth wife:wives woman:women`
    .split(/\s+/)
    .map((forms) => forms.split(':'))
    .flatMap(([plain, ...forms]) => forms.map((form) => [form, plain] as const)),
);

/** A dictionary may split a query and a note differently, so each Han character also counts on its own. */
function segment(run: string): string[] {
  // In pieces, since some engines take quadratic time over a long run.
  const pieces = run.match(/.{1,200}/gsu) ?? [];
  const words = pieces.flatMap((piece) => Array.from(segmenter.segment(piece), (part) => part.segment));
  return words.flatMap((word) => (word.length > 1 ? [word, ...(word.match(HAN) ?? [])] : word));
}

/** In lower case, with Latin accents dropped, so that "Ines" finds "Inês". */
export function searchWordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  if (!/[^ -~\s]/.test(lower)) return lower.match(/[a-z\d]+(?:'[a-z]+)?/g) ?? [];
  const folded = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=[a-z])[\u0300-\u036f]+/g, '')
    .replaceAll('’', "'")
    .normalize('NFC');
  return (folded.match(WORD) ?? []).flatMap((word) => (UNSPACED.test(word) ? segment(word) : word));
}

export function searchStemOf(word: string): string {
  const plain = word.endsWith("'s") ? word.slice(0, -2) : word;
  return plain.length > LONGEST_STEMMED ? plain : stemOfLower(IRREGULAR.get(plain) ?? plain);
}

/** The tokens of compression and recall: lower-case runs of letters, digits, `-`, `_` and inner apostrophes. */
export function tokenize(text: string): string[] {
  const folded = text.toLowerCase().replaceAll('’', "'");
  return folded.match(/[\p{L}\p{M}\p{N}_-]+(?:'[\p{L}\p{M}\p{N}_-]+)*/gu) ?? [];
}
