import { isRecord, ownEntry, toPointer } from '../../../core/json.ts';
import { contains } from '../../../core/text/spans.ts';
import { spellOut, stemsOf } from '../../../core/text/words.ts';
import type { Call, Json } from '../../../core/types.ts';
import { assign } from '../assign.ts';
import { CallBuilder, itemsAt, sourceOf } from '../call-builder.ts';
import { draftsOf } from '../draft.ts';
import { finishCall } from '../finish.ts';
import { hear, readFor } from '../read.ts';
import { type Candidate, guestNamed, type Session, toolNamed } from '../scene.ts';
import { byValue, keyOf } from '../things/catalog.ts';
import { type Hint, isMissing, type PlannerTool, type RefillContext, type Step } from '../types.ts';
import { Utterance } from '../utterance.ts';

const MAX_HINT_CHARACTERS = 700;
const MAX_HINTS = 3;
/** Nobody said that a hint holds the value, so it must fit better than the person's own words need to. */
const HINT_HANDICAP = 1;

/** See `Planner.refill`. */
export async function refill(session: Session, step: Step, { hints, isLater }: RefillContext): Promise<Step> {
  let filled = isLater ? await withFreshChoices(session, step) : step;
  for (const hint of hints.slice(-MAX_HINTS).reverse()) {
    if (isMissing(filled.call) && !filled.call.options) filled = await fromHint(session, filled, hint);
  }
  return filled;
}

/** An earlier step may have made, removed or shown the things that this one means. */
async function withFreshChoices(session: Session, step: Step): Promise<Step> {
  const { call, words } = step;
  const last = session.earlier?.at(-1)?.call;
  const guest = guestNamed(session, call.tool);
  if (!guest || Object.keys(guest.tool.choices ?? {}).length === 0) return step;
  const { tool } = guest;
  const isRepeat = tool.effect === 'state_changing' && last?.tool === tool.name && !isMissing(call);
  const moved = isRepeat ? await relocated(tool, call) : undefined;
  if (moved) return { ...step, call: moved };
  if (step.sharesWords) return step;
  const scene = await readFor(session, await hear(session, new Utterance(words.message, words)), guest);
  const picks = assign(scene, scene.form.fields);
  // Positions and descriptions mean the screen that the person saw, unless they have just asked for another view.
  const wasChange = toolNamed(session, last?.tool)?.effect === 'state_changing';
  const isOpen = ({ reference }: Candidate): boolean =>
    !reference || reference === 'earlier' || (!wasChange && reference !== 'selected');
  const open = picks.filter((pick) => isOpen(pick) || !Object.hasOwn(call.arguments, pick.slot.path[0]));
  const [fresh, second] = await draftsOf(session, scene, open);
  if (second) return step;
  const isSettled = (name: string): boolean => {
    const own = picks.filter(({ slot }) => slot.path[0] === name);
    // "It" may mean a thing that the earlier step named, and took off the list.
    const isLost =
      wasChange && own.every(({ reference }) => reference) && fresh.doubts.some(({ slot }) => slot.path[0] === name);
    const wasNamed = Object.values(last?.labels ?? {}).includes(call.labels[toPointer([name])]);
    return Object.hasOwn(call.arguments, name) && (!own.every(isOpen) || own.length === 0 || (isLost && wasNamed));
  };
  const draft = {
    placed: fresh.placed.filter(({ slot }) => !isSettled(slot.path[0])),
    doubts: fresh.doubts.filter(({ slot }) => !isSettled(slot.path[0])),
  };
  // The words are read again as a whole: a name that matched nothing may have gone to another parameter.
  const kept = new CallBuilder(tool.name, call);
  for (const name of Object.keys(call.arguments)) {
    const source = sourceOf(call, name);
    const isOwn = source?.from === 'request' && source.message === words.message && contains(words, source);
    if (!isSettled(name) && (isOwn || ownEntry(tool.choices, name))) kept.remove(name);
  }
  return { ...step, call: await finishCall(session, scene, draft, { base: kept.build() }) };
}

/**
 * Where things are valued by their places, deleting one renumbers the rest. This is the call for the things that were
 * meant, if any of them has moved. A label may hold the place too.
 */
async function relocated(tool: PlannerTool, call: Call): Promise<Call | undefined> {
  const builder = new CallBuilder(tool.name, call);
  let hasMoved = false;
  for (const name of Object.keys(call.arguments)) {
    const listed = (await ownEntry(tool.choices, name)?.('')) ?? [];
    for (const { path, value, label, source } of itemsAt(call, [name])) {
      const now = byValue(listed).get(keyOf(value));
      if (label === undefined || now?.label === label) continue;
      const alike = listed.filter(
        (thing, at) => thing.label === label || thing.label === label.replace(/\d+/, `${at + 1}`),
      );
      const [meant, twin] = alike.length > 1 ? alike.filter((thing) => thing.label === label) : alike;
      if (!meant || twin || meant === now) continue;
      builder.set(path, meant.value, source, meant.label);
      builder.gatherLabels(name);
      hasMoved = true;
    }
  }
  return hasMoved ? builder.build() : undefined;
}

async function fromHint(session: Session, step: Step, { from, value }: Hint): Promise<Step> {
  const { call } = step;
  const utterance = new Utterance(linesOf(value, '').join('\n').slice(0, MAX_HINT_CHARACTERS));
  const guest = guestNamed(session, call.tool);
  if (!guest || !isMissing(call) || utterance.words.length === 0) return step;
  // Read as an answer, or for a required value, any words would do.
  const form = { ...guest.form, fields: guest.form.fields.map((slot) => ({ ...slot, isRequired: false })) };
  const scene = await readFor(session, await hear(session, utterance), { ...guest, form }, []);
  const gaps = scene.form.fields.filter(({ path }) => call.parameters.includes(path[0]));
  const offered = assign(scene, gaps, () => -HINT_HANDICAP);
  const picks = offered.filter((pick) => pick.value !== undefined && suitsLine(utterance, pick));
  const [{ placed }] = await draftsOf(session, scene, picks);
  if (placed.length === 0) return step;
  return { ...step, call: await finishCall(session, scene, { placed, doubts: [] }, { base: call, from }) };
}

/** A value lies within one line. A bare number could be anything, so its line must be named for the slot. */
function suitsLine(utterance: Utterance, { slot, span }: Candidate): boolean {
  const words = utterance.copy(span);
  const [, key] = /(?:^|\n)([^\n:]+): $/.exec(utterance.text.slice(0, span.start)) ?? [];
  const own = stemsOf(`${slot.name} ${slot.description}`);
  const isNamed = key === undefined || stemsOf(key).some((stem) => own.includes(stem));
  return !words.includes('\n') && (isNamed || !/^[\d.]+$/.test(words));
}

/** A result as lines of "name: value", which the reader reads as it reads a form. */
function linesOf(value: Json, name: string): string[] {
  if (Array.isArray(value)) return value.slice(0, 10).flatMap((item) => linesOf(item, name));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => linesOf(item, spellOut(key)));
  return value === null ? [] : [name ? `${name}: ${value}` : `${value}`];
}
