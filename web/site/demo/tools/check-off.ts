import type { Tool } from '../../../host/index.ts';
import { lists } from '../app.ts';
import type { Item } from '../store.ts';

export const checkOff: Tool<{ item: number }, Item> = {
  name: 'check_off',
  title: 'Check off an item',
  description: 'Mark an item on a list as done or bought.',
  effect: 'state_changing',
  examples: ['Check off the milk.', 'I got the bread.'],
  parameters: {
    type: 'object',
    properties: { item: { type: 'integer' } },
    required: ['item'],
  },
  // "The milk" becomes an id, and the dialog shows its label.
  choices: { item: lists.items },
  preview: ({ item }) => {
    const { text, list, done } = lists.item(item);
    return done
      ? { refuse: `“${text}” is already checked off.` }
      : { summary: `“${text}” on ${list} will be marked as done.` };
  },
  handler: ({ item }) => lists.check(item),
  reply: ({ text }) => `Checked off “${text}”.`,
};
