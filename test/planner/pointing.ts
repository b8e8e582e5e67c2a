import type { JsonSchema } from '../../core/schema/types.ts';
import type { Clock } from '../../core/text/time/calendar.ts';
import type { Json } from '../../core/types.ts';
import { withBothEnds } from '../../worker/planner/convert/ends.ts';
import { toMoment } from '../../worker/planner/convert/moment.ts';
import { toNumbers } from '../../worker/planner/convert/number.ts';
import { withBothHalves } from '../../worker/planner/convert/pairs.ts';
import { toText } from '../../worker/planner/convert/text.ts';
import type { Scene } from '../../worker/planner/scene.ts';
import { formOf, type Slot } from '../../worker/planner/slots.ts';
import type { PlannerTool, Step } from '../../worker/planner/types.ts';
import { Utterance } from '../../worker/planner/utterance.ts';
import { readValues } from '../../worker/planner/values.ts';

/** A Wednesday morning. */
const CLOCK: Clock = { now: new Date('2026-03-11T10:00:00Z'), timeZone: 'UTC', locale: 'en-US' };
type Options = {
  clock?: Partial<Clock>;
  tool?: Partial<PlannerTool>;
  required?: string[];
  /** The arguments that the words correct, and the request whose question they answer. */
  previous?: Record<string, Json>;
  asked?: string;
};

/**
 * The arguments that come of a reader that points at `[words|slot,slot]`, or at `[words]` for the first slot. `<` after
 * a slot says that its date is in the past. A question is its options, or "?".
 */
export function pointedAt(
  marked: string,
  properties: Record<string, JsonSchema>,
  options: Options = {},
): Record<string, unknown> {
  const marks: { names: string; start: number; end: number }[] = [];
  let removed = 0;
  const text = marked.replace(/\[([^|\]]+)(?:\|([^\]]+))?\]/g, (all, words, names = '', at) => {
    marks.push({ names, start: at - removed, end: at - removed + words.length });
    removed += all.length - words.length;
    return words;
  });
  const parameters: JsonSchema = { type: 'object', properties, required: options.required ?? [] };
  const tool: PlannerTool = { name: 'tool', description: '', parameters, ...options.tool };
  const form = formOf(tool);
  const { previous = {}, asked = '' } = options;
  const words = { message: asked, start: 0, end: asked.length };
  const revising = { call: { tool: tool.name, arguments: previous }, words } as Step;
  const values = readValues(new Utterance(text), { ...CLOCK, ...options.clock });
  const scene: Scene = { ...values, tool, form, revising, earlier: [], meetings: [], roles: [], things: new Map() };
  const picks = marks.flatMap(({ names, ...span }) =>
    names.split(',').flatMap((name) => {
      const slot = (form.fields.find(({ path }) => path[0] === name.replace('<', '')) ?? form.fields[0]) as Slot;
      const convert = slot.kind === 'moment' ? toMoment : slot.kind === 'number' ? toNumbers : toText;
      const converted = convert(scene, slot, span, name.endsWith('<'));
      return (converted.length > 0 ? converted : [{ span }]).map((one) => ({ ...one, slot, merit: 0 }));
    }),
  );
  const args: Record<string, unknown> = {};
  for (const { slot, value, options: choices } of withBothEnds(withBothHalves(scene, picks))) {
    const [name, own] = [slot.path[0], value ?? choices?.map((choice) => choice.value) ?? '?'];
    args[name] = slot.isList ? [...((args[name] as unknown[]) ?? []), own] : own;
  }
  return args;
}
