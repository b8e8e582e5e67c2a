import { validate } from '../../../core/schema/index.ts';
import type { Choice } from '../../../core/types.ts';
import type { State } from '../../models/types.ts';
import { contains, overlaps, type Span } from '../language/utterance.ts';
import { shorten } from '../prompt/describe.ts';
import { chanceOf, type Probe, readAfter, together } from '../prompt/probe.ts';
import { evidence, graded } from '../scoring.ts';
import { momentFormsOf } from '../values/moment-forms.ts';
import { choiceCandidates } from './candidates/choice.ts';
import {
  codeCandidates,
  literalCandidates,
  momentCandidates,
  takesCode,
  unitCandidates,
} from './candidates/converted.ts';
import { numberCandidates, numberListCandidates } from './candidates/number.ts';
import { asLists, booleanCandidates, enumCandidates, supportForBoolean, supportForEnum } from './candidates/option.ts';
import { textCandidates, textListCandidates } from './candidates/text.ts';
import { isSaidOfSeveral } from './cues.ts';
import type { Candidate, OpenObject, Scene } from './scene.ts';
import { alternativesOf, itemsOf, type Shape } from './shapes.ts';
import type { Slot } from './slots.ts';

/** Where an object begins: after `state` and the JSON in `written`. */
export type Cursor = { state: State; written: string };

/** What the words offer for one slot. */
export interface Offer {
  slot: Slot;
  candidates: Candidate[];
  /** The page's list, when the slot has `choices`. */
  choices?: Choice[];
  /** Words that seem to name a choice, though none matches them. */
  unmatched?: Span;
}

export interface GatherOptions {
  /** False inside a list of objects: `choices` are keyed by the tool's own parameters. */
  isTopLevel: boolean;
  /** The words that earlier calls or items took. */
  used?: Span[];
}

// biome-ignore lint/correctness/useYield: a probe that needs no pass
function* known(candidates: Candidate[]): Probe<Candidate[]> {
  return candidates;
}

/** Opens an object at the cursor, and collects valid candidates for each of its slots in shared passes. */
export async function gather(
  scene: Scene,
  cursor: Cursor,
  slots: Slot[],
  { isTopLevel, used }: GatherOptions,
): Promise<Offer[]> {
  if (slots.length === 0) return [];
  const keys = slots.map((slot) => scene.tokenizer.encode(slot.lead)[0]);
  const { state, next } = await scene.run(readAfter(cursor.state, scene.tokenizer.encode(`${cursor.written}{"`), keys));
  const open: OpenObject = { ...scene, state, slots };

  const offers: Offer[] = [];
  const probes: Probe<Candidate[][]>[] = [];
  for (const slot of slots) {
    const search = isTopLevel && slot.path.length === 1 ? ownEntry(scene.tool.choices, slot.path[0]) : undefined;
    const chosen = search ? await choiceCandidates(open, slot, search) : { candidates: [] };
    const isList = slot.shapes.every((shape) => shape.type === 'array');
    offers.push({
      slot,
      ...chosen,
      candidates: search && isList ? asChoiceLists(chosen.candidates) : chosen.candidates,
    });
    const own = [];
    for (const shape of search ? [] : slot.shapes) own.push(...(await probesFor(open, slot, shape)));
    probes.push(together(own));
  }

  const found = await scene.run(together(probes));
  for (const [i, offer] of offers.entries()) {
    const isValid = ({ value }: Candidate): boolean =>
      validate(offer.slot.schema, value, scene.tool.parameters).length === 0;
    // "For six", where four is the most, must be asked about, not quietly replaced by a default.
    const isOutOfRange = ({ value, features }: Candidate): boolean =>
      isTopLevel && typeof value === 'number' && (features['number.chance'] > 0.2 || features['number.cueAfter'] > 0);
    offer.candidates = [...offer.candidates, ...found[i].flat()].flatMap((candidate) => {
      if (isValid(candidate)) return candidate;
      return isOutOfRange(candidate)
        ? { ...candidate, features: { ...candidate.features, 'number.isOutOfRange': 1 } }
        : [];
    });
    for (const candidate of offer.candidates) {
      const { features, span } = candidate;
      candidate.isShared = isSaidOfSeveral(scene, span);
      const keyChance = offer.slot.isRequired ? 0 : chanceOf(next, [keys[i]]);
      const isRepeated = used?.some((other) => overlaps(other, span)) ?? false;
      Object.assign(features, evidence('slot', { isRepeated }));
      if ('text.opens' in features) Object.assign(features, evidence('text', { keyOpens: graded(keyChance) }));
    }
  }
  await compareMeanings(scene, offers);
  return offers;
}

export function ownEntry<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

async function probesFor(scene: OpenObject, slot: Slot, shape: Shape): Promise<Probe<Candidate[]>[]> {
  if (shape.enum) return [enumCandidates(scene, slot, shape, await supportForEnum(scene, slot, shape.enum))];
  switch (shape.type) {
    case 'boolean':
      return [booleanCandidates(scene, slot, shape, await supportForBoolean(scene, slot))];
    case 'integer':
    case 'number':
      return [numberCandidates(scene, slot, shape)];
    case 'object':
      return [known(literalCandidates(scene, slot))];
    case 'array':
      return listProbesFor(scene, slot, shape);
    case 'string': {
      const forms = momentFormsOf(shape, slot.name);
      if (forms.length > 0) return [known(momentCandidates(scene, slot, forms))];
      return [
        textCandidates(scene, slot, shape),
        known(unitCandidates(scene, slot)),
        ...(takesCode(slot) ? [codeCandidates(scene, slot)] : []),
      ];
    }
    default:
      return [
        textCandidates(scene, slot, shape),
        numberCandidates(scene, slot, shape),
        known(literalCandidates(scene, slot)),
      ];
  }
}

async function listProbesFor(scene: OpenObject, slot: Slot, list: Shape): Promise<Probe<Candidate[]>[]> {
  const [item = {}] = alternativesOf(itemsOf(list), scene.tool.parameters);
  if (item.enum) {
    const single = enumCandidates(scene, slot, item, await supportForEnum(scene, slot, item.enum), ' [');
    return [mapped(single, asLists)];
  }
  if (item.type === 'integer' || item.type === 'number') return [numberListCandidates(scene, slot, item)];
  if (item.type && item.type !== 'string') return [known(literalCandidates(scene, slot))];
  const forms = momentFormsOf(item, slot.name);
  if (forms.length > 0) return [known(asOneList(momentCandidates(scene, slot, forms)))];
  return [textListCandidates(scene, slot, item), ...(item.type ? [] : [numberListCandidates(scene, slot, item)])];
}

function* mapped<A, B>(probe: Probe<A>, map: (result: A) => B): Probe<B> {
  return map(yield* probe);
}

function asOneList(items: Candidate[]): Candidate[] {
  if (items.length === 0) return [];
  const label = items[0].label && items.map((item) => item.label).join(', ');
  return [
    {
      ...items[0],
      twin: undefined,
      label,
      value: items.map(({ value }) => value),
      items: items.map(({ span }) => span),
    },
  ];
}

/** The best choice for each thing that was named. */
function asChoiceLists(candidates: Candidate[]): Candidate[] {
  const picked: Candidate[] = [];
  for (const candidate of candidates.filter(({ isGuess }) => !isGuess)) {
    if (!picked.some((other) => overlaps(other.span, candidate.span) || other.value === candidate.value))
      picked.push(candidate);
  }
  return asOneList(picked.sort((a, b) => a.span.start - b.span.start));
}

/** The model hardly knows a cinema from a film, but the embedder does: it compares each run with each slot. */
async function compareMeanings(scene: Scene, offers: Offer[]): Promise<void> {
  const textual = offers.filter(({ candidates }) => candidates.some(({ features }) => 'text.opens' in features));
  if (textual.length < 2) return;
  const meanings = textual.map(({ slot }) => `${slot.name}: ${shorten(slot.description, 120)}`);
  const leaders = textual.map(({ candidates }) => candidates.filter(({ features }) => features['text.chance'] > 0.1));
  for (const [i, { candidates }] of textual.entries()) {
    const runs = candidates.filter(({ features }) => 'text.opens' in features);
    const similarities = await scene.vectors.compare(
      runs.map(({ span, items }) => shorten(scene.utterance.copy(items?.[0] ?? span), 100)),
      meanings,
    );
    for (const [j, { features, span }] of runs.entries()) {
      const others = similarities[j].filter((_, other) => other !== i);
      const isContested = leaders.some(
        (rivals, other) => other !== i && rivals.some((rival) => contains(rival.span, span)),
      );
      const lead = similarities[j][i] - Math.max(...others);
      Object.assign(features, evidence('text', { similarityLead: 4 * lead, isContested }));
    }
  }
}
