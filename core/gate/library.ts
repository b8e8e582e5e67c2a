// The gate knows no food, fare or citation. Whoever opens it lends it a library of such rules.
import type { Lexicon, Slot } from './checks/types.ts';
import type { Policy } from './policy/types.ts';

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
