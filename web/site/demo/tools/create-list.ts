import type { Tool } from '../../../host/index.ts';
import { lists } from '../app.ts';

export const createList: Tool<{ name: string }, string> = {
  name: 'create_list',
  title: 'Create a list',
  description: 'Create a new, empty list.',
  effect: 'state_changing',
  examples: ['Make a list called Packing.'],
  parameters: {
    type: 'object',
    properties: { name: { type: 'string', minLength: 1, maxLength: 40 } },
    required: ['name'],
  },
  preview: ({ name }) =>
    lists.has(name)
      ? { refuse: `You already have a list called “${name}”.` }
      : { summary: `You will have a new, empty list called “${name}”.` },
  handler: ({ name }) => lists.create(name),
  undo: (name) => lists.deleteIfEmpty(name),
  reply: (name) => `Created the list “${name}”.`,
};
