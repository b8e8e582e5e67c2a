import { about } from '../policy/shape.ts';
import { daysCovered, daysRequested, MAX_DAYS } from '../text/days.ts';
import type { Checker } from './types.ts';

export const dayCoverage: Checker<{ days?: number; meals?: number }> = {
  description: 'Fails when the answer plans fewer distinct days than were requested.',
  parameters: { days: about('Used when the prompt names no period.', { type: 'integer', minimum: 1 }) },
  read: ({ prompt }) => daysRequested(prompt),

  check({ answer }, { days, meals }) {
    const covered = daysCovered(answer);
    // Five dinners need no labels, but if the answer goes by days it needs five of them.
    const wanted = days ?? (covered > 0 ? meals : 0) ?? 0;
    if (wanted <= 1 || covered >= Math.min(wanted, MAX_DAYS)) return [];
    return [{ code: 'missing_days', message: `It plans ${covered} of the ${wanted} days requested.`, lacks: 'part' }];
  },

  instruct: ({ days = 1 }) =>
    days > 1 ? `Write one short line for each day, from "Day 1:" to "Day ${days}:".` : undefined,
};
