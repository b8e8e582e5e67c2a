import { overlaps, type Span } from '../../core/text/spans.ts';
import type { Choice, Json, Source } from '../../core/types.ts';
import { itemsAt, type Path } from './call-builder.ts';
import { type Candidate, changesIn, isPronoun, type Scene, type Session } from './scene.ts';
import type { Slot } from './slots.ts';
import { keyOf } from './things/catalog.ts';
import { SEVERAL } from './things/lexicon.ts';
import { continuations, exceptionsTo, withoutFragments } from './things/picks.ts';
import { isAllInside, type Referents, referents } from './things/references.ts';
import { asOptions } from './types.ts';

/** A value with a place in the arguments. */
export type Placed = {
  slot: Slot;
  path: Path;
  value: Json;
  span: Span;
  label?: string;
  /** Where it came from, if the words only refer to it. */
  source?: Source;
};

/** What the words alone say of one call. */
export interface Draft {
  placed: Placed[];
  /** Slots that the words speak of, but give no one value for. */
  doubts: { slot: Slot; options?: Choice[] }[];
}

type Entry = Candidate & { source?: Source };

/** One draft, or several where a single parameter was given several values: "the weather in Rome and Cairo". */
export async function draftsOf(session: Session, scene: Scene, picks: Candidate[]): Promise<Draft[]> {
  // A read can be asked for again, so words that are more likely nothing than a value hold none up.
  const isWhisper = ({ value, reference, merit, slot }: Candidate): boolean =>
    scene.tool.effect === 'read_only' &&
    slot.kind === 'thing' &&
    !slot.standing &&
    value === undefined &&
    !reference &&
    merit < 0;
  const bySlot = new Map<Slot, Entry[]>();
  for (const slot of scene.form.fields) {
    const own = picks.filter((pick) => pick.slot === slot && !isWhisper(pick));
    if (own.length > 0) bySlot.set(slot, await resolved(session, scene, withoutFragments(scene, own), picks));
  }
  const singles = [...bySlot].filter(([{ isList }]) => !isList).map(([, entries]) => entries);
  return aligned(singles).map((entries): Draft => {
    const draft: Draft = { placed: [], doubts: [] };
    for (const entry of entries) place(draft, entry, entry.slot.path);
    addLists(draft, bySlot);
    draft.doubts.push(...unmetChange(scene, draft));
    return draft;
  });
}

/** What one run of words comes to. Words that name no one thing, or begin with "all", may describe several. */
async function entriesOf(session: Session, scene: Scene, pick: Candidate, all: Candidate[]): Promise<Entry[]> {
  const { slot, span, value, reference } = pick;
  const isQuantified = (): boolean => scene.utterance.within(span).some(({ lower }) => SEVERAL.test(lower));
  const mayDescribe = slot.kind === 'thing' && (value === undefined || (isQuantified() && !isNamedWhole(scene, pick)));
  if (!reference && !mayDescribe) return [pick];
  const isTied = (pick.options?.length ?? 0) > 1;
  const isOpenEnded = reference ? !isPronoun(reference) : isTied;
  const { spans, isNeeded } = isOpenEnded ? continuations(scene, pick, all) : { spans: [], isNeeded: false };
  const describing = reference === 'all' ? 'matching' : reference;
  let found: Referents | undefined;
  for (const longer of spans) {
    const own = await referents(session, scene, { slot, span: longer, reference: describing });
    if (own.isNarrowed && (own.source || !found)) found = own;
    if (found?.source) break;
  }
  const { things, source } = found ?? (isNeeded ? { things: [] } : await referents(session, scene, pick));
  if (source && things.length > 0) {
    return things.flatMap(({ value, label }) =>
      (slot.isList ? [value].flat() : [value]).map((one) => ({ ...pick, value: one, label, source })),
    );
  }
  return [things.length > 0 && value === undefined && !isTied ? { ...pick, options: asOptions(things) } : pick];
}

function isNamedWhole({ utterance }: Scene, { span, label = '' }: Candidate): boolean {
  return utterance
    .within(span)
    .every(({ lower, isContent }) => label.toLowerCase().includes(lower) || (!isContent && !SEVERAL.test(lower)));
}

/** "Not the audit", said of a call, is an exception to the list that the call has. */
function itemsBefore({ revising }: Scene, { slot, span }: Candidate): Entry[] {
  const items = revising && slot.isList ? itemsAt(revising.call, slot.path) : [];
  return items.map(({ value, label, source }) => ({ slot, span, merit: 0, value, label, source }));
}

/** "The box and everything in it" asks for the box, and never for all things. */
function isContentOfNamed(scene: Scene, { span, value }: Candidate, picks: Candidate[]): boolean {
  const followsName = picks.some((other) => other.value !== undefined && other.span.end <= span.start);
  return value === undefined && followsName && isAllInside(scene, span);
}

/** A slot's values, with references looked up and exclusions taken out. */
async function resolved(session: Session, scene: Scene, picks: Candidate[], all: Candidate[]): Promise<Entry[]> {
  const [{ slot, span }] = picks;
  const exceptions = exceptionsTo(scene, picks, all);
  const isExcluded = (pick: Candidate): boolean =>
    exceptions.some((run) => overlaps(run, pick.span) && (run.start <= pick.span.start || !pick.reference));
  // A description ends where its exception begins.
  const cut = (pick: Candidate): Candidate => {
    const run = exceptions.find(({ start }) => start > pick.span.start && start < pick.span.end);
    return run && pick.reference
      ? { ...pick, span: { start: pick.span.start, end: run.start }, reference: 'matching' }
      : pick;
  };
  const entriesOfAll = async (some: Candidate[]): Promise<Entry[]> =>
    (await Promise.all(some.map((pick) => entriesOf(session, scene, cut(pick), all)))).flat();
  const included = picks.filter((pick) => !isExcluded(pick) && !isContentOfNamed(scene, pick, picks));
  const wanted = included.length > 0 ? await entriesOfAll(included) : itemsBefore(scene, picks[0]);
  const isBulk = wanted.length > 1 && wanted.some(({ source }) => source);
  // The reader may mark an exception and nothing in it. Its words after the first then say what is left out.
  const unmarked = exceptions
    .filter((run) => isBulk && !picks.some((pick) => isExcluded(pick) && overlaps(run, pick.span)))
    .map((run): Candidate => {
      const start = scene.utterance.within(run)[1]?.start ?? run.end;
      return { slot, span: { start, end: run.end }, merit: 0, reference: 'matching' };
    });
  const excluded = await entriesOfAll([...picks.filter(isExcluded), ...unmarked]);
  const keys = new Set(wanted.map(({ value }) => keyOf(value ?? null)));
  const leftOut = excluded.map(({ value, options = [] }) => {
    const among = options.filter((option) => keys.has(keyOf(option.value)));
    return value ?? (among.length === 1 ? among[0].value : undefined);
  });
  const gone = new Set(leftOut.map((value) => keyOf(value ?? null)));
  const kept = wanted.filter(({ value }) => value === undefined || !gone.has(keyOf(value)));
  // An exception that names nothing known cannot be honoured, so nothing is assumed.
  if (kept.length === 0 || leftOut.includes(undefined)) return [{ slot, span, merit: 0 }];
  // "It" beside a name means the same thing again.
  const isNamed = kept.some(({ reference }) => !isPronoun(reference));
  const isEcho = ({ reference, source }: Entry): boolean =>
    isNamed && isPronoun(reference) && !(slot.isList && reference === 'selected' && source);
  return distinct(
    kept.filter((entry) => !isEcho(entry)),
    slot,
  );
}

/** A thing or an option counts once. Plain values may repeat, as may anything in a list of records. */
function distinct(entries: Entry[], { isList, recordDepth }: Slot): Entry[] {
  const seen = new Set<string | number>();
  return entries.filter(({ value = null, label, source }) => {
    if (label === undefined || recordDepth || !(isList || source)) return true;
    return !seen.has(keyOf(value)) && seen.add(keyOf(value));
  });
}

/** Rows of values that go together. A column with one value serves every row, and a shorter one those after it. */
function aligned(columns: Entry[][]): Entry[][] {
  const longest = columns.reduce((best, column) => (column.length > best.length ? column : best), []);
  if (longest.length === 0) return [[]];
  return longest.map((lead, i) =>
    columns.map((column) =>
      column.length === longest.length
        ? column[i]
        : (column.findLast(
            ({ span }) =>
              span.start < (longest[i + 1]?.span.start ?? Infinity) &&
              (span.start < lead.span.start || column.length === 1 || i > 0),
          ) ?? column[0]),
    ),
  );
}

function place(draft: Draft, { slot, value, span, label, options, source }: Entry, path: Path): void {
  if (value === undefined) draft.doubts.push({ slot, options });
  else draft.placed.push({ slot, path, value, span, label, source });
}

function addLists(draft: Draft, bySlot: Map<Slot, Entry[]>): void {
  const records = new Map<string, Entry[][]>();
  for (const [slot, entries] of bySlot) {
    const list = JSON.stringify(slot.path.slice(0, slot.recordDepth));
    if (slot.recordDepth) records.set(list, [...(records.get(list) ?? []), entries]);
    else if (slot.isList) {
      const unclear = entries.find(({ value }) => value === undefined);
      if (unclear) place(draft, unclear, slot.path);
      else for (const [i, entry] of entries.entries()) place(draft, entry, [...slot.path, i]);
    }
  }
  for (const columns of records.values()) {
    for (const [i, entries] of aligned(columns).entries()) {
      for (const entry of entries) {
        const { path, recordDepth, shapes } = entry.slot;
        const inner = shapes.some(({ type }) => type === 'array') ? [0] : [];
        place(draft, entry, [...path.slice(0, recordDepth), i, ...path.slice(recordDepth), ...inner]);
      }
    }
  }
}

/** "Up by two" to a tool that only sets a level: the level is asked for. */
function unmetChange(scene: Scene, { placed, doubts }: Draft): Draft['doubts'] {
  const isTaken = (change: Span): boolean => placed.some(({ span }) => overlaps(change, span));
  if (changesIn(scene).every(isTaken) || doubts.length > 0) return [];
  const amounts = scene.form.fields.filter(({ kind }) => kind === 'number' || kind === 'moment');
  const isGiven = amounts.some((slot) => slot.hasDefault || placed.some((one) => one.slot === slot));
  return isGiven ? [] : amounts.slice(0, 1).map((slot) => ({ slot }));
}
