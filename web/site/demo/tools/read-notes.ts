import type { Tool } from '../../../host/index.ts';
import { notes } from '../app.ts';

export const readNotes: Tool<{ about?: string }, string[]> = {
  name: 'read_notes',
  title: 'Read the notes',
  description: 'Show the notes, or search them for a topic.',
  effect: 'read_only',
  examples: ['Show my notes.'],
  parameters: { type: 'object', properties: { about: { type: 'string' } } },
  handler: ({ about }) => notes.about(about),
  reply: (texts) => texts.map((text) => `“${text}”`).join('\n') || 'I found no notes.',
};
