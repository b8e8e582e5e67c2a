import { ownEntry } from '../../../core/json.ts';
import { around, type Span } from '../../../core/text/spans.ts';
import type { Choice, Source } from '../../../core/types.ts';
import type { Reference } from '../../reader/types.ts';
import { isPronoun, type Scene, type Session } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { byValue, keyOf, speakersIn, visibleOf } from './catalog.ts';
import { describe, type Setting } from './describe.ts';
import { lastNamed, recall } from './earlier.ts';
import { ANAPHOR, INSIDE_IT, POINTER, SELECTED, SEVERAL, SPEAKER } from './lexicon.ts';
import { Phrase } from './phrase.ts';

/** With a `source`, the things that words mean. Without one, the likeliest, for the person to pick from. */
export type Referents = { things: Choice[]; source?: Source; isNarrowed?: boolean };

export const listedFor = ({ things }: Scene, slot: Slot): Choice[] => things.get(slot.path[0]) ?? slot.options;

/** What the page's `defaults` give. A list of values stands for the things that have them. */
export async function supplied(scene: Scene, slot: Slot): Promise<Choice[]> {
  const choice = slot.path.length === 1 ? await ownEntry(scene.tool.defaults, slot.path[0])?.() : undefined;
  if (!choice || !slot.isList || !Array.isArray(choice.value)) return choice ? [choice] : [];
  const listed = byValue(listedFor(scene, slot));
  return choice.value.map((value) => listed.get(keyOf(value)) ?? { value, label: choice.label });
}

export const selectedFor = (scene: Scene, slot: Slot): Choice[] =>
  listedFor(scene, slot).filter(({ selected }) => selected);

async function onPage(scene: Scene, slot: Slot): Promise<Referents | undefined> {
  const selected = selectedFor(scene, slot);
  const things = selected.length > 0 ? selected : await supplied(scene, slot);
  return things.length > 0 ? { things, source: { from: 'page' } } : undefined;
}

/** A plain value passes only to a slot of its own name, and keeps its source, so that "it" cannot make it grounded. */
function saidBefore({ earlier }: Scene, { path, pointer }: Slot): Referents | undefined {
  const call = earlier.findLast((step) => step.call.sources[pointer])?.call;
  const value = call && ownEntry(call.arguments, path[0]);
  return call && value !== undefined
    ? { things: [{ value, label: `${value}` }], source: call.sources[pointer] }
    : undefined;
}

/** "This" looks to the page first, and "it" to the conversation. The one that agrees in number wins. */
async function pointedAt(scene: Scene, phrase: Phrase, setting: Setting): Promise<Referents> {
  const { slot, listed, reference } = setting;
  const page = await onPage(scene, slot);
  const talk = slot.kind === 'thing' ? await recall(scene, setting) : saidBefore(scene, slot);
  const inOrder = (reference === 'earlier' ? [talk, page] : phrase.has(SELECTED) ? [page] : [page, talk]).filter(
    (one) => one !== undefined,
  );
  const isOne = phrase.has(/^(?:it|its|this|that|one|him|her)$/) && !phrase.has(SEVERAL);
  const visible = visibleOf(listed);
  const [first = { things: visible.length === 1 ? visible : [], source: { from: 'page' } }] = inOrder;
  // "This" may mean a whole selection, but "it" is never all that a filter shows.
  if (isOne && first.things.length > 1 && first !== page)
    return page?.things.length === 1 ? page : { things: first.things };
  if (slot.kind !== 'thing' || phrase.words.length < 3) return first;
  const pool = first.things.map((thing) => byValue(listed).get(keyOf(thing.value)) ?? thing);
  const narrowed = await describe(phrase, setting, pool);
  return narrowed.isNarrowed && narrowed.things.length > 0 ? { ...first, things: narrowed.things } : first;
}

/** Whether words are like "everything in it", of which the reader may mark only the start. */
export function isAllInside({ utterance }: Scene, span: Span): boolean {
  const words = utterance.copy(around(span, ...utterance.after(span, 2)));
  return utterance.within(span).some(({ lower }) => SEVERAL.test(lower)) && INSIDE_IT.test(words);
}

/** The things that words mean without naming one. With no `reference`, the words were taken for a name that nothing has. */
export async function referents(
  session: Session,
  scene: Scene,
  { slot, span, reference: taken }: { slot: Slot; span: Span; reference?: Reference },
): Promise<Referents> {
  const phrase = new Phrase(scene, span);
  const selection = phrase.takeWord(SELECTED);
  if (selection && phrase.takeWithNegation(selection)) return { things: [] };
  const isEvery = !taken && phrase.has(/^(?:both|all)$/);
  const reference = selection ? 'selected' : isEvery ? 'all' : taken;
  const setting: Setting = { session, slot, reference, listed: listedFor(scene, slot) };
  const speakers = phrase.words.every(({ lower }) => SPEAKER.test(lower)) ? speakersIn(setting.listed) : [];
  if (speakers.length === 1) return { things: speakers, source: { from: 'choice' } };
  if (isPronoun(reference)) {
    // With no word that points, "my tasks" or "the ticked ones" may be told by their fields.
    const describes = slot.kind === 'thing' && !selection && !phrase.has(POINTER) && phrase.words.length > 1;
    const described = describes ? await referents(session, scene, { slot, span, reference: 'matching' }) : undefined;
    return described?.source && described.isNarrowed ? described : pointedAt(scene, phrase, setting);
  }

  // "All of them" and "the cheapest of those" choose among what was last spoken of, or is selected.
  const among =
    phrase.has(ANAPHOR) && reference !== 'position'
      ? ({ ...setting, reference: phrase.has(/^these$/) ? 'selected' : 'earlier' } as const)
      : undefined;
  const pool = among && (await pointedAt(scene, new Phrase(scene, { start: span.end, end: span.end }), among));
  const named = lastNamed(scene.earlier, setting);
  // What is inside a thing that the same message names is not all that is listed.
  const isJustNamed = named.length > 0 && scene.earlier.at(-1)?.words?.message === scene.utterance.message;
  if (isJustNamed && isAllInside(scene, span)) return { things: [] };
  const focus = named.length > 0 ? named : selectedFor(scene, slot);
  const within = pool && pool.things.length > 1 ? pool : undefined;
  const { things, isSure, isNarrowed, isPlural } = await describe(phrase, { ...setting, focus }, within?.things);
  if (!isNarrowed && !(isSure && (reference === 'all' || (reference === 'matching' && phrase.has(SEVERAL))))) {
    // "The list" says no more than "this" does, unless it has words that nothing matched.
    if (!reference && !phrase.has(/^the$/)) return { things: [] };
    const isBare = isSure && !phrase.has(/^(?:an?|some|my|mine)$/) && phrase.left.length === phrase.words.length;
    const page = isSure ? await onPage(scene, slot) : undefined;
    return page ?? (isBare && named.length === 1 ? { things: named, source: { from: 'choice' } } : { things: [] });
  }
  // "My tasks" are not all tasks, if the page does not say who is speaking.
  if (!isNarrowed && phrase.has(SPEAKER) && reference === 'matching') return { things: [] };
  // A total for "North" is over all that are so called, where an edit would ask which.
  const isDescription = reference === 'matching' || (!reference && scene.tool.effect === 'read_only');
  const takesAll = reference === 'all' || (slot.isList && isDescription && !phrase.has(/^one$/));
  const isMeant = isSure && (things.length === 1 || isPlural || takesAll);
  return { things, isNarrowed, source: isMeant ? (within?.source ?? { from: 'choice' }) : undefined };
}
