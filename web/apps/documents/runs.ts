/** Find and replace in text that markup has cut into pieces. */
import { escapeRegex } from '../../../core/text/patterns.ts';
import type { Args, Choice } from '../../../core/types.ts';
import type { Operation } from '../adapter.ts';
import { integer, operation, parameters, text } from '../shared/parameters.ts';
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

/** Words that are taken out take a space with them, and a comma that would be left hanging. */
export function finderFor(finder: RegExp, replacement: string): RegExp {
  if (replacement !== '') return finder;
  const words = `(?:${finder.source})`;
  return new RegExp(`(?<=\\S),? ${words}(?=[.,;:!?)]|$)|(?<=^|[\\s(])${words},? |${words}`, `${finder.flags}m`);
}

/** The replacement takes the look of the piece in which its match starts. */
export function replaceInRuns(runs: Run[], finder: RegExp, replacement: string): void {
  const whole = runs.map(({ text }) => text).join('');
  const characters = whole.split('');
  for (const { index, 0: found } of whole.matchAll(finderFor(finder, replacement))) {
    characters.fill('', index, index + found.length)[index] = replacement;
  }
  let start = 0;
  for (const { text, write } of runs) {
    const changed = characters.slice(start, start + text.length).join('');
    start += text.length;
    if (changed !== text) write(changed);
  }
}

/** Words that are to be replaced with nothing said are taken out. */
export const WITH_NOTHING: Operation['defaults'] = { new: () => ({ value: '', label: 'nothing' }) };

export function replacementOf(args: { old: string; new: string }): string {
  return args.new === '' ? `Remove ${quote(args.old)}` : `Replace ${quote(args.old)} with ${quote(args.new)}`;
}

/** The part of a document that a replacement may be kept to. Its things are valued by number. */
export type Scope = { name: string; things(): Choice[] };

export function replaceTool(
  target: string,
  matchesOf: (old: string, within?: number) => number,
  scope?: Scope,
): Operation {
  return operation<{ old: string; new: string } & Record<string, unknown>>({
    name: 'replace_text',
    title: 'Find and replace',
    description: 'Replace some words with others, wherever they stand.',
    parameters: parameters(
      { old: text('The text to find'), new: text('The text to put in its place') },
      scope && { [scope.name]: integer(`Only on this ${scope.name}`) },
    ),
    examples: ['Replace colour with color', 'Change 3 pm to 4 pm', 'Remove "very much"'],
    choices: scope && { [scope.name]: scope.things },
    defaults: WITH_NOTHING,
    prepare(args) {
      const within = scope && (args[scope.name] as number | undefined);
      const where = `${count(matchesOf(args.old, within), 'place')}${within ? ` on ${scope.name} ${within}` : ''}`;
      return edit(target, `${replacementOf(args)} in ${where}.`, { action: 'replace_text', ...(args as Args) });
    },
  });
}
