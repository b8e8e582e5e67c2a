import type { ToolDescription } from './agent-protocol.ts';
import { SaysoError } from './errors.ts';
import { isRecord, toPointer } from './json.ts';
import { checkSchema, type JsonSchema } from './schema/index.ts';

/** The name under which reversing an action is proposed and reported. */
export const UNDO = 'sayso.undo';

const NAME = /^[\w.-]{1,128}$/;
const EFFECTS = ['read_only', 'confirmation_required', 'state_changing'];
/** A longer delay overflows `setTimeout`, which then fires at once. */
export const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const SHAPING_KEYWORDS = ['type', 'properties', 'additionalProperties', '$ref', '$defs', 'allOf', 'anyOf', 'oneOf'];

/** Throws `invalid_argument`, `invalid_schema` or `limit` for a tool that cannot be registered. */
export function checkTool(tool: ToolDescription): void {
  if (typeof tool.name !== 'string' || !NAME.test(tool.name)) {
    const rule = 'Use 1 to 128 letters, digits, "_", "-" and "."';
    throw new SaysoError('invalid_argument', `${JSON.stringify(tool.name)} is not a valid tool name. ${rule}.`);
  }
  function refuse(reason: string): never {
    throw new SaysoError('invalid_argument', `Tool "${tool.name}": ${reason}.`);
  }

  if (tool.name === UNDO) refuse('that name is built in. Use another');
  if (typeof tool.description !== 'string') refuse('give it a description, as the model chooses tools by it');
  if (!EFFECTS.includes(tool.effect)) refuse(`effect must be one of ${EFFECTS.join(', ')}`);
  for (const field of ['originalName', 'title', 'destination', 'scope'] as const) {
    if (tool[field] !== undefined && typeof tool[field] !== 'string') refuse(`${field} must be a string`);
  }
  for (const field of ['examples', 'compose', 'choices', 'defaults'] as const) {
    const list: unknown = tool[field] ?? [];
    if (!Array.isArray(list) || list.some((each) => typeof each !== 'string')) refuse(`${field} must list strings`);
  }
  const { timeoutMs = 1 } = tool;
  if (typeof timeoutMs !== 'number' || !(timeoutMs > 0 && timeoutMs <= LONGEST_TIMEOUT_MS)) {
    refuse(`timeoutMs must be a number above 0 and up to ${LONGEST_TIMEOUT_MS}`);
  }

  checkParameters(tool.parameters, `The parameters of "${tool.name}"`);
  const { properties, allOf, anyOf, oneOf, $ref } = tool.parameters;
  if (allOf || anyOf || oneOf || $ref) return;
  for (const field of ['compose', 'choices', 'defaults'] as const) {
    const unknown = tool[field]?.find((name) => !Object.hasOwn(properties ?? {}, name));
    if (unknown !== undefined) refuse(`${field} names "${unknown}", which is not one of its parameters`);
  }
}

export function nameTaken(name: string): SaysoError {
  return new SaysoError('invalid_argument', `A tool named "${name}" is registered already. Import with a prefix.`);
}

function checkParameters(parameters: JsonSchema, subject: string): void {
  function refuse(path: string, reason: string): never {
    throw new SaysoError('invalid_schema', `${subject} cannot be enforced at ${path}: ${reason}.`);
  }

  if (!isRecord(parameters)) refuse('their root', 'pass a JSON Schema such as { type: "object", properties: {} }');
  checkSchema(parameters, subject);
  if (![parameters.type ?? 'object'].flat().includes('object')) refuse('/type', 'arguments are always an "object"');
  if (SHAPING_KEYWORDS.some((keyword) => keyword in parameters)) return;
  // A bare map of parameters is a valid schema that says nothing, so the tool would never get an argument.
  const stray = Object.entries(parameters).find(([, value]) => isRecord(value) && 'type' in value);
  if (stray) refuse(toPointer([stray[0]]), 'this looks like a parameter. Put it under "properties"');
}
