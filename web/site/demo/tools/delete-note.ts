import type { Tool } from '../../../host/index.ts';
import { notes } from '../app.ts';

export const deleteNote: Tool<{ note: number }> = {
  name: 'delete_note',
  title: 'Delete a note',
  description: 'Delete a note.',
  effect: 'state_changing',
  parameters: {
    type: 'object',
    properties: { note: { type: 'integer' } },
    required: ['note'],
  },
  choices: { note: notes.all },
  preview: () => ({ summary: 'This cannot be undone.', confirmLabel: 'Delete' }),
  handler: ({ note }) => notes.delete(note),
  reply: () => 'Deleted the note.',
};
