// Arguments that arrive whole, from an edit or from outside, rather than from the planner.
import { SaysoError } from '../../core/errors.ts';
import { atPointer, canonicalJson, fromPointer, isRecord, toPointer } from '../../core/json.ts';
import { describeProblems, validate } from '../../core/schema/index.ts';
import type { Args, Call, Choice, Json } from '../../core/types.ts';
import type { Tool } from './tools.ts';

/** As JSON, so that what is checked is exactly what a proposal shows. */
export function copyOf(args: unknown): Args {
  try {
    const copy = JSON.parse(JSON.stringify(args));
    if (isRecord(copy)) return copy as Args;
  } catch {
    // A cycle or a BigInt is refused below, like anything else that is not a JSON object.
  }
  throw new SaysoError('invalid_argument', 'Pass all the arguments, as a plain JSON object.');
}

export async function checkArguments(tool: Tool, args: Args, signal: AbortSignal): Promise<void> {
  const invalid = validate(tool.definition.parameters, args);
  const problems = invalid.length > 0 ? invalid : await tool.refine(args, signal);
  signal.throwIfAborted();
  if (problems.length > 0) {
    throw new SaysoError('invalid_argument', `These values are not valid: ${describeProblems(problems)}.`);
  }
}

function grouped(choices: Choice[]): Map<string, Choice[]> {
  const groups = new Map<string, Choice[]>();
  for (const choice of choices)
    groups.set(canonicalJson(choice.value), [...(groups.get(canonicalJson(choice.value)) ?? []), choice]);
  return groups;
}

/**
 * The call with its chosen things labelled as the page lists them now. A value such as a position may have come to
 * name another thing, which the person's words did not choose. `hasMoved` says that the thing shown has another value.
 */
export async function relabelled(
  shown: Call,
  tool: Tool,
  signal: AbortSignal,
): Promise<{ call: Call; hasMoved: boolean }> {
  const call = structuredClone(shown);
  let hasMoved = false;
  const lists = new Map<string, Map<string, Choice[]>>();
  for (const [pointer, label] of Object.entries(shown.labels)) {
    const [name] = fromPointer(pointer);
    if (!tool.definition.choices?.includes(name)) continue;
    const byValue = lists.get(name) ?? grouped(await tool.choices(name, '', signal).catch(() => []));
    lists.set(name, byValue);
    const now = byValue.get(canonicalJson(atPointer(call.arguments, pointer))) ?? [];
    if (now.length === 0 || now.some((choice) => choice.label === label)) continue;
    // A label alone may change, as a countdown's does.
    hasMoved ||= [...byValue.values()].flat().some((choice) => choice.label === label);
    call.labels[pointer] = now[0].label;
    call.sources[pointer] = { from: 'page' };
  }
  return { call, hasMoved };
}

/** Finds labels for edited values, so that the dialog can show "Milk" rather than 7. */
export async function labelChoices(call: Call, tool: Tool, signal: AbortSignal): Promise<void> {
  for (const name of tool.definition.choices ?? []) {
    const pointer = toPointer([name]);
    const value = call.arguments[name];
    if (value === undefined || pointer in call.labels) continue;
    const search = async (query: string): Promise<Map<string, Choice[]>> =>
      grouped(await tool.choices(name, query, signal).catch(() => []));
    const listed = await search('');
    const labelOf = async (one: Json): Promise<string | undefined> =>
      (listed.get(canonicalJson(one)) ??
        (typeof one === 'object' ? [] : (await search(`${one}`)).get(canonicalJson(one))))?.[0]?.label;
    const items = Array.isArray(value) ? await Promise.all(value.map(labelOf)) : [];
    for (const [i, label] of items.entries()) if (label !== undefined) call.labels[`${pointer}/${i}`] = label;
    const whole = items.length > 0 && !items.includes(undefined) ? items.join(', ') : await labelOf(value);
    if (whole !== undefined) call.labels[pointer] = whole;
  }
}
