import { sameJson } from '../../../core/json.ts';
import { overlaps } from '../../../core/text/spans.ts';
import type { Choice, Json } from '../../../core/types.ts';
import type { Candidate, Scene } from '../scene.ts';
import { ownEntry } from '../slots.ts';

/** The things that words refer to without naming them. None means that the person must be asked. */
export async function referents(scene: Scene, { slot, span, reference }: Candidate): Promise<Choice[]> {
  const listed = scene.things.get(slot.path[0]) ?? slot.options;
  switch (reference) {
    case 'all':
      return listed;
    case 'position':
      return atPosition(scene, listed, span);
    case 'earlier':
    case 'selected': {
      const named = reference === 'earlier' ? lastNamed(scene, slot, listed) : [];
      const supplied = named.length > 0 ? undefined : await ownEntry(scene.tool.defaults, slot.path[0])?.();
      if (supplied) return [supplied];
      return named.length > 0 ? named : lastNamed(scene, slot, listed);
    }
    default:
      return [];
  }
}

/** "The second", "the last", "the first three", "number 4". */
export function atPosition(
  { numbers, utterance }: Pick<Scene, 'numbers' | 'utterance'>,
  listed: Choice[],
  span: Candidate['span'],
): Choice[] {
  const said = numbers.filter((number) => overlaps(number, span));
  const words = utterance.copy(span);
  const fromEnd = /\b(?:last|latter|bottom|final)\b/i.test(words);
  const ordinal = said.find(({ isOrdinal }) => isOrdinal)?.value;
  const cardinal = said.find(({ isOrdinal, value }) => !isOrdinal && (value !== 1 || /\d/.test(words)))?.value;
  const ordered = fromEnd ? listed.toReversed() : listed;
  if (cardinal && (fromEnd || ordinal === 1 || /\btop\b/i.test(words)))
    return cardinal > listed.length ? [] : fromEnd ? listed.slice(-cardinal) : listed.slice(0, cardinal);
  const place = ordinal ?? cardinal ?? (fromEnd || /\b(?:top|former)\b/i.test(words) ? 1 : 0);
  return place > 0 ? ordered.slice(place - 1, place) : [];
}

/** What the latest step that named any of these things named. A plain value passes only to a slot of its own name. */
function lastNamed({ earlier }: Scene, { kind, path, pointer }: Candidate['slot'], listed: Choice[]): Choice[] {
  for (const { call } of earlier.toReversed()) {
    const own: Json | undefined = ownEntry(call.arguments, path[0]);
    if (kind !== 'thing' && own !== undefined && call.sources[pointer]) return [{ value: own, label: `${own}` }];
    const values = Object.entries(call.arguments).flatMap(([name, value]) =>
      name === path[0] || call.labels[`/${name}`] !== undefined || typeof value === 'string' ? value : [],
    );
    const named = listed.filter(({ value, label }) => values.some((one) => sameJson(one, value) || one === label));
    if (kind === 'thing' && named.length > 0) return named;
  }
  return [];
}
