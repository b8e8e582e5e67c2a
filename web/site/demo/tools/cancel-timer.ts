import type { Tool } from '../../../host/index.ts';
import { type Taken, timers } from '../app.ts';
import type { Timer } from '../store.ts';

export const cancelTimer: Tool<{ timer: number }, Taken<Timer>> = {
  name: 'cancel_timer',
  title: 'Cancel a timer',
  description: 'Stop and remove a running timer.',
  effect: 'state_changing',
  examples: ['Stop the timer.'],
  parameters: {
    type: 'object',
    properties: { timer: { type: 'integer' } },
    required: ['timer'],
  },
  choices: { timer: timers.all },
  // "Stop the timer" is clear enough while there is only one.
  defaults: { timer: () => (timers.all().length === 1 ? timers.all()[0] : undefined) },
  handler: ({ timer }) => timers.cancel(timer),
  undo: timers.putBack,
  reply: ({ entry }) => `Cancelled the timer “${entry.label}”.`,
};
