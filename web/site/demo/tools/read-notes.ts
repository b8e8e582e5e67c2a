import type { Tool } from '../../../host/index.ts';
import { notes } from '../app.ts';

export const readNotes: Tool<object, string[]> = {
  name: 'read_notes',
  title: 'Read the notes',
  description: 'Show the notes that have been written down.',
  effect: 'read_only',
  parameters: { type: 'object', properties: {} },
  handler: () => notes.all().map(({ label }) => label),
  reply: (texts) => texts.map((text) => `“${text}”`).join('\n') || 'You have no notes.',
};
