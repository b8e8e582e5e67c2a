import { RE2JS } from 're2js';
import { messageOf } from '../../errors.ts';
import type { Span } from '../../text/spans.ts';
import { GATE_LIMITS } from '../limits.ts';

/** One search is linear, but each further match starts another, so the search for more has a budget. */
const MORE_MATCHES_MS = 20;

/** A policy's patterns run on RE2, which never backtracks. */
export function compileSafely(source: string, ignoreCase = false): RE2JS {
  return RE2JS.compile(RE2JS.translateRegExp(source), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
}

export function patternObjection(source: string | undefined): string | undefined {
  if (source === undefined) return undefined;
  const { patternCharacters, patternInstructions } = GATE_LIMITS;
  if (source.length > patternCharacters) return `The pattern is longer than ${patternCharacters} characters.`;
  try {
    if (compileSafely(source).programSize() <= patternInstructions) return undefined;
    return `The pattern compiles to more than ${patternInstructions} instructions. Lower its repeat counts, or split it.`;
  } catch (error) {
    return `The pattern is not valid RE2, which has no lookarounds or backreferences: ${messageOf(error)}`;
  }
}

/** The first match, and as many more as the budget allows. */
export function matchesOf(pattern: RE2JS, text: string): Span[] {
  // Testing is much faster than locating, and most texts have no match.
  if (!pattern.test(text)) return [];
  const matcher = pattern.matcher(text);
  const deadline = performance.now() + MORE_MATCHES_MS;
  const spans: Span[] = [];
  while ((spans.length === 0 || performance.now() < deadline) && matcher.find()) {
    spans.push({ start: matcher.start(), end: matcher.end() });
  }
  return spans;
}
