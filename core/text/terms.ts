// Words in a form in which two wordings of one fact can be compared.
import { isFunctionWord } from './function-words.ts';
import { fold, stemOf, TERM } from './words.ts';

/** With fewer, the small words carry the meaning: "I am vegan" is not "he is vegan". */
const TERMS_OF_A_REWORDING = 3;

/** In order, without case, accents, punctuation or the commas within a figure. */
export function termsOf(text: string): string[] {
  const terms = fold(text.replaceAll('’', "'")).match(TERM) ?? [];
  return terms.filter((term) => !/^\p{P}$/u.test(term)).map((term) => term.replace(/,(?=\d{3}(?!\d))/g, ''));
}

/** The stems of the terms that say what a text is about. */
export function keyTermsOf(text: string): Set<string> {
  return new Set(
    termsOf(text)
      .filter((term) => /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(term) && !isFunctionWord(term))
      .map(stemOf),
  );
}

/** The test for a text that states `fact`: word for word, within a longer one, or with the same key words. */
export function stating(fact: string): (text: string) => boolean {
  const inOrder = (text: string): string => ` ${termsOf(text).join(' ')} `;
  const [wording, keys] = [inOrder(fact), keyTermsOf(fact)];
  return (text) => {
    if (text === fact || (wording.trim() !== '' && inOrder(text).includes(wording))) return true;
    if (keys.size < TERMS_OF_A_REWORDING) return false;
    const others = keyTermsOf(text);
    return others.size === keys.size && [...keys].every((key) => others.has(key));
  };
}
