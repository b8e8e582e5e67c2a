import type { Tool } from '../../../host/index.ts';
import { inWords, lists, type Taken } from '../app.ts';
import type { Item } from '../store.ts';

export const removeItem: Tool<{ items: number[] }, Taken<Item>[]> = {
  name: 'remove_item',
  title: 'Remove from a list',
  description: 'Delete items from a list.',
  effect: 'state_changing',
  examples: ['Remove everything that is done.'],
  parameters: {
    type: 'object',
    properties: { items: { type: 'array', items: { type: 'integer' }, minItems: 1 } },
    required: ['items'],
  },
  // Each has `fields`, which "everything that is done" is matched against.
  choices: { items: lists.items },
  preview: ({ items }) => ({
    summary: `${lists.named(items)} will be removed.`,
    confirmLabel: 'Remove',
  }),
  handler: ({ items }) => lists.remove(items),
  undo: lists.putBack,
  reply: (taken) => `Removed ${inWords(taken.map(({ entry }) => `“${entry.text}”`))}.`,
};
