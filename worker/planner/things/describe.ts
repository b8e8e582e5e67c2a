import { ownEntry } from '../../../core/json.ts';
import { fold, spellOut } from '../../../core/text/words.ts';
import type { Choice } from '../../../core/types.ts';
import type { Reference } from '../../reader/types.ts';
import type { Session } from '../scene.ts';
import type { Slot } from '../slots.ts';
import {
  type Condition,
  clockConditions,
  dateConditions,
  numberConditions,
  type Ranking,
  rankings,
} from './amounts.ts';
import { columnsOf, visibleOf } from './catalog.ts';
import { drawnRankings, pairConditions } from './drawn.ts';
import { ABOVE, BELOW, FILLER, FROM_END, FROM_START, MEASURES, NEGATOR, SEVERAL, THE_OTHERS } from './lexicon.ts';
import { wishesByMeaning } from './meaning.ts';
import type { Phrase, PhraseWord } from './phrase.ts';
import { type Placing, placingIn } from './positions.ts';
import { conditionsOf, nameCondition, presenceConditions, wishesIn } from './properties.ts';

interface Described {
  things: Choice[];
  /** Every word was understood, and in one way only. Otherwise `things` are options for a question. */
  isSure: boolean;
  /** The words single some things out. */
  isNarrowed: boolean;
  /** The words mean more than one, so several matches are no reason to ask. */
  isPlural: boolean;
}

export interface Setting {
  session: Session;
  slot: Slot;
  /** All that the page listed for the slot. */
  listed: Choice[];
  /** How the reader took the words. Without it, they were meant as a name, and only letters count. */
  reference?: Reference;
  /** What the conversation is about, for "the next one" and "the others". */
  focus?: Choice[];
}

const MOST_OTHER_LISTS = 6;

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<=(?:x|ch|sh|ss))es$|(?<![sui])s$/, '');
const looksPlural = ({ word, isContent }: PhraseWord): boolean => isContent && singular(word) !== word;

/** Whether a word is what the page calls such things, going by the slot's name and how its tools speak. */
function nounTest({ session, slot }: Setting): (word: PhraseWord) => boolean {
  const owners = session.tools.filter(({ choices }) => ownEntry(choices, slot.path[0]));
  const text = fold(
    [slot.description, ...owners.map(({ name, description }) => `${spellOut(name)}. ${description}`)].join('. '),
  );
  const spoken = text.matchAll(
    /\b(?:an?|one|each) (\p{L}+)(?=[.,']| (?:to|as|from|by|in|on|for|with|of|or|and)\b)|\b(\p{L}+[^sui\P{L}]s)\b/gu,
  );
  const nouns = new Set([...slot.name.split(' '), ...Array.from(spoken, ([, one, many]) => one ?? many)].map(singular));
  return ({ word, lower }) => nouns.has(singular(word)) || nouns.has(singular(lower));
}

function otherListsOf({ session, slot, listed }: Setting): () => Promise<Choice[][]> {
  const sources = new Map(session.tools.flatMap(({ choices = {} }) => Object.entries(choices)).reverse());
  const others = [...sources].filter(([name]) => singular(name) !== singular(slot.path[0])).slice(-MOST_OTHER_LISTS);
  let lists: Promise<Choice[][]> | undefined;
  return () => {
    lists ??= Promise.all(others.map(([, list]) => list(''))).then((all) => all.filter((list) => list !== listed));
    return lists;
  };
}

/** The words that were not understood and may matter. A noun for the things does not, nor a verb that links to a value. */
function unknownIn(
  phrase: Phrase,
  { reference, listed }: Setting,
  isNoun: (word: PhraseWord) => boolean,
): PhraseWord[] {
  const left = phrase.left.filter((word) => word.isContent && !FILLER.test(word.lower) && !isNoun(word));
  const hasTaken = phrase.left.length < phrase.words.length;
  const isLink = (word: PhraseWord): boolean => {
    const next = phrase.beside(word, 1);
    return (
      hasTaken &&
      /(?:ed|ing)$/.test(word.lower) &&
      next !== undefined &&
      (/^(?:to|by|as|in|on|from|for|with)$/.test(next.lower) ||
        // "Scored under 60 in maths" and "published before 2013" say what is compared.
        ((ABOVE.test(next.lower) || BELOW.test(next.lower)) &&
          !phrase.isLeft(next) &&
          (MEASURES.age.test(word.lower) ||
            columnsOf(listed).some((column) => column.kind === 'number' && phrase.names(column)))) ||
        (/^(?:mark|flagg|labell?|tagg)ed$/.test(word.lower) && !phrase.isLeft(next)))
    );
  };
  const isHead = (word: PhraseWord): boolean => {
    const next = phrase.beside(word, 1);
    if (!reference || phrase.words.some(isNoun) || next?.lower === "'s" || /^ones?$/.test(next?.lower ?? ''))
      return false;
    if (looksPlural(word)) return reference !== 'matching' || hasTaken;
    return reference !== 'matching' && reference !== 'all' && (!next?.isContent || !phrase.isLeft(next));
  };
  const head = left.findLast(isHead);
  return left.filter((word) => word !== head && !isLink(word));
}

/** The things that meet every condition, and whether all readings agree on them. */
function satisfying(pool: Choice[], conditions: Condition[]): { things: Choice[]; isSure: boolean } {
  const things = conditions.reduce(
    (left, readings) =>
      left.filter(readings.length === 1 ? readings[0] : (thing) => readings.some((test) => test(thing))),
    pool,
  );
  const isSure = conditions.every(
    (readings) => readings.length === 1 || things.every((thing) => readings.every((test) => test(thing))),
  );
  return { things, isSure };
}

/** All that score highest, or those at some places in the ranking. */
function winnersOf(things: Choice[], scoreOf: Ranking, placing?: Placing): Choice[] {
  const scored = things.map((thing) => ({ thing, score: scoreOf(thing) })).filter(({ score }) => !Number.isNaN(score));
  if (placing) return placing(scored.sort((a, b) => b.score - a.score).map(({ thing }) => thing));
  const top = scored.reduce((best, { score }) => Math.max(best, score), -Infinity);
  return scored.filter(({ score }) => score === top).map(({ thing }) => thing);
}

/** `pool` is what the words choose among. By default that is the visible things, or else, if none fits, all. */
export async function describe(phrase: Phrase, setting: Setting, pool?: Choice[]): Promise<Described> {
  const { session, listed, reference, focus = [] } = setting;
  const isNoun = nounTest(setting);
  // "The small circles" are no one extreme.
  const isOne = !phrase.has(SEVERAL) && !phrase.words.some(looksPlural);
  const ranks = [...(isOne ? drawnRankings(phrase, listed) : []), ...rankings(phrase, listed)];
  const conditions = pairConditions(phrase, listed);
  // "The 2nd" is no date here.
  if (reference !== 'position') conditions.push(...dateConditions(phrase, listed));
  conditions.push(...numberConditions(phrase, listed, reference === 'position'));
  const hasOrdinal = phrase.values.numbers.some((number) => number.isOrdinal && phrase.isLeft(number));
  const isPlaced = hasOrdinal || phrase.left.some(({ lower }) => FROM_START.test(lower) || FROM_END.test(lower));
  const counts = reference === 'position' || ranks.length > 0 || (reference !== undefined && isPlaced);
  const placing = counts ? placingIn(phrase, ranks.length > 0) : undefined;
  const wishes = await wishesIn(phrase, listed, isNoun, otherListsOf(setting));
  conditions.push(...clockConditions(phrase, listed));
  conditions.push(...presenceConditions(phrase, listed, wishes.length + conditions.length + ranks.length === 0));
  if (focus.length > 0 && phrase.takeWord(THE_OTHERS)) conditions.push([(thing) => !focus.includes(thing)]);
  const names = unknownIn(phrase, { ...setting, reference: counts || pool ? reference : undefined }, isNoun);
  for (const word of names) {
    const condition = !NEGATOR.test(word.lower) && nameCondition(phrase, word, listed);
    if (condition) conditions.push(condition);
  }
  // "Both" and "all three" say how many there must be.
  const number =
    reference && phrase.values.numbers.find((one) => one.value > 1 && !one.isOrdinal && phrase.isLeft(one));
  if (number) phrase.take(number);
  const count = number?.value ?? (phrase.has(/^both$/) && !phrase.has(/^and$/) ? 2 : undefined);
  if (reference) wishes.push(...(await wishesByMeaning(session, phrase, unknownIn(phrase, setting, isNoun), listed)));
  conditions.push(...conditionsOf(wishes));

  let { things, isSure } = satisfying(pool ?? visibleOf(listed), conditions);
  if (things.length === 0 && !pool && conditions.length > 0 && reference !== 'position')
    ({ things, isSure } = satisfying(listed, conditions));
  isSure &&= unknownIn(phrase, setting, isNoun).length === 0;
  let isPlural =
    phrase.has(SEVERAL) ||
    phrase.words.some((word) => looksPlural(word) && (isNoun(word) || word === phrase.words.at(-1)));
  if (ranks.length > 0) {
    const winners = ranks.map((scoreOf) => winnersOf(things, scoreOf, placing));
    things = [...new Set(winners.flat())];
    isSure &&= winners.every(({ length }) => length === things.length);
  } else if (placing) things = placing(things, focus.length === 1 ? focus[0] : undefined);
  isPlural ||= placing !== undefined || count !== undefined;
  isSure &&= things.length === (count ?? things.length);
  return { things, isSure, isPlural, isNarrowed: conditions.length + ranks.length > 0 || placing !== undefined };
}
