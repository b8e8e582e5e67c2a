import { atPointer, isRecord, toPointer } from '../../core/json.ts';
import type { Args, Call, Json, Source } from '../../core/types.ts';

export type Path = (string | number)[];

const UNGROUNDED: Source['from'][] = ['tool_result', 'memory', 'model'];

const isUnder = (pointer: string, parent: string): boolean => `${pointer}/`.startsWith(`${parent}/`);

export const sourceOf = ({ sources }: Call, name: string): Source | undefined => sources[toPointer([name])];

/** Each item of a list, or else the one value. */
export function itemsAt(call: Call, path: Path): { path: Path; value: Json; label?: string; source: Source }[] {
  const given = atPointer(call.arguments, toPointer(path));
  return [given].flat().flatMap((value, i) => {
    const own = Array.isArray(given) ? [...path, i] : path;
    const source = call.sources[toPointer(own)] ?? call.sources[toPointer(path)];
    return value === undefined ? [] : { path: own, value, label: call.labels[toPointer(own)], source };
  });
}

function setAt(root: Args, path: Path, value: Json): void {
  let parent = root as Record<string | number, Json>;
  for (const [i, key] of path.entries()) {
    const isLast = i === path.length - 1;
    const existing = Object.hasOwn(parent, key) ? parent[key] : undefined;
    if (isLast || !(isRecord(existing) || Array.isArray(existing))) {
      const child = isLast ? value : typeof path[i + 1] === 'number' ? [] : {};
      // Plain assignment would treat a parameter named `__proto__` as something else.
      Object.defineProperty(parent, key, { value: child, enumerable: true, writable: true, configurable: true });
    }
    parent = parent[key] as Record<string | number, Json>;
  }
}

/** Builds a call and keeps its arguments, sources and labels in step. */
export class CallBuilder {
  readonly call: Call;

  constructor(tool: string, base?: Call) {
    const { arguments: args = {}, sources = {}, labels = {} } = structuredClone(base) ?? {};
    this.call = { tool, arguments: args, sources, labels, ungrounded: [] };
  }

  has(pointer: string): boolean {
    return atPointer(this.call.arguments, pointer) !== undefined;
  }

  set(path: Path, value: Json, source: Source, label?: string): void {
    const pointer = toPointer(path);
    if (this.has(pointer)) this.#forget(pointer);
    setAt(this.call.arguments, path, value);
    this.call.sources[pointer] = source;
    if (label) this.call.labels[pointer] = label;
  }

  /** Copies an argument, with the sources and labels of all that is in it. */
  copy(giver: Call, from: string, to: string = from): void {
    const [source, target] = [toPointer([from]), toPointer([to])];
    this.#forget(target);
    setAt(this.call.arguments, [to], giver.arguments[from]);
    for (const part of ['sources', 'labels'] as const) {
      for (const [pointer, entry] of Object.entries(giver[part]))
        if (isUnder(pointer, source)) this.call[part][target + pointer.slice(source.length)] = entry;
    }
  }

  remove(parameter: string): void {
    delete this.call.arguments[parameter];
    this.#forget(toPointer([parameter]));
  }

  /** A list of things has a label of its own, beside that of each. */
  gatherLabels(parameter: string): void {
    const pointer = toPointer([parameter]);
    const list = atPointer(this.call.arguments, pointer);
    const labels = Array.isArray(list) ? list.flatMap((_, i) => this.call.labels[`${pointer}/${i}`] ?? []) : [];
    if (labels.length > 0) this.call.labels[pointer] = [...new Set(labels)].join(', ');
  }

  build(): Call {
    const ungrounded = Object.keys(this.call.sources).filter((pointer) =>
      UNGROUNDED.includes(this.call.sources[pointer].from),
    );
    return { ...this.call, ungrounded };
  }

  #forget(pointer: string): void {
    for (const record of [this.call.sources, this.call.labels]) {
      for (const key of Object.keys(record)) if (isUnder(key, pointer)) delete record[key];
    }
  }
}
