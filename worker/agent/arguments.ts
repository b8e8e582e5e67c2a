// Arguments that arrive whole, from an edit or from outside, rather than from the planner.
import { SaysoError } from '../../core/errors.ts';
import { atPointer, fromPointer, isRecord, sameJson, toPointer } from '../../core/json.ts';
import { describeProblems, validate } from '../../core/schema/index.ts';
import type { Args, Call } from '../../core/types.ts';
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
  for (const [pointer, label] of Object.entries(shown.labels)) {
    const [name] = fromPointer(pointer);
    if (!tool.definition.choices?.includes(name)) continue;
    const choices = await tool.choices(name, '', signal).catch(() => []);
    const now = choices.filter(({ value }) => sameJson(value, atPointer(call.arguments, pointer)));
    if (now.length === 0 || now.some((choice) => choice.label === label)) continue;
    // A label alone may change, as a countdown's does.
    hasMoved ||= choices.some((choice) => choice.label === label);
    call.labels[pointer] = now[0].label;
    call.sources[pointer] = { from: 'page' };
  }
  return { call, hasMoved };
}

/** Finds labels for edited values, so that the dialog can show "Milk" rather than 7. */
export async function labelChoices(call: Call, tool: Tool, signal: AbortSignal): Promise<void> {
  for (const name of tool.definition.choices ?? []) {
    const pointer = toPointer([name]);
    if (call.sources[pointer]?.from !== 'person') continue;
    const value = call.arguments[name];
    const choices = await tool.choices(name, String(value), signal).catch(() => []);
    const label = choices.find((choice) => sameJson(choice.value, value))?.label;
    if (label !== undefined) call.labels[pointer] = label;
  }
}
