// A thing that the words name in full is not asked for, or passed over, because the reader missed some of them.

import { ownEntry } from '../../../core/json.ts';
import { contains, overlaps, type Span } from '../../../core/text/spans.ts';
import { stemsOf } from '../../../core/text/words.ts';
import type { Choice } from '../../../core/types.ts';
import { toText } from '../convert/text.ts';
import type { Candidate, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import type { Word } from '../utterance.ts';
import { columnsOf } from './catalog.ts';
import { FOLLOWING, PRECEDING } from './lexicon.ts';
import { listedFor, selectedFor } from './references.ts';

/** Where the words say one of the thing's names, word for word. */
export function mentionsOf({ label, aliases = [] }: Pick<Choice, 'label' | 'aliases'>, words: Word[]): Span[] {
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

/** "The button text" is not the button, where something has that longer name. */
export function withLongestNames({ utterance }: Scene, picks: Candidate[]): Candidate[] {
  return picks.map((pick) => {
    const { slot, span, value } = pick;
    const thing = slot.kind === 'thing' ? slot.options.find((option) => option.value === value) : undefined;
    const own = thing ? mentionsOf(thing, utterance.words).filter((name) => overlaps(name, span)) : [];
    const isLonger = (name: Span): boolean =>
      contains(name, span) &&
      own.every((short) => contains(name, short) && !contains(short, name)) &&
      !picks.some((other) => other !== pick && overlaps(other.span, name));
    const longer = (own.length > 0 ? slot.options : []).flatMap((other) => {
      const name = mentionsOf(other, utterance.words).find(isLonger);
      return name ? { ...pick, span: name, value: other.value, label: other.label } : [];
    });
    return longer.length === 1 ? longer[0] : pick;
  });
}

/** In "titled Costs after Outlook", the text ends where an option for a place and a thing's whole name begin. */
export function withPlaceParted(scene: Scene, picks: Candidate[]): Candidate[] {
  const { form, utterance } = scene;
  const open = form.fields.filter((slot) => !picks.some((pick) => pick.slot === slot));
  const [target, ...more] = open.filter(({ kind }) => kind === 'thing');
  if (!target || more.length > 0) return picks;
  for (const pick of picks) {
    if (pick.slot.kind !== 'text' || utterance.quotations.some((one) => overlaps(one, pick.span))) continue;
    const words = utterance.within(pick.span);
    // A word with a capital is part of a title.
    const at = words.findLastIndex(({ text }) => FOLLOWING.test(text) || PRECEDING.test(text));
    const [joint, rest] = [words[at], words.slice(at + 1)];
    const place = form.fields.find(
      ({ kind, options }) => kind === 'enum' && options.some(({ value }) => value === joint?.text),
    );
    if (at < 1 || !place) continue;
    const nouns = stemsOf(form.name);
    const isAllOf = (name: Span): boolean =>
      rest.every((word) => contains(name, word) || !word.isContent || nouns.includes(word.stem));
    const things = target.options.filter((thing) => mentionsOf(thing, rest).some(isAllOf));
    const [text] = toText(scene, pick.slot, { start: pick.span.start, end: words[at - 1].end });
    if (things.length !== 1 || !text) continue;
    const [{ value, label }] = things;
    return [
      ...picks.filter((other) => other !== pick && other.slot !== place),
      { ...pick, ...text },
      { slot: place, span: joint, value: joint.text, label: '', merit: 0 },
      { slot: target, span: { start: rest[0].start, end: pick.span.end }, value, label, merit: 0 },
    ];
  }
  return picks;
}

/** "The pupils by age" names two columns, but one only in the words by which the tool itself speaks of its subject. */
export function withoutSubject({ form, utterance }: Scene, picks: Candidate[]): Candidate[] {
  const subject = stemsOf(form.description);
  return picks.map((pick) => {
    const { slot, span, merit } = pick;
    const named = (slot.kind === 'thing' && !slot.isList ? slot.options : []).flatMap((thing) => {
      const [name] = mentionsOf(thing, utterance.within(span));
      return name ? { thing, name } : [];
    });
    if (named.length !== 2 || overlaps(named[0].name, named[1].name)) return pick;
    const [meant, other] = named.filter(
      ({ name }) => !utterance.within(name).every(({ stem }) => subject.includes(stem)),
    );
    return meant && !other ? { slot, span, merit, value: meant.thing.value, label: meant.thing.label } : pick;
  });
}
