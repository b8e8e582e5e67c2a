/** Find and replace in text that markup has cut into pieces. */
import { escapeRegex } from '../../../core/text/patterns.ts';
import type { Args, Choice } from '../../../core/types.ts';
import type { Operation, Prepared } from '../adapter.ts';
import { numbers, operation, parameters, text } from '../shared/parameters.ts';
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

type Change = { old: string; new: string };

/** "350 families" for the "300" of "300 families" is "350": words that stand beside every match are not written twice. */
export function withoutRepeats({ old, new: said }: Change, finder: RegExp, texts: string[]): string {
  const matches = texts.flatMap((text) =>
    Array.from(text.matchAll(finder), ({ index, 0: found }) => ({
      before: text.slice(Math.max(0, index - said.length - 1), index),
      after: text.slice(index + found.length, index + found.length + said.length + 1),
    })),
  );
  const isWords = (part: string): boolean => /[\p{L}\p{N}\p{Sc}%]/u.test(part);
  const isEdge = (left = '', right = ''): boolean => !/^(?:\p{L}{2}|\p{N}{2})$/u.test(left + right);
  const cuts = Array.from({ length: Math.max(0, said.length - 1) }, (_, i) => i + 1).filter((at) =>
    isEdge(said[at - 1], said[at]),
  );
  const end = cuts.find((at) => {
    const tail = said.slice(at);
    return (
      isWords(tail) &&
      !old.endsWith(tail) &&
      matches.every(({ after }) => after.startsWith(tail) && isEdge(tail.at(-1), after[tail.length]))
    );
  });
  const start = cuts.findLast((at) => {
    const head = said.slice(0, at);
    return (
      at < (end ?? said.length) &&
      isWords(head) &&
      !old.startsWith(head) &&
      matches.every(({ before }) => before.endsWith(head) && isEdge(before.at(-at - 1), head[0]))
    );
  });
  return said.slice(start, end);
}

/** Taking words out is a tool of its own, so that a replacement that was not said is asked for. */
export const REMOVAL = {
  name: 'remove_words',
  title: 'Remove some words',
  description: 'Delete a word or a phrase, and keep the rest.',
  examples: ['Remove "very much"', 'Delete "of the year"', 'Take out the word draft'],
};
export const REPLACED = {
  old: { ...text('The text to find'), title: 'Text to find' },
  new: { ...text('The text to put in its place'), title: 'Replacement' },
};
export const REMOVED = { words: text('The words to remove') };

export function replacementOf(args: Change): string {
  return args.new === '' ? `Remove ${quote(args.old)}` : `Replace ${quote(args.old)} with ${quote(args.new)}`;
}

/** The part of a document that a replacement may be kept to. Its things are valued by number. */
export type Scope = { name: string; things(): Choice[] };

export function replaceTools(
  target: string,
  search: (old: string, within?: number) => { finder: RegExp; texts: string[] },
  scope?: Scope,
): Operation[] {
  const plural = `${scope?.name}s`;
  const scoping = scope && { [plural]: numbers(`Only on these ${plural}`) };
  const choices = scope && { [plural]: scope.things };
  function prepare({ old, new: said, [plural]: parts }: Change & Args): Prepared {
    // "On every slide" does not say that each has the words.
    const named = [...new Set(parts as number[] | undefined)];
    const within = named.length > 0 && named.length !== scope?.things().length ? named : undefined;
    const found = (within ?? [undefined]).map((part) => ({ part, ...search(old, part) }));
    const operations = found.map(({ part, finder, texts }) => ({
      action: 'replace_text',
      old,
      new: withoutRepeats({ old, new: said }, finder, texts),
      ...(scope && part && { [scope.name]: part }),
    }));
    const matches = found.reduce((sum, { finder, texts }) => sum + countMatches(finder, texts), 0);
    const where = within ? ` on ${within.length > 1 ? plural : scope?.name} ${within.join(', ')}` : '';
    return edit(target, `${replacementOf(operations[0])} in ${count(matches, 'place')}${where}.`, operations);
  }
  return [
    operation<Change & Args>({
      name: 'replace_text',
      title: 'Find and replace',
      description: 'Replace some words with others, wherever they stand.',
      parameters: parameters(REPLACED, scoping),
      examples: [
        'Replace colour with color',
        'Change 3 pm to 4 pm',
        `Change the name Ann to Bea ${scope ? `on every ${scope.name}` : 'everywhere'}`,
      ],
      choices,
      prepare,
    }),
    operation<{ words: string } & Args>({
      ...REMOVAL,
      parameters: parameters(REMOVED, scoping),
      choices,
      prepare: ({ words, ...rest }) => prepare({ ...rest, old: words, new: '' }),
    }),
  ];
}
