import type { Tool } from '../../../host/index.ts';
import { lists, type TakenList } from '../app.ts';

export const deleteList: Tool<{ list: string }, TakenList> = {
  name: 'delete_list',
  title: 'Delete a list',
  description: 'Delete a whole list.',
  effect: 'state_changing',
  examples: ['Delete the Packing list.'],
  parameters: {
    type: 'object',
    properties: { list: { type: 'string' } },
    required: ['list'],
  },
  choices: { list: lists.names },
  preview: ({ list }) =>
    lists.names().length > 1
      ? { summary: `${list} and everything on it will go.`, confirmLabel: 'Delete' }
      : { refuse: `${list} is your only list, so it stays.` },
  handler: ({ list }) => lists.delete(list),
  undo: (taken, { list }) => lists.restore(list, taken),
  reply: (_taken, { list }) => `Deleted the list “${list}”.`,
};
