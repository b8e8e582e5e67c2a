import type { Tool } from '../../../host/index.ts';
import { inWords, lists } from '../app.ts';
import type { Item } from '../store.ts';

export const addToList: Tool<{ items: string[]; list: string }, Item[]> = {
  name: 'add_to_list',
  title: 'Add to a list',
  description: 'Add items to a list, such as the shopping or to-do list.',
  effect: 'state_changing',
  examples: ['Add eggs and basil to the shopping list.', 'We need apples.'],
  parameters: {
    type: 'object',
    properties: {
      items: { type: 'array', items: { type: 'string', minLength: 1 }, minItems: 1 },
      list: { type: 'string' },
    },
    required: ['items', 'list'],
  },
  choices: { list: lists.names },
  // When the request names no list, use the one on screen.
  defaults: { list: lists.open },
  handler: ({ list, items }) => lists.add(list, items),
  undo: (added) => lists.remove(added.map(({ id }) => id)),
  reply: (_added, { list, items }) => `Added ${inWords(items)} to ${list}.`,
};
