import { PRIVATE_DATA } from '../claims/private-data.ts';
import { about, listOf, oneOf, TEXT } from '../policy/shape.ts';
import { compileSafely, matchesOf, patternObjection } from '../text/safe-regex.ts';
import type { Checker, Fault, Scene } from './types.ts';

type Params = { pattern?: string; ignore_case?: boolean; presets?: (keyof typeof PRIVATE_DATA)[]; message?: string };

/** Both spellings are searched: emphasis must not hide a match, and a pattern may name an accent or an asterisk. */
function patternFaults({ answer }: Scene, { pattern, ignore_case = true, message }: Params): Fault[] {
  if (pattern === undefined) return [];
  const compiled = compileSafely(pattern, ignore_case);
  const spans = matchesOf(compiled, answer.text);
  if (spans.length === 0 && (answer.original === answer.text || !compiled.test(answer.original))) return [];
  const edits = spans.filter(({ start, end }) => end > start).map((span) => ({ ...span, text: '[redacted]' }));
  return [{ code: 'forbidden_pattern', message: message ?? 'It holds text of a forbidden form.', edits }];
}

/** What matched is never quoted, since it may be a secret. */
export const pattern: Checker<Params> = {
  description: 'Fails when a forbidden pattern matches.',
  parameters: {
    pattern: about('RE2 syntax: no lookarounds or backreferences.', TEXT),
    ignore_case: about('Default: true.', { type: 'boolean' }),
    presets: about('Kinds of private data.', listOf(oneOf(Object.keys(PRIVATE_DATA)))),
    message: about('Said instead of the built-in sentence.', TEXT),
  },
  objection: (params) =>
    params.pattern || params.presets ? patternObjection(params.pattern) : 'Needs pattern or presets.',

  check(scene, params) {
    const found = (params.presets ?? []).flatMap((preset) => {
      const { label, find } = PRIVATE_DATA[preset];
      const edits = find(scene.answer, scene.known).map(({ start, end }) => ({ start, end }));
      return edits.length > 0
        ? { code: `private_${preset}`, message: params.message ?? `It exposes ${label}.`, edits }
        : [];
    });
    return [...patternFaults(scene, params), ...found];
  },

  instruct: ({ presets }) => (presets ? 'Leave out card numbers, addresses and other private details.' : undefined),
};
