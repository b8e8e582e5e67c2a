import type { Tool } from '../../../host/index.ts';
import { notes } from '../app.ts';
import type { Note } from '../store.ts';

export const addNote: Tool<{ text: string }, Note> = {
  name: 'add_note',
  title: 'Write a note',
  description: 'Write down a note.',
  effect: 'state_changing',
  examples: ['Note that the key is under the mat.'],
  scope: 'Your notes in this browser',
  parameters: {
    type: 'object',
    properties: { text: { type: 'string', minLength: 1 } },
    required: ['text'],
  },
  handler: ({ text }) => notes.add(text),
  undo: ({ id }) => notes.delete(id),
  reply: () => 'Noted.',
};
