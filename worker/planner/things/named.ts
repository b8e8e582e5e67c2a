// A thing that is needed, and that the words name in full, is not asked for because the reader missed it.

import { ownEntry } from '../../../core/json.ts';
import { overlaps, type Span } from '../../../core/text/spans.ts';
import { stemsOf } from '../../../core/text/words.ts';
import type { Choice } from '../../../core/types.ts';
import type { Candidate, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import type { Word } from '../utterance.ts';
import { columnsOf } from './catalog.ts';
import { listedFor, selectedFor } from './references.ts';

/** Where the words say one of the thing's names, word for word. */
function mentionsOf({ label, aliases = [] }: Pick<Choice, 'label' | 'aliases'>, words: Word[]): Span[] {
  return [label, ...aliases].flatMap((name) => {
    const stems = stemsOf(name);
    return words.flatMap(({ start }, at) => {
      const run = words.slice(at, at + stems.length);
      const isSaid = run.length === stems.length && run.every(({ stem }, i) => stem === stems[i]);
      return isSaid && run.some(({ isContent }) => isContent) ? { start, end: run[run.length - 1].end } : [];
    });
  });
}

/**
 * The words that a value needs. The reader's mark on a thing often runs past its name, and a description such as "all
 * prices" may name a field for another parameter too.
 */
function claimOf(scene: Scene, { slot, span, value }: Candidate): Span[] {
  const words = scene.utterance.within(span);
  if (slot.kind !== 'thing') return [span];
  if (value === undefined) {
    const fields = columnsOf(listedFor(scene, slot)).flatMap((column) => mentionsOf({ label: column.name }, words));
    return words.filter((word) => !fields.some((field) => overlaps(field, word)));
  }
  const own = slot.options.flatMap((thing) => (thing.value === value ? mentionsOf(thing, words) : []));
  return own.length > 0 ? own : [span];
}

export function withNamedThings(scene: Scene, picks: Candidate[]): Candidate[] {
  const { form, tool, utterance, roles } = scene;
  const isLacking = (slot: Slot): boolean =>
    slot.kind === 'thing' &&
    slot.isRequired &&
    !picks.some((pick) => pick.slot === slot) &&
    !ownEntry(tool.defaults, slot.path[0]) &&
    selectedFor(scene, slot).length === 0;
  const lacking = form.fields.filter(isLacking);
  if (lacking.length === 0) return picks;
  // The "archive" of "archive a note" is the action, though a note may be called that.
  const action = stemsOf(form.name);
  const taken = [
    ...picks.flatMap((pick) => claimOf(scene, pick)),
    ...roles,
    ...utterance.words.filter(({ stem }) => action.includes(stem)),
  ];
  const found = lacking.flatMap((slot) => {
    const named = slot.options.flatMap((thing): Candidate[] => {
      const span = mentionsOf(thing, utterance.words).find((one) => !taken.some((other) => overlaps(one, other)));
      return span ? [{ slot, span, value: thing.value, label: thing.label, merit: 0 }] : [];
    });
    return named.length === 1 ? named : [];
  });
  // Words that would do for two parameters settle neither.
  return [...picks, ...found.filter((one) => !found.some((other) => other !== one && overlaps(one.span, other.span)))];
}
