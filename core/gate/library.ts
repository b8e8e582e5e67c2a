// The gate knows no food, fare or citation. Whoever opens it lends it a library of such rules.
import type { Passage } from '../text/passage.ts';
import type { Span } from '../text/spans.ts';
import type { Checker, Setting } from './checks/types.ts';
import type { Policy } from './policy/types.ts';

/** What a request rules out. */
export type Restrictions = { categories: string[]; terms: string[] };

/** Rules by the names under which a policy's checks call for them. */
export interface Lexicon {
  /** The kinds of check that the gate only declares. */
  checks: Record<string, Checker<object>>;
  /** Where a text uses a member of the category. */
  categories: Record<string, (answer: Passage) => Span[]>;
  restrictions: Record<string, (prompt: Passage) => Restrictions>;
  /** Things that can be said in too many ways to list as terms. */
  topics: Record<string, { isIn(passage: Passage, prompt?: Passage): boolean; fault: string; rule: string }>;
  conditions: Record<string, (setting: Setting) => boolean>;
  /** Kinds of input: the one that a request gives, every mention of one, and the words that ask for one. */
  inputs: Record<
    string,
    { given(prompt: Passage): string | undefined; mentions(answer: Passage): Span[]; askedBy: string[] }
  >;
  /** Kinds of private data. `known` tells which digits and words are the private ones. */
  presets: Record<string, { label: string; find(answer: Passage, known: Passage): Span[]; isDigits?: boolean }>;
}

export type Slot = keyof Lexicon;
export type Names = Partial<Record<Slot, readonly string[]>>;

/** Its names are known at once, for validation. Its rules are fetched when a check calls for one. */
export type Pack = { names: Names; load(): Promise<{ default: Partial<Lexicon> }> };

export interface Library {
  packs: Pack[];
  /** A copy of a policy with the checks that its name brings. */
  bind(policy: Policy): Policy;
}

export function namesIn({ packs }: Library, slot: Slot): string[] {
  return packs.flatMap(({ names }) => names[slot] ?? []);
}

export function lexiconOf(parts: Partial<Lexicon>[]): Lexicon {
  const lexicon = { checks: {}, categories: {}, restrictions: {}, topics: {}, conditions: {}, inputs: {}, presets: {} };
  for (const [slot, rules] of parts.flatMap(Object.entries)) Object.assign(lexicon[slot as Slot], rules);
  return lexicon;
}

/** Loads the packs that hold any of `wanted`, and no other. */
export async function loadLexicon({ packs }: Library, wanted: Names): Promise<Lexicon> {
  const needed = packs.filter(({ names }) =>
    Object.entries(wanted).some(([slot, each]) => each.some((name) => names[slot as Slot]?.includes(name))),
  );
  return lexiconOf(await Promise.all(needed.map(async (pack) => (await pack.load()).default)));
}
