// The days that an answer plans.
import { MONTH } from '../../core/text/grammar.ts';
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import {
  cellsOf,
  findAll,
  type Match,
  memoize,
  type Passage,
  readPassage,
  type Sentence,
  sentenceAt,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { isAffirmed } from './denials.ts';

const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const WEEKDAY = '(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\\b';
const THROUGH = '(?: ?[-—] ?| (?:to|through|thru|until|till) )';
const NOT_A_QUANTITY = '(?![.,:]?\\d| ?(?:[ap]m|\\p{Sc}|%|x |× ))';
export const MAX_DAYS = 100;

export const WEEKDAY_LABEL = regex(
  'gi',
)`\b(?<from>${WEEKDAY})(?:\.?${THROUGH}(?<to>${WEEKDAY}))?|\b(?<part>weekdays|weekend)(?= ?[:|])`;
const NUMBERED_LABEL = regex('giu')`
  \b(?:days |(?:day|night|dinner|lunch) ?#?(?=${COUNT}(?:-| ?[&/] ?| and | to | through )${COUNT}))
  (?<many>${COUNT}(?:(?:${THROUGH}|,? and |, ?| ?[&/] ?)(?:day )?${COUNT}\b${NOT_A_QUANTITY}){0,12})|
  \b(?:day[ _-]?#?|night |(?:dinner|lunch) (?=(?:one|two|three|four|five|six|seven)(?::| is))|d(?=\d\b))(?<one>${COUNT}|\d{1,3})\b(?:${THROUGH}day (?<to>${COUNT}))?|
  \b(?<ordinal>${ORDINALS.join('|')}|\d{1,2}(?:st|nd|rd|th))(?: (?:day|night)\b|(?<=\b(?:on|for) the \w+)[,:]|(?<=\byour \w+)(?= \w+ing\b)|(?<=\bon the \w+)(?= (?:have|eat|make|cook|go|take|visit|see|head)\b)|(?<=\bfirst day\b[^.\n]{0,200} the \w+)(?= (?:\w+ing|on|at|in)\b))|
  \b(?<near>today|tonight|tomorrow)\b(?=[,:]| ?\|)`;
const STRETCH_LABEL = regex(
  'gim',
)`^\W{0,4}(?:(?:for )?the )?(?:first|next|last|final|remaining) (?<count>${COUNT}) (?:days|nights)\b`;
export const ONE_DAY = regex('i')`^(?:day ${COUNT}|${WEEKDAY})(?!${THROUGH}(?:\d|${WEEKDAY}))`;
const DATE_LABEL = regex('gim')`^\W{0,4}(?:\d{1,2}(?:st|nd|rd|th)? ${MONTH}\b|${MONTH}\.? \d{1,2}\b|\d{4}-\d\d-\d\d)`;

function between(from: number, to: number): number[] {
  return Array.from({ length: Math.min(Math.max(to - from, 0), MAX_DAYS) + 1 }, (_, step) => from + step);
}

export function weekdaysOf({ groups: { from, to, part } }: Match): number[] {
  if (part) return /weekend/i.test(part) ? [5, 6] : between(0, 4);
  // "Sat" and "sun" are ordinary words too.
  if (!from || /^(?:sat|sun|wed|mon)$/.test(from)) return [];
  const [first, last] = [from, to ?? from].map((name) => WEEKDAYS.indexOf(name.slice(0, 3).toLowerCase()));
  return between(first, last < first ? last + 7 : last).map((day) => day % 7);
}

const NUMBER_OR_RANGE = regex('gi')`(${COUNT})(?:${THROUGH}(?:day )?(${COUNT}))?`;

function numbersIn(text: string): number[] {
  return [...text.matchAll(NUMBER_OR_RANGE)].flatMap(([, from, to]) =>
    between(parseNumber(from), parseNumber(to ?? from)),
  );
}

function numbersOf({ groups: { many, one, to, near, ordinal = '' } }: Match): number[] {
  if (many) return numbersIn(many);
  if (near) return [/tomorrow/i.test(near) ? 2 : 1];
  if (one) return between(parseNumber(one), parseNumber(to ?? one));
  return [Number.parseInt(ordinal, 10) || ORDINALS.indexOf(ordinal.toLowerCase()) + 1];
}

const PUT_OFF = /^:? (?:can|could|will|to) (?:be (?:planned|added|decided)|follow|come)\b/i;
const OFFER =
  /\b(?:let me know|tell me|(?:would|do) you (?:like|want)|if you(?:'d| would)? (?:like|want|need)|want me to|(?:shall|should) I|I (?:can|could)|happy to)\b/i;

/** A label counts when it heads a plan: not in "total for days 1-7", "closed on Monday", "Day 3: TBD" or an offer. */
function headsPlan(passage: Passage, label: Match): boolean {
  const [before, after] = [textBefore(passage, label, 30), textAfter(passage, label, 30)];
  if (OFFER.test(textBefore(passage, label, 120)) || PUT_OFF.test(after)) return false;
  if (/\bif (?:\S+ ){1,4}an? $/i.test(before)) return false;
  if (/\b(?:for|about) $/i.test(before) && OFFER.test(after)) return false;
  if (/\b(?:total|budget|closed|plan|menu)(?: for| on)? \(?$/i.test(before)) return false;
  const isName = /^Sun [A-Z][a-z]+ [A-Z]/.test(label.text + after) && before !== '';
  if (isName || /^Sun[- ]dried/.test(label.text + after) || /^ (?:meal )?(?:plan|menu)\b(?!:)/i.test(after))
    return false;
  if (/^\W*$/.test(after)) {
    const following = passage.text.slice(label.end + after.length, label.end + after.length + 20);
    if (/^\W*$/.test(before) && /^\W*(?:$|day \d|total)/i.test(following)) return false;
  }
  return isAffirmed(passage, label);
}

const LEADING_COUNTS = regex('iu')`^(?:${COUNT}|[ ,&-]| and ){1,30}(?=$|(?<=[,-] )\p{Lu}|[(:])`;

function tableDays(passage: Passage): number[] {
  return passage.sentences.flatMap(({ text, columns }) => {
    const cell = cellsOf(text)[columns?.findIndex((header) => /^(?:days?|nights?)(?: ?#)?$/i.test(header)) ?? -1] ?? '';
    return numbersIn(LEADING_COUNTS.exec(cell)?.[0] ?? '');
  });
}

/** Whether a row of a table is about one day. */
export function isDayRow({ text, columns = [] }: Sentence): boolean {
  const cell = cellsOf(text)[0].trim();
  return /^(?:day|date|night)\b/i.test(columns[0] ?? '') ? !/-|total/i.test(cell) : ONE_DAY.test(cell);
}

export const dayLabels = memoize((passage): Match[] => [
  ...findAll(passage, NUMBERED_LABEL),
  ...findAll(passage, WEEKDAY_LABEL).filter((label) => weekdaysOf(label).length > 0),
]);

/** How many days a line is for, if it opens by naming several: "Mon–Wed", "Days 1 and 2". */
export function daysHeading(line: string): number | undefined {
  const heading = readPassage(/^[^:|]{0,60}(?=:)/.exec(line)?.[0] ?? '');
  const days = new Set([
    ...findAll(heading, NUMBERED_LABEL).flatMap(numbersOf),
    ...findAll(heading, WEEKDAY_LABEL).flatMap(weekdaysOf),
  ]);
  const isOneDay = dayLabels(heading).length === 2 && findAll(heading, NUMBERED_LABEL).length === 1;
  return days.size > 1 && !isOneDay ? days.size : undefined;
}

/** How many distinct days an answer plans. One day may be named in several ways, so the ways are not added up. */
export function daysCovered(passage: Passage): number {
  const weeks = new Map(
    findAll(passage, /\bweek (?:\d|one|two|three|four)\b/gi).map((week) => [sentenceAt(passage, week.start), week]),
  );
  let week = '';
  const weekOf = new Map(
    passage.sentences.map((sentence) => {
      week = weeks.get(sentence)?.text.toLowerCase() ?? week;
      return [sentence, week];
    }),
  );
  const count = (pattern: RegExp, daysOf: (label: Match) => (number | string)[], more: number[] = []): number => {
    const days = new Set(more.map(String));
    for (const label of findAll(passage, pattern).filter((match) => headsPlan(passage, match))) {
      if (days.size >= MAX_DAYS) break;
      const prefix = weekOf.get(sentenceAt(passage, label.start));
      for (const day of daysOf(label)) days.add(`${prefix}${day}`);
    }
    return days.size;
  };
  return Math.max(
    count(NUMBERED_LABEL, numbersOf, tableDays(passage)),
    count(WEEKDAY_LABEL, weekdaysOf),
    findAll(passage, STRETCH_LABEL).reduce((days, { groups }) => days + parseNumber(groups.count ?? ''), 0),
    count(DATE_LABEL, ({ text }) => [text.replace(/^\W+/, '').toLowerCase()]),
  );
}

const TIME = '(?:full )?(?:day|night|evening|morning|dinner)';
const TOLD_LABEL = regex('giu')`${NUMBERED_LABEL.source}|\b(?<weekday>${WEEKDAY})|\b(?:today|tonight|tomorrow)\b|
  \b(?:the|your|a(?= third| fourth| fifth)) (?<nth>${ORDINALS.join('|')}|last|final|other|next(?! \w))
  (?: ${TIME}\b|(?= ?[,.;:]| (?:\w+ing|at|in|on|is|for|to|you|can|and)\b))|\b(?<=spend )one day\b|\banother(?= (?:at|in|on|\w+ing)\b)|
  (?<step>\b(?:next|following|another) ${TIME}\b|\b(?:day|night|evening) after(?: tomorrow)?\b|(?<=^|[\n.] ?)(?:finally|lastly),(?![^.]{0,200}(?:day|night|check|remember|total|cost|tip|note)))|
  \b(?:first|next|last|final|other|remaining) (?<several>${COUNT})(?: ${TIME}s\b|(?=[,.]))|\b(?:arrival|departure|last|final|middle) day\b`;
const LAID_OUT = regex('imu')`^[^\p{L}\n]{0,6}(?:(?:day|night) ${COUNT}|${WEEKDAY})(?: ?[:|(—-]|$)`;
const SAME_AGAIN = regex(
  'i',
)`\bon (?:both|all ${COUNT}) ${TIME}s, (?:have|eat)\b|\b(?:repeat\w*|same|alternat(?:e|ing)|rotat\w+)\b[^.\n]{0,60}
  \b(?:(?:each|every) ${TIME}|(?:both|all ${COUNT}|other|remaining) ${TIME}s|rest of the week)\b`;

/** How far a story gets: a number says which day it has reached, and any other new name for a day moves it on by one. */
export function daysTold(passage: Passage, wanted: number): number {
  if (LAID_OUT.test(passage.text) || passage.sentences.some(({ columns }) => columns)) return 0;
  if (SAME_AGAIN.test(passage.text)) return wanted;
  const seen = new Set<string>();
  let [day, end] = [0, -Infinity];
  for (const label of findAll(passage, TOLD_LABEL).filter((match) => headsPlan(passage, match))) {
    const { many, one, ordinal, nth = '', weekday, step, several } = label.groups;
    if (weekday && weekdaysOf({ ...label, groups: { from: weekday } }).length === 0) continue;
    const number = many || one || ordinal ? Math.max(...numbersOf(label)) : ORDINALS.indexOf(nth.toLowerCase()) + 1;
    const name = /last|final/i.test(label.text) ? 'last' : label.text.toLowerCase();
    // Neither "day two, your last day" nor "leftovers for the next day" plans another.
    const isAlias =
      label.start - end < 9 &&
      (weekday ? /^ \($/ : /^(?:,| \(| is| and) ?$/).test(passage.text.slice(end, label.start));
    const isAhead =
      /\w (?:for|until) (?:the )?$/.test(textBefore(passage, label, 14)) && /next|following|tomorrow/i.test(name);
    if (number > 0) day = Math.max(day, number <= wanted ? number : 0);
    else if (several) day += parseNumber(several);
    else if (!isAlias && !isAhead && (step || !seen.has(name))) day = Math.max(day + 1, step ? 2 : 1);
    seen.add(name);
    end = label.end;
  }
  return day;
}

/** Where the remarks after the last day and the total begin. They belong to no day. */
export const closingOf = memoize((passage): number => {
  const total = passage.sentences.findLast(({ text }) => /^\W*(?:\w+ ){0,2}total\b.*\d/i.test(text));
  return total && !dayLabels(passage).some(({ start }) => start > total.end) ? total.end : Infinity;
});

const ASIDE = /\b(?:prep\w*|shop\w*|batch|bonus|optional|extra|leftovers?|depart\w*|arriv\w*|check[ -]?out)\b/i;

/** How many days head a line or a row of their own, less any for shopping, arriving or a bonus. */
export function daysHeaded({ sentences }: Passage): number {
  const heads = sentences.flatMap(({ text, startsLine }) => {
    const head = startsLine && !ASIDE.test(text) && ONE_DAY.exec(text.replace(/^[^\p{L}]+/u, ''))?.[0].toLowerCase();
    return head && !/^day (?:0|zero)/.test(head) ? head : [];
  });
  const numbered = new Set(heads.filter((head) => head.startsWith('day')).flatMap(numbersIn));
  return numbered.size || new Set(heads.map((head) => head.slice(0, 3))).size;
}

const ITEM_NUMBER = /^(?:#+ |\| ?|- )?(?:(?:meal|dinner|lunch|recipe|option) #?(\d{1,2})\b|(\d{1,2})(?:[.)] | ?\|))/i;
const PART_OF_DAY =
  /^[^\p{L}]*(?:(?:breakfast(?! (?:burrito|wrap|taco|bowl|hash|muffin|sandwich))|lunch|dinner|snacks?)(?! #?\d)|morning|afternoon|evening|\d+(?::\d\d| ?[ap]m))\b/iu;

/** The length of each run of items numbered from 1, unless they are the parts of one day. */
export function numberedRuns({ sentences }: Passage): number[] {
  const runs: number[] = [];
  for (const { text, startsLine } of sentences) {
    const [, named, bare = named] = (startsLine && !PART_OF_DAY.test(text) && ITEM_NUMBER.exec(text)) || [];
    // A recipe's steps count from 1 again, and then the recipes go on.
    const run = runs.findLastIndex((length) => length + 1 === Number(bare));
    if (bare === '1') runs.push(1);
    else if (run >= 0) runs[run]++;
  }
  return runs;
}
