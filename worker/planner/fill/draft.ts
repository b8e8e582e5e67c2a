import { isRecord } from '../../../core/json.ts';
import { validate } from '../../../core/schema/index.ts';
import type { Args, Choice, Json } from '../../../core/types.ts';
import { overlaps, type Span, type Word } from '../language/utterance.ts';
import { bestBy } from '../scoring.ts';
import { type Assignment, assign, meritOf } from './assign.ts';
import { type Cursor, type GatherOptions, gather, type Offer } from './gather.ts';
import type { Candidate, Scene } from './scene.ts';
import { alternativesOf, itemsOf, type Shape } from './shapes.ts';
import { hasProperties, type Slot, slotsOf } from './slots.ts';

/** A candidate that was given a place. */
export type Placed = Candidate & { path: (string | number)[] };

/** What the words alone say of an object. */
export interface Draft {
  placed: Placed[];
  /** Slots that the words fit in more than one way. */
  doubts: { slot: Slot; options: Choice[] }[];
  offers: Offer[];
  score: number;
}

export interface DraftOptions extends GatherOptions {
  /** Changes which slots are filled, or how keenly. */
  adjust?(slots: Slot[]): Slot[];
  /** Rules candidates out. */
  allows?(candidate: Candidate): boolean;
}

const MAX_SHAPES = 4;
const MAX_RECORDS = 12;
const MAX_OPTIONS = 6;
const MAX_NESTING = 3;
/** Choices whose merits are this near are put to the person. */
const TOO_CLOSE = 0.45;

export function setAt(root: Args, path: (string | number)[], value: Json): void {
  let parent = root as Record<string | number, Json>;
  for (const [i, key] of path.entries()) {
    const isLast = i === path.length - 1;
    const existing = Object.hasOwn(parent, key) ? parent[key] : undefined;
    if (isLast || !(isRecord(existing) || Array.isArray(existing))) {
      const child = isLast ? value : typeof path[i + 1] === 'number' ? [] : {};
      // Plain assignment would treat a parameter named `__proto__` as something else.
      Object.defineProperty(parent, key, { value: child, enumerable: true, writable: true, configurable: true });
    }
    parent = parent[key] as Record<string | number, Json>;
  }
}

export function argumentsOf(placed: Placed[]): Args {
  const args: Args = {};
  for (const { path, value } of placed) setAt(args, path, value);
  return args;
}

export function spansOf(placed: Candidate[]): Span[] {
  return placed.flatMap(({ span, items }) => items ?? [span]);
}

/** JSON as the model writes it, with a space after each comma and colon. */
export function asWritten(value: Json): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
}

/** Fills the object at the cursor. Of a union's shapes, the one that the words fit best is taken. */
export async function draftObject(
  scene: Scene,
  cursor: Cursor,
  shapes: Shape[],
  options: DraftOptions,
  nesting = 0,
): Promise<Draft> {
  const drafts: Draft[] = [];
  for (const shape of shapes.slice(0, MAX_SHAPES)) {
    const slots = slotsOf(shape, scene.tool.parameters);
    const offers = await gather(scene, cursor, options.adjust?.(slots) ?? slots, options);
    for (const offer of offers) offer.candidates = offer.candidates.filter(options.allows ?? (() => true));
    const draft = draftFrom(scene, offers, assign(offers, scene.weights)[0]);
    for (const { slot } of nesting < MAX_NESTING ? unfilled(draft) : [])
      await addNested(scene, cursor, slot, draft, options, nesting + 1);
    drafts.push(draft);
  }
  const lacks = (draft: Draft): number =>
    unfilled(draft).filter(({ slot }) => slot.isRequired && !isConstant(slot)).length;
  return (
    bestBy(drafts, 1, (draft) => draft.score - 5 * lacks(draft))[0] ?? { placed: [], doubts: [], offers: [], score: 0 }
  );
}

export function isConstant({ shapes }: Slot): boolean {
  return shapes.length === 1 && shapes[0].enum?.length === 1;
}

export function unfilled({ offers, placed }: Draft): Offer[] {
  return offers.filter(({ slot }) => !placed.some(({ path }) => slot.path.every((key, i) => key === path[i])));
}

export function draftFrom(scene: Scene, offers: Offer[], { picks, score }: Assignment): Draft {
  const draft: Draft = { placed: [], doubts: [], offers, score };
  for (const [i, pick] of picks.entries()) {
    if (!pick) continue;
    const options = readingsOf(scene, offers[i], pick);
    if (options.length > 1 || pick.isGuess) draft.doubts.push({ slot: offers[i].slot, options });
    else draft.placed.push({ ...pick, path: offers[i].slot.path });
  }
  return draft;
}

/** Everything that the words of a pick could mean equally well. */
function readingsOf({ weights }: Scene, { candidates, choices = [] }: Offer, pick: Candidate): Choice[] {
  if (pick.twin !== undefined) return [pick.value, pick.twin].map((value) => ({ value, label: String(value) }));
  const floor = meritOf(pick, weights) - TOO_CLOSE;
  const rivals = candidates.filter(
    (other) => other.label !== undefined && overlaps(other.span, pick.span) && meritOf(other, weights) >= floor,
  );
  const listed = ({ value }: Candidate): number => choices.findIndex((choice) => choice.value === value);
  const inPageOrder = rivals.slice(0, MAX_OPTIONS).sort((a, b) => listed(a) - listed(b));
  return inPageOrder.map(({ value, label = '' }) => ({ value, label }));
}

/** Unions of objects and lists of objects are filled after the slots around them, each as an object of its own. */
async function addNested(
  scene: Scene,
  cursor: Cursor,
  slot: Slot,
  draft: Draft,
  options: DraftOptions,
  nesting: number,
): Promise<void> {
  const root = scene.tool.parameters;
  const list = slot.shapes.find((shape) => shape.type === 'array');
  const shapes = (list ? alternativesOf(itemsOf(list), root) : slot.shapes).filter(hasProperties);
  const schema = list ? itemsOf(list) : slot.schema;
  const values: Args[] = [];
  while (shapes.length > 0 && values.length < (list ? (list.maxItems ?? MAX_RECORDS) : 1)) {
    const earlier = list ? `[${values.map((value) => `${asWritten(value)}, `).join('')}` : '';
    const inner = { state: cursor.state, written: `${cursor.written}{"${slot.lead} ${earlier}` };
    const used = spansOf(draft.placed);
    const allows = ({ span }: Candidate): boolean => !used.some((other) => overlaps(other, span));
    const item = await draftObject(
      scene,
      inner,
      shapes,
      { isTopLevel: false, allows: (c) => allows(c) && (options.allows?.(c) ?? true) },
      nesting,
    );
    if (item.placed.length === 0) return;
    // A union's tag follows from the shape that the words selected.
    const tags = unfilled(item).filter((offer) => offer.slot.isRequired && isConstant(offer.slot));
    const placed = [
      ...item.placed,
      ...tags.map(({ slot: tag }) => ({
        ...item.placed[0],
        items: undefined,
        from: 'choice' as const,
        path: tag.path,
        value: tag.shapes[0].enum?.[0] ?? null,
      })),
    ];
    const value = argumentsOf(placed);
    if (validate(schema, value, root).length > 0) return;
    const parent = list ? [...slot.path, values.length] : slot.path;
    draft.placed.push(...placed.map((one) => ({ ...one, path: [...parent, ...one.path] })));
    draft.score += item.score;
    values.push(value);
  }
}

/** The words that neither the tool's vocabulary nor its arguments account for. */
export function unexplained({ utterance, toolStems }: Scene, draft: Draft): Word[] {
  const spans = spansOf(draft.placed);
  const isDescribed = (word: Word): boolean =>
    toolStems.has(word.stem) || draft.offers.some(({ slot }) => slot.descriptionStems.has(word.stem));
  return utterance.words.filter(
    (word) => word.isContent && !isDescribed(word) && !spans.some((span) => overlaps(span, word)),
  );
}
