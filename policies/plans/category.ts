import { type Passage, textBefore } from '../../core/text/passage.ts';
import { list } from '../../core/text/patterns.ts';
import { compilePhrases, type Hit, type Phrases } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';
import { isAffirmed, isPermitted } from './denials.ts';

/** A family of things that may be ruled out together. Every field is a comma-separated list. */
export interface Category {
  /** What a request calls it. These are members too. */
  names: string;
  members?: string;
  /** Members only when written as a name: "a quick Grab", but not "grab lunch". */
  brands?: string;
  /** Members only with no other noun before them: "a rental", but not "kayak rental". */
  alone?: string;
  /** Usually made with it, so "on gluten-free bread" later in the sentence clears them. */
  dishes?: string;
  /** Other categories, by key. */
  includes?: string;
  /** Words before a member that make it a substitute: "oat" milk. */
  swaps?: string;
  /** Phrases that hold a member's name and are something else: "butter beans". */
  lookalikes?: string;
}

export function namesOf(categories: Record<string, Category>): Phrases<string> {
  return compilePhrases(
    Object.entries(categories).flatMap(([key, { names }]) => list(names).map((name): [string, string] => [name, key])),
  );
}

/** Whether a request allows a thing: "eggs are fine", "but I do eat fish". */
export function isWelcome(prompt: Passage, span: Span): boolean {
  const eats =
    /\b(?:(?:but|also|do|does|still|can|happy to) (?:\w+ )?(?:eats?|have|take|use)|except(?: for)?|plus|(?:fine|ok|okay) with) (?:an? |\w+ and )?$/i;
  return isPermitted(prompt, span) || (isAffirmed(prompt, span) && eats.test(textBefore(prompt, span, 40)));
}

export const keysOf = (hits: Hit<string>[]): string[] => [...new Set(hits.map(({ value }) => value))];
