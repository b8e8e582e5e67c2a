// From the values that the words offer to the arguments of each call.
import { sameJson } from '../../core/json.ts';
import { contains, overlaps, type Span } from '../../core/text/spans.ts';
import type { Choice, Json } from '../../core/types.ts';
import type { Candidate, Scene } from './scene.ts';
import type { Slot } from './slots.ts';
import { referents } from './things/references.ts';

/** A value with a place in the arguments. */
export type Placed = {
  slot: Slot;
  path: (string | number)[];
  value: Json;
  span: Span;
  label?: string;
  isReferred?: boolean;
};

/** What the words alone say of one call. */
export interface Draft {
  placed: Placed[];
  /** Slots that the words speak of, but give no one value for. */
  doubts: { slot: Slot; options?: Choice[] }[];
}

type Entry = Candidate & { isReferred?: boolean };

/** One draft, or several where a single parameter was given several values: "the weather in Rome and Cairo". */
export async function draftsOf(scene: Scene, picks: Candidate[]): Promise<Draft[]> {
  const bySlot = new Map<Slot, Entry[]>();
  for (const slot of scene.form.fields) {
    const own = picks.filter((pick) => pick.slot === slot);
    if (own.length > 0) bySlot.set(slot, await resolved(scene, own));
  }
  const singles = [...bySlot].filter(([{ isList }]) => !isList).map(([, entries]) => entries);
  const drafts = aligned(singles).map((entries): Draft => {
    const draft: Draft = { placed: [], doubts: [] };
    for (const entry of entries) place(draft, entry, entry.slot.path);
    addLists(draft, bySlot);
    return draft;
  });
  for (const draft of drafts) draft.doubts.push(...unmetChange(scene, draft));
  return drafts;
}

/** A slot's values, with references looked up and exclusions taken out. */
async function resolved(scene: Scene, picks: Candidate[]): Promise<Entry[]> {
  const isExcluded = ({ span }: Candidate): boolean =>
    scene.roles.some((run) => run.role === 'except' && overlaps(run, span));
  const entries: Entry[] = [];
  for (const pick of picks) {
    const things = pick.reference ? await referents(scene, pick) : [];
    const found = things.flatMap(({ value, label }) =>
      (pick.slot.isList ? [value].flat() : [value]).map((one) => ({ ...pick, value: one, label, isReferred: true })),
    );
    entries.push(...(found.length > 0 ? found : [pick]));
  }
  const [{ slot }] = picks;
  const excluded = entries.filter(isExcluded);
  const kept = entries.filter(
    (entry) => !excluded.some(({ value }) => sameJson(value ?? null, entry.value ?? 0)) && !isExcluded(entry),
  );
  // An exception that names nothing known cannot be honoured, so nothing is assumed.
  const isBulk = kept.length > 1 && kept.some(({ isReferred }) => isReferred);
  const isUnmet = isBulk && excluded.length === 0 && scene.roles.some(({ role }) => role === 'except');
  if (isUnmet || kept.length === 0 || excluded.some(({ value }) => value === undefined))
    return [{ slot, span: picks[0].span, merit: 0 }];
  // "It" beside a name means the same thing again.
  return kept.some(({ reference }) => !reference)
    ? kept.filter(({ reference, value }) => !reference || value !== undefined)
    : kept;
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

function place(draft: Draft, { slot, value, span, label, options, isReferred }: Entry, path: Placed['path']): void {
  if (value === undefined) draft.doubts.push({ slot, options });
  else draft.placed.push({ slot, path, value, span, label, isReferred });
}

function addLists(draft: Draft, bySlot: Map<Slot, Entry[]>): void {
  const records = new Map<string, Entry[][]>();
  for (const [slot, entries] of bySlot) {
    const list = JSON.stringify(slot.path.slice(0, slot.recordDepth));
    if (slot.recordDepth) records.set(list, [...(records.get(list) ?? []), entries]);
    else if (slot.isList) {
      const distinct = entries.filter(
        ({ value, label }, i) =>
          label === undefined || entries.findIndex((other) => sameJson(other.value ?? null, value ?? null)) === i,
      );
      const unclear = distinct.find(({ value }) => value === undefined);
      if (unclear) place(draft, unclear, slot.path);
      else for (const [i, entry] of distinct.entries()) place(draft, entry, [...slot.path, i]);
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
function unmetChange({ roles, form }: Scene, { placed, doubts }: Draft): Draft['doubts'] {
  const changes = roles.filter(({ role }) => role === 'more' || role === 'less');
  const isTaken = (change: Span): boolean =>
    placed.some(({ span }) => overlaps(change, span) || contains(span, change));
  if (changes.every(isTaken) || doubts.length > 0) return [];
  const amounts = form.fields.filter(({ kind }) => kind === 'number' || kind === 'moment');
  const isGiven = amounts.some((slot) => placed.some((one) => one.slot === slot));
  return isGiven || form.fields.some((slot) => amounts.includes(slot) && slot.hasDefault)
    ? []
    : amounts.slice(0, 1).map((slot) => ({ slot }));
}
