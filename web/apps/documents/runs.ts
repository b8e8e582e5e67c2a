/** Find and replace in text that markup has cut into pieces. */
import { escapeRegex } from '../../../core/text/patterns.ts';
import type { Operation } from '../adapter.ts';
import { operation, parameters, text } from '../shared/parameters.ts';
import { count, quote } from '../shared/words.ts';
import { edit } from './format.ts';

/** One piece. `write` is called at most once. */
export type Run = { text: string; write(text: string): void };

/**
 * What finds `wanted` in these texts: whole words in its own case if there are any, then in any case, then parts of
 * words. So "cat" spares "category" where a cat is to be found.
 */
export function finderOf(wanted: string, texts: string[], { keepsCase = false } = {}): RegExp | undefined {
  if (wanted === '') return undefined;
  const literal = escapeRegex(wanted).replace(/\\?[ \u00a0]/g, '[ \\u00a0]');
  const edge = (character: string, guard: string): string => (/\w|\p{L}/u.test(character) ? guard : '');
  const whole = edge(wanted[0], '(?<![\\p{L}\\p{N}_])') + literal + edge(wanted.slice(-1), '(?![\\p{L}\\p{N}_])');
  const flags = keepsCase ? 'gu' : 'giu';
  const finders = [new RegExp(whole, 'gu'), new RegExp(whole, flags), new RegExp(literal, flags)];
  return finders.find((finder) => texts.some((text) => text.search(finder) >= 0));
}

export function countMatches(finder: RegExp, texts: string[]): number {
  return texts.reduce((sum, text) => sum + (text.match(finder)?.length ?? 0), 0);
}

/** The replacement takes the look of the piece in which its match starts. */
export function replaceInRuns(runs: Run[], finder: RegExp, replacement: string): void {
  const whole = runs.map(({ text }) => text).join('');
  const characters = whole.split('');
  for (const { index, 0: found } of whole.matchAll(finder)) {
    characters.fill('', index, index + found.length)[index] = replacement;
  }
  let start = 0;
  for (const { text, write } of runs) {
    const changed = characters.slice(start, start + text.length).join('');
    start += text.length;
    if (changed !== text) write(changed);
  }
}

export function replaceTool(target: string, matchesOf: (old: string) => number): Operation {
  return operation<{ old: string; new: string }>({
    name: 'replace_text',
    title: 'Find and replace',
    description: 'Replace some words with others, wherever they stand.',
    parameters: parameters({ old: text('The text to find'), new: text('The text to put in its place') }),
    examples: ['Replace colour with color', 'Change 3 pm to 4 pm'],
    prepare(args) {
      const summary = `Replace ${quote(args.old)} with ${quote(args.new)} in ${count(matchesOf(args.old), 'place')}.`;
      return edit(target, summary, { action: 'replace_text', ...args });
    },
  });
}
