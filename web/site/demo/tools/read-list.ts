import type { Tool } from '../../../host/index.ts';
import { inWords, lists } from '../app.ts';

export const readList: Tool<{ list: string }, string[]> = {
  name: 'read_list',
  title: 'Read a list',
  description: 'Say what is still to buy or to do on a list.',
  effect: 'read_only',
  examples: ['What is on my list?'],
  parameters: {
    type: 'object',
    properties: { list: { type: 'string' } },
    required: ['list'],
  },
  choices: { list: lists.names },
  defaults: { list: lists.open },
  handler: ({ list }) => {
    lists.show(list);
    return lists.unchecked(list);
  },
  reply: (items, { list }) => `Left on ${list}: ${inWords(items) || 'nothing'}.`,
};
