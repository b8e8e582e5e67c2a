import { isFunctionWord } from './function-words.ts';
import { isWord, type Token } from './passage.ts';
import { anyOf, wordSet } from './patterns.ts';

/** Words that open a new clause. */
export const CLAUSE_OPENERS = wordSet(`but so then however just because since while whereas though although unless
  except if when otherwise therefore instead yet which where plus followed simply`);

/** Verbs that can hardly be read as nouns, so they start an instruction wherever they stand. */
export const CLEAR_VERBS = wordSet(`take grab hail catch hop get use add serve enjoy have buy eat try choose opt go
  sprinkle stir pour toss bring`);

export const VERBS = wordSet(`${[...CLEAR_VERBS].join(' ')} call book ride drive walk rent hire order head visit make
  cook top finish pack pick jump stop spend check keep stick start return pay mix spread drizzle garnish send share
  include includes included including taking using served topped see explore stroll board continue costs cost takes
  stay switch swap read look plan give tell ask cite label note mention state say write need needs want like love`);

export const AUXILIARIES = wordSet(`is are was were be been am will would can could should must may might has have had
  do does did isn't aren't wasn't weren't won't`);

export const PRONOUNS = wordSet(`i you we he she it they there that this i'm i'll i've you'll you're we'll we're we've
  it's that's there's they're let's please`);

export const PREPOSITIONS = wordSet(`to at in on for from with by near after before until during of into onto over
  under via through around about as per`);

export const DETERMINERS = wordSet('a an the any some all your our their my his her its these those both each every');

export const CONJUNCTIONS = wordSet('and or nor & /');

export const MONTH = anyOf(`jan(?:uary)?, feb(?:ruary)?, mar(?:ch)?, apr(?:il)?, may, june?, july?, aug(?:ust)?,
  sep(?:t|tember)?, oct(?:ober)?, nov(?:ember)?, dec(?:ember)?`);

/** The words that name things, in lower case. */
export function contentWords(tokens: Token[]): string[] {
  return tokens
    .filter((token) => isWord(token) && !isFunctionWord(token.word) && !VERBS.has(token.word))
    .map(({ word }) => word);
}
