import type { Checker } from '../../core/gate/checks/types.ts';
import { listsIn } from '../../core/text/lists.ts';
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import type { Passage } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { daysCovered, daysHeaded, daysTold, MAX_DAYS, numberedRuns } from './days.ts';
import { daysRequested, isExactPeriod } from './period.ts';

const MEALS = /\b(?:breakfast|lunche|dinner|supper)s\b/gi;
const SERVED_AGAIN = /\b(?:repeat|twice|leftovers?|batch|(?:two|three|\d) (?:nights|days|dinners|lunches))|[x×] ?\d/i;

/** The days that a list stands for when it names none. */
function daysListed(answer: Passage, prompt: Passage, wanted: number): number {
  const runs = numberedRuns(answer);
  // Items may be anything, unless there is one for each day or the request is for one meal a day.
  if (new Set(prompt.text.toLowerCase().match(MEALS)).size !== 1) return runs.includes(wanted) ? wanted : 0;
  if (runs.length > 0) return runs[0] < wanted && SERVED_AGAIN.test(answer.text) ? 0 : runs[0];
  const dishes = listsIn(answer).find(({ lead }) => !/grocer|shopping|ingredient/i.test(lead?.text ?? ''));
  const count = dishes?.items.filter(({ text }) => !/\btotal\b/i.test(text)).length ?? 0;
  // "Here are five:" or "Your dinners:" says what the bullets below it are.
  const isAnnounced = dishes?.lead?.text.match(regex('gi')`${COUNT}`)?.some((number) => parseNumber(number) === wanted);
  const isMenu = isAnnounced || (dishes?.lead?.text.match(MEALS) && count > 1);
  return count === wanted || (isMenu && !SERVED_AGAIN.test(answer.text)) ? count : 0;
}

export const dayCoverage: Checker<{ days?: number; meals?: number }> = {
  read: ({ prompt }) => daysRequested(prompt),

  check({ answer, prompt }, { days, meals }) {
    const wanted = days ?? meals ?? 0;
    if (wanted <= 1) return [];
    const named = daysCovered(answer);
    const headed = Math.min(named, daysHeaded(answer));
    if (headed > wanted && isExactPeriod(prompt) && daysRequested(prompt).days === wanted) {
      return [{ code: 'extra_days', message: `It plans ${headed} days, and ${wanted} were requested.` }];
    }
    // One day may be named in passing, as in "cook it on Sunday".
    const covered = Math.max(named, daysTold(answer, wanted), named > 1 ? 0 : daysListed(answer, prompt, wanted));
    // Five dinners need no labels, but an answer that counts them needs five.
    if (covered >= Math.min(wanted, MAX_DAYS) || (covered === 0 && days === undefined)) return [];
    return [{ code: 'missing_days', message: `It plans ${covered} of the ${wanted} days requested.`, lacks: 'part' }];
  },

  instruct: ({ days = 1 }) =>
    days > 1 ? `Write one short line for each day, from "Day 1:" to "Day ${days}:".` : undefined,
};
