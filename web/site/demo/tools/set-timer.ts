import type { Tool } from '../../../host/index.ts';
import { duration, timers } from '../app.ts';
import type { Timer } from '../store.ts';

export const setTimer: Tool<{ minutes: number; label?: string }, Timer> = {
  name: 'set_timer',
  title: 'Set a timer',
  description: 'Start a countdown timer.',
  effect: 'state_changing',
  examples: ['Set a timer for 18 minutes.'],
  parameters: {
    type: 'object',
    properties: {
      minutes: { type: 'number', exclusiveMinimum: 0, maximum: 1440 },
      label: { type: 'string', description: 'What the timer is for' },
    },
    required: ['minutes'],
  },
  preview: ({ minutes }) => ({ summary: `It will ring in ${duration(minutes)}.` }),
  handler: ({ minutes, label }) => timers.start(minutes, label),
  undo: ({ id }) => timers.cancel(id),
  reply: (_timer, { minutes }) => `Your timer is running: ${duration(minutes)}.`,
};
