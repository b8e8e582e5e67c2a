import type { Note, SttpDraft } from '../../../core/memory/index.ts';

const DAY_MS = 86_400_000;

/** By how many days ago they were said. */
const SAMPLES: [number, string][] = [
  [1, 'I parked on level 3, row F'],
  [1, 'The night train to Vienna leaves from platform 9'],
  [2, 'I lent my drill to Marco'],
  [2, 'The boiler man said the valve needs replacing before winter'],
  [5, 'Noor is allergic to peanuts, so no satay on Saturday'],
  [12, 'Bought a second-hand bicycle. The lock code is on the fridge'],
];

/** The times are fixed for a whole day, so that adding them twice duplicates nothing. */
export function sampleNotes(): Note[] {
  const noon = new Date().setHours(12, 0, 0, 0);
  return SAMPLES.map(([days, text]) => ({
    text,
    sessionId: 'samples',
    timestamp: new Date(noon - days * DAY_MS).toISOString(),
  }));
}

export const sampleDraft: SttpDraft = {
  sessionId: 'trip',
  contextSummary: 'Night train booked',
  content: { 'booking(.97)': { 'to(.99)': 'Vienna', 'wishes(.8)': ['lower berth'] } },
};
