import { isOneSlip } from '../../core/text/words.ts';
import type { Spelling } from './passage.ts';
import type { ItemRow, TermRow } from './rows.ts';
import type { Field } from './types.ts';

/** How far a term matches an item's name and its description, could fill it, and is part of its whole name. */
export type Link = [term: number, item: number, name: number, about: number, fills: number, whole: number];

/** From 0 to 1, by letters alone. The encoder judges meaning, but it knows few names and no abbreviations. */
export function likeness(said: Spelling, own: Spelling): number {
  if (said.stem === own.stem) return own.weight;
  const [a, b] = [said.word, own.word];
  const shortest = Math.min(a.length, b.length);
  if (shortest < 3 || said.weight < 1 || own.weight < 1 || a[0] <= '9' || b[0] <= '9') return 0;
  if (a[0] !== b[0]) return shortest > 3 && (a.endsWith(b) || b.endsWith(a)) ? 0.4 : 0;
  if (shortest > 3 && isOneSlip(a, b)) return shortest > 4 ? 0.8 : 0.5;
  if (a.startsWith(b) || b.startsWith(a)) return 0.6;
  return shortest > 5 && a.slice(0, 4) === b.slice(0, 4) ? 0.4 : 0;
}

export function bestLikeness(said: Spelling, terms: Spelling[]): number {
  let best = 0;
  for (const term of terms) best = Math.max(best, likeness(said, term));
  return best;
}

/** The share of a name that the terms say. */
export function shareSaid(name: Spelling[], said: Spelling[]): number {
  const total = name.reduce((sum, { weight }) => sum + weight, 0);
  const found = name.reduce((sum, own) => sum + Math.max(0, ...said.map((term) => likeness(term, own))), 0);
  return total > 0 ? found / total : 0;
}

function couldFill({ mentions }: TermRow, field: Field): number {
  const mention = mentions.findLast(({ kind }) => field.takes.includes(kind));
  if (!mention || field.kind !== 'number') return mention ? 1 : 0;
  if (!mention.dimension || !field.dimension) return 0.6;
  return mention.dimension === field.dimension ? 1 : 0.2;
}

/** Every pair of a term and an item that has something in common. */
export function linksBetween(rows: TermRow[], items: ItemRow[]): Link[] {
  const said = rows.flatMap(({ term }) => (term?.weight ? term : []));
  const links: Link[] = [];
  let fieldAt = 0;
  for (const [j, item] of items.entries()) {
    if (item.role === 'field') fieldAt = j;
    let whole: number | undefined;
    for (let i = 0; i < rows.length; i++) {
      const { term } = rows[i];
      let name = 0;
      if (term?.weight) for (const own of item.names) name = Math.max(name, bestLikeness(term, own));
      const about = term?.weight ? bestLikeness(term, item.about) : 0;
      const fills = item.role === 'field' ? couldFill(rows[i], item.field as Field) : 0;
      if (name > 0) whole ??= Math.max(...item.names.map((own) => shareSaid(own, said)));
      if (name + about + fills > 0) links.push([i, j, name, about, fills, name > 0 ? (whole ?? 0) : 0]);
      if (name === 0 || item.role !== 'option') continue;
      // A term that matches an option could fill that option's field.
      const link = links.findLast(([from, to]) => from === i && to === fieldAt);
      if (link) link[4] = Math.max(link[4], name);
      else links.push([i, fieldAt, 0, 0, name, 0]);
    }
  }
  return links;
}
