import type { Tool } from '../../../host/index.ts';
import { notes, type Taken } from '../app.ts';
import type { Note } from '../store.ts';

export const deleteNote: Tool<{ note: number }, Taken<Note>> = {
  name: 'delete_note',
  title: 'Delete a note',
  description: 'Delete a note.',
  effect: 'state_changing',
  examples: ['Delete this note.'],
  parameters: {
    type: 'object',
    properties: { note: { type: 'integer' } },
    required: ['note'],
  },
  // A note that was clicked is `selected`, so "delete this" means it.
  choices: { note: notes.all },
  handler: ({ note }) => notes.delete(note),
  undo: notes.putBack,
  reply: () => 'Deleted the note.',
};
