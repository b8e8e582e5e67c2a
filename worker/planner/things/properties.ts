// What a phrase says of the things' words and flags: "Tom's", "blocked", "unread", "with no owner".

import { preferring } from '../../../core/best-by.ts';
import { fold, spellOut, stemOf } from '../../../core/text/words.ts';
import type { Choice } from '../../../core/types.ts';
import { likeness, shareSaid } from '../../reader/links.ts';
import type { Spelling } from '../../reader/passage.ts';
import type { Condition, Test } from './amounts.ts';
import { type Column, columnsOf, speakersIn, spellingOf, textsIn, thingsCalled, withoutAside } from './catalog.ts';
import { EQUALS, FILLER, NEGATING_PREFIX, NEGATOR, NO, SPEAKER, YES } from './lexicon.ts';
import { isNameOf, type Phrase, type PhraseWord } from './phrase.ts';

/** The texts of a column, or the state of a flag, that some words ask for. */
type Wish = { column: Column; wanted: (string | boolean)[]; isNegated: boolean };
/** The ways to read some words. */
export type Readings = Wish[];

/** Below this, two words only share some letters. */
const ALIKE = 0.5;
const NAME = /^\p{Lu}\S*(?: \p{Lu}\S*){1,2}$/u;

const wordsOfText = (text: string): Spelling[] => spellingOf(/\s/.test(text) ? text : spellOut(text));

function unprefixed({ word }: Spelling): Spelling | undefined {
  const rest = word.replace(NEGATING_PREFIX, '');
  return rest === word ? undefined : { word: rest, stem: stemOf(rest), weight: 1 };
}

/** The texts that hold the word, and most of the words around it. */
function textsWith(said: Spelling, around: Spelling[], column: Column): { texts: string[]; score: number } {
  let best = { texts: [] as string[], score: 0 };
  for (const text of column.kind === 'text' ? column.texts : []) {
    const own = wordsOfText(text);
    const alike = Math.max(0, ...own.map((word) => likeness(said, word)));
    if (alike < ALIKE) continue;
    const shared = own.filter((word) => word.weight === 1 && around.some((other) => likeness(other, word) >= ALIKE));
    const score = alike + shared.length + (shareSaid(own, around) > 0.75 ? 0.5 : 0);
    if (score > best.score) best = { texts: [text], score };
    else if (score === best.score) best.texts.push(text);
  }
  return best;
}

function readingsOf(phrase: Phrase, word: PhraseWord, columns: Column[], isNoun: boolean): Readings {
  const bare = unprefixed(word);
  const flags = columns.flatMap((column): Readings => {
    if (column.kind !== 'boolean') return [];
    const opposites = { ...column, words: column.words.flatMap((own) => unprefixed(own) ?? []) };
    if (isNameOf(word, column)) return [{ column, wanted: [true], isNegated: false }];
    const isOpposite = (bare && isNameOf(bare, column)) || isNameOf(word, opposites);
    return isOpposite ? [{ column, wanted: [true], isNegated: true }] : [];
  });
  if (flags.length > 0) return isNoun ? [] : flags;

  // "To do" is how people write `todo`.
  const before = phrase.beside(word, -1)?.word ?? '';
  const joined = { word: before + word.word, stem: stemOf(before + word.word), weight: 1 };
  for (const said of word.isContent ? [word, bare] : [before ? joined : undefined]) {
    if (!said) continue;
    const around = [said, ...phrase.words];
    const matches = columns.map((column) => ({ column, ...textsWith(said, around, column) }));
    const top = Math.max(0, ...matches.map(({ score }) => score));
    // The page's word for its things counts only as the whole of a value.
    if (top < (isNoun || said === joined ? 2.5 : ALIKE)) continue;
    const best = matches.filter(({ score }) => score === top);
    return preferring(best, ({ column }) => phrase.names(column)).flatMap(({ column, texts }) => {
      phrase.take(
        ...phrase.left.filter((other) => texts.every((text) => shareSaid([other], wordsOfText(text)) >= ALIKE)),
      );
      // Two people may share a first name, and only one is meant.
      const groups = texts.every((text) => NAME.test(text)) && texts.length < 6 ? texts.map((text) => [text]) : [texts];
      return groups.map((wanted) => ({ column, wanted, isNegated: said === bare }));
    });
  }
  return [];
}

/** A field may hold the id or the name of something in another of the page's lists, such as a person. */
function readingsThrough(phrase: Phrase, word: PhraseWord, columns: Column[], lists: Choice[][]): Readings {
  const isSpeaker = SPEAKER.test(word.lower);
  const holders = lists.flatMap((list) => (isSpeaker ? speakersIn(list) : thingsCalled(list, word)));
  const shareOf = ({ label }: Choice): number => shareSaid(phrase.words, spellingOf(label));
  const top = Math.max(...holders.map(shareOf));
  const meant = [...new Map(holders.filter((one) => shareOf(one) === top).map((one) => [one.label, one])).values()];
  const candidates = meant.length > 0 || !isSpeaker ? meant : [{ value: 'me', label: 'you' }];
  const found = columns.flatMap((column) =>
    candidates.flatMap(({ value, label, aliases = [] }) => {
      const names = [`${value}`, label, withoutAside(label), ...aliases].map(fold);
      const wanted = column.kind === 'text' ? column.texts.filter((text) => names.includes(fold(text))) : [];
      return wanted.length > 0 ? [{ column, wanted, isNegated: false }] : [];
    }),
  );
  if (found.length > 0)
    phrase.take(
      ...phrase.left.filter((other) => meant.some(({ label }) => shareSaid([other], spellingOf(label)) === 1)),
    );
  return preferring(found, ({ column }) => phrase.names(column));
}

/** The yes or no that ends "where paid is no". */
function takeAnswer(phrase: Phrase, flag: PhraseWord): boolean | undefined {
  const next = phrase.beside(flag, 1);
  const answer = next && EQUALS.test(next.lower) ? phrase.beside(flag, 2) : next;
  if (!answer || !(YES.test(answer.lower) || NO.test(answer.lower))) return undefined;
  // The "no" of "paid, no owner" belongs to what follows.
  if (answer === next && phrase.beside(answer, 1)?.isContent) return undefined;
  phrase.take(answer);
  return YES.test(answer.lower);
}

/** `otherLists` is asked for only if a word may name something in them. */
export async function wishesIn(
  phrase: Phrase,
  things: Choice[],
  isNoun: (word: PhraseWord) => boolean,
  otherLists: () => Promise<Choice[][]>,
): Promise<Readings[]> {
  const columns = columnsOf(things);
  const found: Readings[] = [];
  for (const word of columns.length > 0 ? phrase.words : []) {
    if (!phrase.isLeft(word) || NEGATOR.test(word.lower)) continue;
    if (/^(?:the|an?|ones?|of|'s)$/.test(word.lower)) continue;
    const isPlain = isNoun(word) || FILLER.test(word.lower);
    const isFieldName = columns.some((column) => isNameOf(unprefixed(word) ?? word, column) || isNameOf(word, column));
    const isValue = columns.some(
      (column) =>
        column.kind === 'text' &&
        column.texts.some((text) => text.length === word.word.length && fold(text) === word.word),
    );
    // An id such as `sam2` is no guide to whose it is, so the list that it belongs to comes first.
    const mayBeListed =
      SPEAKER.test(word.lower) ||
      (word.isContent && !isPlain && !isFieldName && (!isValue || phrase.beside(word, 1)?.lower === "'s"));
    const listed = mayBeListed ? readingsThrough(phrase, word, columns, await otherLists()) : [];
    const readings = listed.length > 0 ? listed : readingsOf(phrase, word, columns, isNoun(word));
    if (readings.length === 0) continue;
    const isDenied = readings[0].column.kind === 'boolean' && takeAnswer(phrase, word) === false;
    const isNegated = phrase.takeWithNegation(word) !== isDenied;
    found.push(readings.map((wish) => ({ ...wish, isNegated: wish.isNegated !== isNegated })));
  }
  return found;
}

function holds({ column: { name }, wanted, isNegated }: Wish): Test {
  const verdicts = new Map<unknown, boolean>();
  return ({ fields }) => {
    const value = fields?.[name];
    if (!verdicts.has(value))
      verdicts.set(
        value,
        typeof value === 'boolean' ? wanted.includes(value) : textsIn(value).some((text) => wanted.includes(text)),
      );
    return verdicts.get(value) !== isNegated;
  };
}

/** Two values of one field mean either, as in "Tom's and Priya's". */
export function conditionsOf(found: Readings[]): Condition[] {
  const merged: Readings[] = [];
  for (const readings of found) {
    const [{ column, wanted, isNegated }] = readings;
    const same = merged.find(([first, second]) => !second && first.column === column && first.isNegated === isNegated);
    if (same && readings.length === 1) same[0] = { column, isNegated, wanted: [...same[0].wanted, ...wanted] };
    else merged.push([...readings]);
  }
  return merged.map((readings) => readings.map(holds));
}

/** "Unassigned" and "with no due date" ask whether a field is empty. Otherwise its name only says which is meant. */
export function presenceConditions(phrase: Phrase, things: Choice[], isAlone: boolean): Condition[] {
  return phrase.words.flatMap((word) => {
    const bare = unprefixed(word);
    const named = columnsOf(things).find((column) => isNameOf(word, column));
    const column = named ?? (bare && columnsOf(things).find((one) => isNameOf(bare, one)));
    if (!column || !phrase.isLeft(word)) return [];
    const isEmpty = phrase.takeWithNegation(word) || !named;
    return isEmpty || isAlone ? [[({ fields }: Choice) => Boolean(fields?.[column.name]) !== isEmpty]] : [];
  });
}

/** "All the invoice ones" means those with the word in their names. */
export function nameCondition(phrase: Phrase, word: PhraseWord, things: Choice[]): Condition | undefined {
  const holders = new Set(thingsCalled(things, word));
  if (holders.size === 0) return undefined;
  const isNegated = phrase.takeWithNegation(word);
  return [(thing) => holders.has(thing) !== isNegated];
}
