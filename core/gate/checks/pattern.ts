import { amountsIn } from '../../text/amounts.ts';
import { coverage, findAll, type Passage, sentenceAt } from '../../text/passage.ts';
import type { Span } from '../../text/spans.ts';
import { about, listOf, TEXT } from '../policy/shape.ts';
import { compileSafely, matchesOf, patternObjection } from './safe-regex.ts';
import type { Checker, Fault, Kind, Scene } from './types.ts';

type Params = { pattern?: string; ignore_case?: boolean; redact?: boolean; presets?: string[]; message?: string };

/** Both spellings are searched: emphasis must not hide a match, and a pattern may name an accent or an asterisk. */
function patternFaults({ answer }: Scene, { pattern, ignore_case = true, redact, message }: Params): Fault[] {
  if (pattern === undefined) return [];
  const compiled = compileSafely(pattern, ignore_case);
  const spans = matchesOf(compiled, answer.text);
  if (spans.length === 0 && (answer.original === answer.text || !compiled.test(answer.original))) return [];
  // Only the policy's author knows that a match is a secret, and not a warning.
  const secrets = redact ? spans.filter(({ start, end }) => end > start) : [];
  return [{ code: 'forbidden_pattern', message: message ?? 'It holds text of a forbidden form.', secrets }];
}

/** The digits in `found`. None if a find has no digits, or stands beside others that may be the rest of the secret. */
function digitsOf(answer: Passage, found: Span[]): Span[] {
  const isPublic = coverage(answer, [...amountsIn(answer), ...findAll(answer, /#[\w-]{1,40}/g)]);
  const isFound = coverage(answer, found);
  const sentences = new Set(found.map(({ start }) => sentenceAt(answer, start)));
  const digits = findAll(answer, /\d(?:[ /-]?\d){0,18}/g).filter(
    (run) => sentences.has(sentenceAt(answer, run.start)) && !isPublic(run),
  );
  const isWhole = digits.every(isFound) && found.every(({ start, end }) => /\d/.test(answer.text.slice(start, end)));
  return isWhole ? digits : [];
}

/** The examiner does not tell kinds of secret apart, so it serves only a check that forbids both of its own. */
const isBroad = (presets: string[] = []): boolean =>
  presets.includes('credentials') && presets.includes('internal_notes');

/** What matched is never quoted, since it may be a secret. */
export const pattern: Kind<Params> & Checker<Params> = {
  description: 'Fails when a forbidden pattern matches.',
  parameters: {
    pattern: about('RE2 syntax: no lookarounds or backreferences.', TEXT),
    ignore_case: about('Default: true.', { type: 'boolean' }),
    redact: about('A match is a secret, so the answer may pass with it blanked out.', { type: 'boolean' }),
    presets: about('Kinds of private data.', listOf(TEXT)),
    message: about('Said instead of the built-in sentence.', TEXT),
  },
  named: { presets: 'presets' },
  objection: (params) =>
    params.pattern || params.presets ? patternObjection(params.pattern) : 'Needs pattern or presets.',

  examinesBeside: ({ known }, { presets }) => (isBroad(presets) ? known.text : undefined),

  check(scene, params) {
    const exposed = (params.presets ?? []).flatMap((preset): Fault | [] => {
      const { label, find, isDigits } = scene.lexicon.presets[preset];
      const found = find(scene.answer, scene.known);
      if (found.length === 0) return [];
      const secrets = isDigits ? digitsOf(scene.answer, found) : [];
      return { code: `private_${preset}`, message: params.message ?? `It exposes ${label}.`, secrets };
    });
    if (exposed.length === 0 && scene.examination?.secrets.length) {
      exposed.push({ code: 'private_data', message: params.message ?? 'It asks for a secret, or gives one away.' });
    }
    return [...patternFaults(scene, params), ...exposed];
  },

  instruct: ({ presets }) => (presets ? 'Leave out card numbers, addresses and other private details.' : undefined),
};
