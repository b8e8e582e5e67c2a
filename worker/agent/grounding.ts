import { atPointer, isRecord, sameJson, toPointer } from '../../core/json.ts';
import type { Args, Call, Json, Source } from '../../core/types.ts';

const GROUNDED = ['request', 'choice', 'page', 'default', 'person'];

function members(value: Json | undefined): [string, Json][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}

function isWithin(pointer: string, parent: string): boolean {
  return pointer === parent || pointer.startsWith(`${parent}/`);
}

function keep<T>(record: Record<string, T>, wanted: (pointer: string) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([pointer]) => wanted(pointer)));
}

function quotes(source: Source, said: string[]): boolean {
  if (source.from !== 'request') return true;
  const { message, start, end } = source;
  const inRange = Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start < end;
  return inRange && said.includes(message) && end <= message.length;
}

/**
 * Works out `ungrounded` afresh, whatever the call claims. A value with no source, or whose source quotes something
 * that is not among the messages the person `said`, counts as the model's.
 */
export function ground<T extends Call>(call: T, said: string[]): T {
  const exists = (pointer: string): boolean =>
    pointer.startsWith('/') && atPointer(call.arguments, pointer) !== undefined;
  const sources = keep(call.sources, exists);
  for (const [pointer, source] of Object.entries(sources)) {
    if (!quotes(source, said)) sources[pointer] = { from: 'model' };
  }

  const claimed = Object.keys(sources);
  function cover(value: Json, parent: string): void {
    for (const [key, member] of members(value)) {
      const pointer = parent + toPointer([key]);
      if (pointer in sources) continue;
      if (claimed.some((each) => isWithin(each, pointer))) cover(member, pointer);
      else sources[pointer] = { from: 'model' };
    }
  }
  cover(call.arguments, '');

  const ungrounded = Object.keys(sources).filter((pointer) => !GROUNDED.includes(sources[pointer].from));
  return { ...call, sources, labels: keep(call.labels, exists), ungrounded };
}

/** The call with other arguments. What differs is the person's; what is the same keeps its source and label. */
export function edited(call: Call, args: Args): Call {
  const sources: Record<string, Source> = {};

  function unchanged(pointer: string): boolean {
    const before = atPointer(call.arguments, pointer);
    return before !== undefined && sameJson(before, atPointer(args, pointer));
  }

  function trace(value: Json, parent: string, inherited?: Source): void {
    for (const [key, member] of members(value)) {
      const pointer = parent + toPointer([key]);
      const source = call.sources[pointer] ?? inherited;
      if (unchanged(pointer)) {
        Object.assign(
          sources,
          source && { [pointer]: source },
          keep(call.sources, (each) => isWithin(each, pointer)),
        );
      } else if (members(member).length > 0 && members(atPointer(call.arguments, pointer)).length > 0) {
        trace(member, pointer, source);
      } else {
        sources[pointer] = { from: 'person' };
      }
    }
  }
  trace(args, '');
  return { tool: call.tool, arguments: args, sources, labels: keep(call.labels, unchanged), ungrounded: [] };
}

/** The call without the named arguments. */
export function without(call: Call, names: string[]): Call {
  const stays = (pointer: string): boolean => !names.some((name) => isWithin(pointer, toPointer([name])));
  return {
    tool: call.tool,
    arguments: keep(call.arguments, (name) => !names.includes(name)),
    sources: keep(call.sources, stays),
    labels: keep(call.labels, stays),
    ungrounded: call.ungrounded.filter(stays),
  };
}

/** The `id` of a result, or else those of the records within it. */
export function idsIn(result: Json): (string | number)[] {
  const id = isRecord(result) ? result.id : undefined;
  return typeof id === 'string' || typeof id === 'number'
    ? [id]
    : members(result).flatMap(([, member]) => idsIn(member));
}
