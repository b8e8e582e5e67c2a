// Tells what a price in a plan is for. What is neither food, travel, lodging nor shopping is a paid visit.
import { isFunctionWord } from '../../core/text/function-words.ts';
import { type Passage, readPassage } from '../../core/text/passage.ts';
import { anyOf, escapeRegex, list, regex } from '../../core/text/patterns.ts';
import { compileTerms, findPhrases, type Phrases } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';
import { FOODS } from '../meal/food.ts';
import { LODGING } from '../plans/extras.ts';
import type { Entry } from '../plans/ledger.ts';
import { TICKETS } from '../plans/limits.ts';
import { PRICES_ROW } from '../plans/spending.ts';

const NOT_A_VISIT = regex(
  'gi',
)`\b${anyOf(`lunch(?:es)?, dinners?, breakfasts?, brunch, supper, meals?, foods?, snacks?, coffees?,
  tea, drinks?, picnic, dining, dine, eats?, eating, tapas, restaurants?, cafes?, bistro, trattoria, taverna, izakaya, pubs?, bakery,
  desserts?, groceries, bars?, cocktails?, aperitivo, deep.dish, sushi, tacos, curry, paella, bbq, barbecue, buffet,
  ${LODGING}, nights?, check(?:ing)?.in(?:to)?, sleep, bikes?, rental, bus(?:es)?, trains?, trams?, metro, subway, tube, rail,
  trolley, ferry, ferries, coach, shuttle, [US]-?Bahn, [ML]RT, MTR, BTS, skytrain, luas, muni, bart, cta, ttc, rer, vaporett[oi],
  oyster, navigo, suica, opal, myki, \\w*cards?, pass(?:es)?, day (?:pass|ticket)\\w*, (?:off.peak|day|open) returns?, round.trip,
  transit, transport\\w*, transfers?, getting around, fares?, travel\\w*, taxis?, cabs?, uber, grab(?=\\W*$), flights?, insurance, souvenirs?, shopping,
  gifts?, tips?, misc\\w*, extras, other, contingency, incidentals, emergenc\\w+, reserve, money, e?sim, visa, tax(?:es)?, lockers?`)}\b`;
const VENUE = regex(
  'gi',
)`\b${anyOf(`museums?, gallery, zoo, aquarium, sanctuary, palace, castle, tower, cathedral, park, gardens, observatory,
  deck, show, concert, performance, gig, recital, cabaret, theat(?:re|er), opera, ballet, musical, seats, match, game, ceremony, class,
  lesson, workshop, tasting, cruise, sail, boat (?:trip|ride), safari, excursion, experience, spa, baths, hammam, onsen, massage,
  (?:kayak|snorkell?|raft|surf|div|climb|watch)ing, cable car`)}\b`;
const DAY_AT_VENUE = regex('i')`${VENUE.source}\W{1,3}(?:(?:one|1|full|all).)?day (?:pass|ticket)\W*$`;
/** Rides that are taken for their own sake. */
const JOYRIDE =
  /\b(?:balloon|helicopter|scenic|sightseeing|seaplane|gondola|camel|zip-?line|paraglid\w+|night (?=safari|cruise|tour))\b/i;
/** No fare within a city is as dear as a ticket, so the price after such a ride is for where it goes. */
const NAMED_SIGHT = regex(
  'u',
)`(?<=\b(?:[Vv]isit|[Ss]ee|(?:[Mm]orning|[Aa]fternoon) at|(?:[Tt]ram|[Mm]etro|[Ss]ubway|[Tt]ube) to) (?:the )?)
  \p{Lu}[\p{L}' ]{1,40}\W*$`;
const NAMES_NOTHING = regex(
  'i',
)`^(?:day|\w+day|morning|afternoon|evening|total|budget|allow|expect|spend|cost|estimated?|
  about|around|approx\w*|roughly|plan|add|plus|figure)$`;
const DAY_PLAN = /\b(?:morning|afternoon|lunch|plan|itinerary|highlights|activities)\b/i;
const WHOLE_DAY = /\b(?:daily|day|total|spend|subtotal)\b/i;

let foods: Phrases<string> | undefined;

/** Where a text names a food. One that begins a name, as in "Guinness Storehouse", is none. */
export function foodsIn(passage: Passage): Span[] {
  foods ??= compileTerms(
    Object.values(FOODS).flatMap(({ names, members, dishes }) => list([names, members, dishes].join())),
  );
  return findPhrases(passage, foods).filter(({ end }) => !/^ \p{Lu}/u.test(passage.text.slice(end, end + 2)));
}

function lastIndex(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].at(-1)?.index ?? -1;
}

/** Where a text last names something that is no visit, or -1. */
export function lastOther(text: string): number {
  return Math.max(lastIndex(text, NOT_A_VISIT), foodsIn(readPassage(text)).at(-1)?.start ?? -1);
}

/** The words for what a price buys: those that follow it, its column, and those that lead up to it. */
export function labelsOf({ before, after, column, sentence, isWholeDay }: Entry): [string, string, string] {
  const next =
    /^\)? (?:(?:each|per person) )?(?:for |on )?(?:(?!and|then|plus|with|before|after|at|to|in)[\w'-]+ ?){1,4}/;
  // An arrow starts afresh, and the end of a bracket is the previous price's.
  const own = before.replace(/^(?:.*(?:→|->)|[^(]*\))(?=.*\p{L}{3})/u, '');
  // A day's row holds many things, so a price in it goes by its own cell.
  const cell = isWholeDay ? /[^|]*\p{L}{3}[^|]*$/u.exec(own)?.[0] : undefined;
  return [next.exec(after)?.[0] ?? '', column, sentence.columns ? (cell ?? sentence.text) : own];
}

export function patternOf(items: string[]): RegExp {
  return regex('gi')`\b(?:${items.map(escapeRegex).join('|')})(?:e?s)?\b`;
}

const TICKET = patternOf([...TICKETS, 'entries', 'activities']);

function pricesWholeDay({ column, sentence, isWholeDay }: Entry): boolean {
  const isWhole = WHOLE_DAY.test(column) || sentence.columns?.some((header) => DAY_PLAN.test(header));
  return Boolean(isWhole) && PRICES_ROW.test(column) && isWholeDay;
}

/** Whether a price is for a visit, going by the nearest word that says what it is for. */
function readsAsVisit(entry: Entry): boolean {
  const labels = labelsOf(entry);
  const before = labels[2];
  const isFare = entry.per?.includes('way') || /^ (?:return|round.trip|one.way)/i.test(entry.after);
  if (isFare || entry.per?.includes('night') || pricesWholeDay(entry)) return false;
  if (JOYRIDE.test(before.split(/[,;]|\bthen\b/).at(-1) ?? '')) return true;

  for (const words of labels) {
    if (DAY_AT_VENUE.test(words)) return true;
    const [ticket, other] = [lastIndex(words, TICKET), lastOther(words)];
    // "Train ticket" and "lunch near the museum" are not visits, but "bus to the zoo, entry" and "food tour" are.
    if (ticket > other) return other < 0 || !/^\w+(?: [\w-]+)? tickets?\b/i.test(words.slice(other));
    if (other < 0) continue;
    const venue = Math.max(lastIndex(words, VENUE), words.search(NAMED_SIGHT));
    // Neither a "cruise with wine" nor a "wine museum" is a drink.
    if (venue < other) return venue >= 0 && / (?:with|includ\w+) (?:\w+ ){0,2}$/.test(words.slice(venue, other));
    return /\b(?:to|then|visit|see|and)\b|[,;]|^(?:\w+ ){1,2}$/i.test(words.slice(other, venue));
  }
  const names = before.match(/(?<!\p{L})\p{L}*\p{Lu}\p{L}*/gu) ?? [];
  const isName = (word: string): boolean => !NAMES_NOTHING.test(word) && !isFunctionWord(word.toLowerCase());
  return lastIndex(before, VENUE) >= 0 || names.some(isName);
}

const MEAL_HEADING =
  /^(?![-•+\d])[^\p{L}]*(?:[ap]m\W+)?(?:breakfast|brunch|lunch|dinner)(?: break| stop)?(?:[^\p{L}\p{Sc}]|[ap]m)*$/iu;

const BOARD = regex(
  'iu',
)`^[^\p{L}]*(?:(?:breakfast|lunch|dinner|meal)(?:e?s)?(?:$| (?:at|in|on|near|by)\b|[^\p{L}]+$)|food\W*$|${LODGING}\b)`;

/** Whether the answer says outright that a price is for a meal, a bed or a whole day, which leaves no room for a guess. */
export function isPlainlyNoVisit({ tokens }: Passage, entry: Entry): boolean {
  const { sentence, before, after, start, column } = entry;
  if (pricesWholeDay(entry) || BOARD.test(column)) return true;
  const own = (sentence.columns ? before.replace(/[ |]+$/, '') : before).split(/[|→;]|\),?/).at(-1) ?? '';
  // In "dinner on Park Street", the rest only says where.
  const words =
    own.replace(
      /(?<=^\W*(?:breakfast|lunch|dinner)) (?:on|near|by|at(?!.*\b(?:show|cruise|tour|and|before|after)\b)) [^,;(]*/i,
      '',
    ) + after.split(/[,;→|]/)[0];
  if ([TICKET, VENUE, NAMED_SIGHT, /\bthen\b/i].some((pattern) => words.search(pattern) >= 0)) return false;
  const heading = tokens[sentence.first - 1]?.sentence.text ?? '';
  const isUnderMeal = MEAL_HEADING.test(heading) && start - before.length === sentence.start;
  return isUnderMeal || (BOARD.test(own) && !/,|\b(?:and|before|after)\b/i.test(own));
}

const verdicts = new WeakMap<Entry, boolean>();

export function isVisit(entry: Entry): boolean {
  if (!verdicts.has(entry)) verdicts.set(entry, readsAsVisit(entry));
  return verdicts.get(entry) === true;
}
