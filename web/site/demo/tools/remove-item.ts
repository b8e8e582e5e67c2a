import type { Tool } from '../../../host/index.ts';
import { lists } from '../app.ts';
import type { Item } from '../store.ts';

export const removeItem: Tool<{ item: number }, Item> = {
  name: 'remove_item',
  title: 'Remove an item',
  description: 'Delete an item from a list.',
  effect: 'state_changing',
  parameters: {
    type: 'object',
    properties: { item: { type: 'integer' } },
    required: ['item'],
  },
  choices: { item: lists.items },
  preview: ({ item }) => {
    const { text, list } = lists.item(item);
    return { summary: `“${text}” will be taken off ${list}.`, confirmLabel: 'Remove' };
  },
  handler: ({ item }) => lists.remove(item),
  reply: ({ text, list }) => `Removed “${text}” from ${list}.`,
};
