// The days and nights that a request asks for.
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import { findAll, type Match, type Passage, textAfter, textBefore } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { WEEKDAY_LABEL, weekdaysOf } from './days.ts';
import { isAffirmed } from './denials.ts';

/** The nights that a request names, or else those between its days. */
export function nightsRequested(prompt: Passage): number {
  const [named] = findAll(prompt, NIGHT_COUNT);
  return named ? parseNumber(named.groups.count ?? '') : Math.max(1, (daysRequested(prompt).days ?? 1) - 1);
}

const DAY_COUNT = regex(
  'gi',
)`(?<count>${COUNT}|\ba couple of|\ba single|\ba(?= (?:full |whole )?day (?:in|out|trip|of|at|around)))
  [ -](?:(?:full|whole|consecutive|straight|school|work|working) )?(?<unit>days?|weekdays|workdays)\b(?![ -](?:pass|ticket|card|travelcard|ago))|
  \bday[ -](?:trip|out)\b`;
const WEEK_COUNT = regex('gi')`(?<count>${COUNT})[ -]weeks?\b(?! (?:ago|from))`;
const NIGHT_COUNT = regex('gi')`(?<count>${COUNT})[ -](?:week)?nights?\b`;
const MEAL_COUNT = regex(
  'gi',
)`(?<!for )(?<count>${COUNT}) (?:(?!people|adults|kids|of|for)[a-z-]{2,14},? ){0,3}(?:dinners|lunches|breakfasts|suppers|teas)\b`;
const NAMED_PERIODS: [RegExp, number][] = [
  [/\bfortnight/gi, 14],
  [/\b48[ -]hours? (?:in|trip|itinerary)/gi, 2],
  [/\b72[ -]hours? (?:in|trip|itinerary)/gi, 3],
  [
    /\b(?:work(?:ing)?|school)[ -]?week\b|\bweek(?:day|night)s\b|\bweek(?:day|night) (?=[\w -]{0,30}(?:dinners|lunches|meals|plan))/gi,
    5,
  ],
  [/\blong weekend\b/gi, 3],
  [
    /(?<!\b(?:last|this|next|per) )\bweek(?:ly|long)?\b(?! budget)|\b(?:for|plan) (?:this|next) week\b|\b(?:this|next) week's/gi,
    7,
  ],
  [/(?<!\blast )\bweekend\b/gi, 2],
];

/** Whether a request gives one count and nothing to add to it, unlike "3 days in Rome and 2 in Pisa". */
export function isExactPeriod(prompt: Passage): boolean {
  const counts = [DAY_COUNT, WEEK_COUNT].flatMap((pattern) => findAll(prompt, pattern));
  if (counts.length !== 1 || !counts[0].groups.unit) return false;
  // Three nights may touch four days.
  const days = parseNumber(counts[0].groups.count ?? '');
  if (findAll(prompt, NIGHT_COUNT).some(({ groups }) => parseNumber(groups.count ?? '') !== days - 1)) return false;
  return (
    !/(?:least|minimum(?: of)?|about|around|\w ?-|\d to|\bor) ?$/i.test(textBefore(prompt, counts[0], 14)) &&
    !regex('i')`\b(?:or (?:more|so|longer)|plus|then|each|and ${COUNT} (?:more|in|at))\b`.test(
      textAfter(prompt, counts[0]),
    )
  );
}

/** The days that a request asks for. `meals` is set instead of `days` by "five dinners", which need no day labels. */
export function daysRequested(passage: Passage): { days?: number; meals?: number } {
  const asked = (pattern: RegExp): Match[] =>
    findAll(passage, pattern).filter(
      (match) =>
        !/\b(?:(?:leav|arriv|start|go|fly)\w* in|within|last|keeps? for|every|been [\w -]{1,20} for|(?:was|were) (?:gonna|going to|meant to) \w+) $/i.test(
          textBefore(passage, match, 40),
        ),
    );
  const countOf = ({ groups: { count = 'a' } }: Match): number => (/couple/i.test(count) ? 2 : parseNumber(count) || 1);

  // "I train 5 days a week" gives way to any other count.
  const isHabit = (match: Match): number => Number(/^ (?:a|per|each) week\b/i.test(textAfter(passage, match, 12)));
  const counted = asked(DAY_COUNT)
    .sort((a, b) => isHabit(a) - isHabit(b))
    .map(countOf);
  const [weeks, nights, meals] = [WEEK_COUNT, NIGHT_COUNT, MEAL_COUNT].map((pattern) =>
    asked(pattern).map(countOf).at(0),
  );
  const named = new Set(
    findAll(passage, WEEKDAY_LABEL)
      .filter((label) => isAffirmed(passage, label))
      .flatMap(weekdaysOf),
  );
  const period = NAMED_PERIODS.find(([pattern]) => asked(pattern).length > 0)?.[1];

  const days = counted.find((count) => count > 1) ?? (weeks ? weeks * 7 : nights);
  if (days) return { days };
  if (counted.length > 0 && period !== 7) return { days: 1 };
  if (named.size > 1) return { days: named.size };
  if (meals) return { meals };
  return period ? { days: period } : {};
}
