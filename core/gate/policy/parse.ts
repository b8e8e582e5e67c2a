import { messageOf, SaysoError } from '../../errors.ts';

/** Parses a file that a person edits. A mistake is named by its line. */
export function parseJson(text: string, subject: string): unknown {
  if (text.trim() === '') throw new SaysoError('invalid_argument', `${subject} is empty.`);
  try {
    return JSON.parse(text.trimEnd());
  } catch (error) {
    const reason = messageOf(error);
    const position = /at position (\d+)/.exec(reason)?.[1];
    const line = position ? ` at line ${text.slice(0, Number(position)).split(/\r\n?|\n/).length}` : '';
    const cause = reason.replace(/(?: in JSON)? at position.*/, '').replace(/\s+/g, ' ');
    throw new SaysoError('invalid_argument', `${subject} is not valid JSON${line}: ${cause}.`);
  }
}
