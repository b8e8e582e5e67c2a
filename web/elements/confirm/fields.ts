import { atPointer, fromPointer, isRecord, toPointer } from '../../../core/json.ts';
import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Args, Call, Choice, Json, Source } from '../../../core/types.ts';

/** One row of the dialog: a single value, however deep in the arguments it lies. */
export interface Field {
  pointer: string;
  /** The top-level parameter that it belongs to. */
  parameter: string;
  name: string;
  /** Undefined for an optional parameter that the call leaves out. */
  value?: Json;
  label?: string;
  /** Set for a list of the page's things, which is shown and edited as one. */
  things?: Choice[];
  source?: Source;
  ungrounded: boolean;
  required: boolean;
  schema: JsonSchema;
}

/** Every value in the call, then the optional parameters that the person could add. */
export function fieldsOf(call: Call, parameters: JsonSchema = {}): Field[] {
  const fields: Field[] = [];

  function visit(
    path: string[],
    names: string[],
    value: Json | undefined,
    schema: JsonSchema,
    required: boolean,
  ): void {
    const pointer = toPointer(path);
    const label = call.labels[pointer];
    const isThings =
      Array.isArray(value) && value.length > 0 && value.every((_, i) => `${pointer}/${i}` in call.labels);
    const things = isThings
      ? value.map((one, i) => ({ value: one, label: call.labels[`${pointer}/${i}`] }))
      : undefined;
    const children =
      label === undefined && !things && typeof value === 'object' && value !== null ? Object.entries(value) : [];
    for (const [key, child] of children) {
      const inList = Array.isArray(value);
      const declared = inList ? (schema.prefixItems?.[Number(key)] ?? schema.items) : schema.properties?.[key];
      const childSchema = resolve(declared, parameters);
      const position = children.length > 1 ? [String(Number(key) + 1)] : [];
      const name = inList ? position : [childSchema.title ?? humanise(key)];
      visit([...path, key], [...names, ...name], child, childSchema, schema.required?.includes(key) ?? false);
    }
    if (children.length > 0 || path.length === 0) return;
    const lineage = path.map((_, depth) => toPointer(path.slice(0, path.length - depth)));
    fields.push({
      pointer,
      parameter: path[0],
      // The person sees a thing's name, not its id.
      name: names.join(' · ').replace(label !== undefined || things ? / id(s?)$/i : /^()$/, '$1'),
      value,
      label,
      things,
      source: [...lineage, `${pointer}/0`].map((ancestor) => call.sources[ancestor]).find(Boolean),
      ungrounded: call.ungrounded.some((flagged) => lineage.includes(flagged) || flagged.startsWith(`${pointer}/`)),
      required,
      schema,
    });
  }

  const root = resolve(parameters, parameters);
  visit([], [], call.arguments, root, true);
  const order = [...Object.keys(root.properties ?? {}), ...Object.keys(call.arguments)];
  fields.sort((a, b) => order.indexOf(a.parameter) - order.indexOf(b.parameter));
  for (const [key, declared] of Object.entries(root.properties ?? {})) {
    const schema = resolve(declared, parameters);
    const simple = schema.enum || ['string', 'number', 'integer', 'boolean'].includes(typeOf(schema) ?? '');
    if (simple && !Object.hasOwn(call.arguments, key)) {
      visit([key], [schema.title ?? humanise(key)], undefined, schema, false);
    }
  }
  return fields;
}

export function typeOf(schema: JsonSchema): string | undefined {
  return [schema.type].flat().find((type) => type !== 'null');
}

/** Looks through a local reference and an "or null", which is how schema libraries write optional values. */
function resolve(declared: unknown, root: JsonSchema): JsonSchema {
  if (!isRecord(declared)) return {};
  const schema: JsonSchema = declared;
  const branches = schema.anyOf?.filter((branch) => isRecord(branch) && branch.type !== 'null');
  const target = schema.$ref ? atPointer(root, schema.$ref) : branches?.length === 1 && branches[0];
  return isRecord(target) ? { ...target, ...schema } : schema;
}

/** `due_date` and `dueDate` both read "Due date". */
export function humanise(name: string): string {
  const words = name
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (initial) => ` ${initial.toLowerCase()}`)
    .replace(/[_.-]+/g, ' ')
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A copy of the arguments with the person's edits, by pointer. An undefined edit removes the value. */
export function applyEdits(args: Args, edits: ReadonlyMap<string, Json | undefined>): Args {
  function rebuild(value: Json | undefined, pointer: string): Json | undefined {
    if (edits.has(pointer)) return edits.get(pointer);
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value)
      .map(([key, child]) => [key, rebuild(child, pointer + toPointer([key]))] as const)
      .filter((entry): entry is [string, Json] => entry[1] !== undefined);
    return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
  }

  const added = [...edits.keys()].map((pointer) => [fromPointer(pointer)[0], null]);
  return rebuild({ ...Object.fromEntries(added), ...args }, '') as Args;
}

/** A stretch of one of the person's messages. `marked` says that a value came from it. */
export type Run = { text: string; marked: boolean };

const CONTEXT = 80;

/** Each message that values came from, and then the one just `said`, split at those values. Long stretches between them are cut short. */
export function quotesOf(sources: (Source | undefined)[], said?: string): Run[][] {
  const spans = sources.filter((source) => source?.from === 'request').sort((a, b) => a.start - b.start);
  const messages = new Set(sources.flatMap((source) => (source?.from === 'request' ? [source.message] : [])));
  if (said) messages.delete(said);
  return [...messages, ...(said ? [said] : [])].map((message) => {
    const runs: Run[] = [];
    let position = 0;
    for (const { start, end } of spans.filter((span) => span.message === message)) {
      if (end <= position) continue;
      const from = Math.max(start, position);
      runs.push(unmarked(message.slice(position, from)), { text: message.slice(from, end), marked: true });
      position = end;
    }
    return [...runs, unmarked(message.slice(position))].filter((run) => run.text);
  });
}

function unmarked(text: string): Run {
  const characters = [...text];
  if (characters.length <= 2 * CONTEXT) return { text, marked: false };
  return { text: `${characters.slice(0, CONTEXT).join('')} … ${characters.slice(-CONTEXT).join('')}`, marked: false };
}
