// What "it" and "them" mean.
import { toPointer } from '../../../core/json.ts';
import { fold } from '../../../core/text/words.ts';
import type { Call, Choice, Source } from '../../../core/types.ts';
import { itemsAt } from '../call-builder.ts';
import { type Scene, toolNamed } from '../scene.ts';
import { labelOf } from '../slots.ts';
import type { Step } from '../types.ts';
import { Utterance } from '../utterance.ts';
import { readValues } from '../values.ts';
import { byValue, keyOf, visibleOf, withoutAside } from './catalog.ts';
import { describe, type Setting } from './describe.ts';
import { Phrase } from './phrase.ts';

/** The things that a call took. Two lists may share ids, so the label or the parameter must agree too. */
function namedBy(call: Call, { slot, listed }: Setting): Choice[] {
  return Object.keys(call.arguments).flatMap((name) =>
    itemsAt(call, [name]).flatMap(({ value, label }) => {
      const thing = byValue(listed).get(keyOf(value));
      const isSameName = name.replace(/s$/, '') === slot.path[0].replace(/s$/, '');
      return thing && (label === thing.label || isSameName) ? thing : [];
    }),
  );
}

function textsOf({ arguments: args, labels, sources }: Call): string[] {
  return Object.entries(args).flatMap(([name, given]) => {
    const pointer = toPointer([name]);
    const isPicked = pointer in labels || ['choice', 'default', 'page'].includes(sources[pointer]?.from);
    return isPicked ? [] : [given].flat().filter((value) => typeof value === 'string');
  });
}

/** The things that are called what the call said, as one that it has made or renamed. Of twins, the last is newest. */
function calledAs(texts: string[], listed: Choice[]): Choice[] {
  return texts.flatMap((text) => {
    const wanted = fold(text);
    return listed.findLast(({ label }) => label.length === text.length && fold(label) === wanted) ?? [];
  });
}

/** The things that a read was about: those that it left on screen, or else those that fit its arguments. */
async function shownBy({ arguments: args, labels, sources }: Call, setting: Setting): Promise<Choice[]> {
  const { listed, session } = setting;
  const words = Object.entries(args).flatMap(([name, value]) => {
    const pointer = toPointer([name]);
    if (sources[pointer]?.from === 'default' || (typeof value === 'number' && !(pointer in labels))) return [];
    if (typeof value === 'boolean') return `${value ? '' : 'not '}${labelOf(name)}`;
    return [value].flat().map((one) => (pointer in labels ? withoutAside(labels[pointer]) : labelOf(one)));
  });
  const utterance = new Utterance(words.join(', '));
  const phrase = new Phrase(readValues(utterance, session.clock), utterance.span);
  const { things, isSure, isNarrowed } = await describe(phrase, { ...setting, reference: undefined }, listed);
  const visible = visibleOf(listed);
  const fitting = new Set(things);
  if (!isSure || !isNarrowed || things.length === 0) return visible.length < listed.length ? visible : [];
  return visible.length < listed.length && visible.every((thing) => fitting.has(thing)) ? visible : things;
}

/** What the latest step that dealt with any of these things dealt with. */
export async function recall(
  { earlier }: Scene,
  setting: Setting,
): Promise<{ things: Choice[]; source: Source } | undefined> {
  const { session, listed } = setting;
  for (const { call, ids = [] } of earlier.toReversed()) {
    const isRead = toolNamed(session, call.tool)?.effect !== 'state_changing';
    const named = [...new Set(namedBy(call, setting))];
    const made = named.length > 0 || isRead ? named : calledAs(textsOf(call), listed);
    if (made.length > 0) return { things: made, source: { from: 'choice' } };
    const shown = isRead ? await shownBy(call, setting) : [];
    if (shown.length > 0) return { things: shown, source: { from: 'choice' } };
    // Things that only a result points to are not grounded.
    const returned = [...new Set(ids.flatMap((id) => byValue(listed).get(keyOf(id)) ?? []))];
    if (returned.length > 0) return { things: returned, source: { from: 'tool_result' } };
    // It may have made or removed a thing that is not listed, and "it" then means no older one.
    const tookThings = Object.keys(call.labels).length > 0;
    if (!isRead && (textsOf(call).length > 0 || tookThings)) return { things: [], source: { from: 'choice' } };
  }
  return undefined;
}

/** The things that the latest step took. */
export function lastNamed(earlier: Step[], setting: Setting): Choice[] {
  const last = earlier.at(-1);
  return last ? namedBy(last.call, setting) : [];
}
