import type { Tool } from '../../../host/index.ts';
import { duration, timers } from '../app.ts';

export const timeLeft: Tool<object, { label: string; minutes: number }[]> = {
  name: 'time_left',
  title: 'Check the timers',
  description: 'Say how much time is left on the running timers.',
  effect: 'read_only',
  examples: ['How long is left?'],
  parameters: { type: 'object', properties: {} },
  handler: () => timers.running(),
  reply: (running) =>
    running
      .map(({ label, minutes }) => `“${label}” has ${duration(minutes)} left.`)
      .join('\n') || 'No timer is running.',
};
