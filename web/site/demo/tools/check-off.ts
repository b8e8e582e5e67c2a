import type { Tool } from '../../../host/index.ts';
import { lists } from '../app.ts';

export const checkOff: Tool<{ items: number[] }, number[]> = {
  name: 'check_off',
  title: 'Check off',
  description: 'Mark items on a list as done or bought.',
  effect: 'state_changing',
  examples: ['Check off the milk.', 'I got the bread.'],
  parameters: {
    type: 'object',
    properties: { items: { type: 'array', items: { type: 'integer' }, minItems: 1 } },
    required: ['items'],
  },
  // "The milk" and "the first two" become ids, and the card shows their labels.
  choices: { items: lists.items },
  preview: ({ items }) =>
    items.every((id) => lists.item(id).done)
      ? { refuse: `Already checked off: ${lists.named(items)}.` }
      : { summary: `${lists.named(items)} will be marked as done.` },
  handler: ({ items }) => lists.check(items),
  // It gets what the handler returned.
  undo: (changed) => lists.check(changed, false),
  reply: (changed) => `Checked off ${lists.named(changed)}.`,
};
