import type { Tool } from '../../../host/index.ts';
import { notes } from '../app.ts';

export const addNote: Tool<{ text: string }> = {
  name: 'add_note',
  title: 'Write a note',
  description: 'Write down a note.',
  effect: 'state_changing',
  scope: 'Your notes in this browser',
  parameters: {
    type: 'object',
    properties: { text: { type: 'string', minLength: 1 } },
    required: ['text'],
  },
  handler: ({ text }) => notes.add(text),
  reply: () => 'Noted.',
};
