import { atPointer, isRecord, toPointer } from '../../core/json.ts';
import type { Args, Call, Json, Source } from '../../core/types.ts';

const UNGROUNDED: Source['from'][] = ['tool_result', 'memory', 'model'];

function setAt(root: Args, path: (string | number)[], value: Json): void {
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

  set(path: (string | number)[], value: Json, source: Source, label?: string): void {
    const pointer = toPointer(path);
    if (this.has(pointer)) this.#forget(pointer);
    setAt(this.call.arguments, path, value);
    this.call.sources[pointer] = source;
    if (label) this.call.labels[pointer] = label;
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
      for (const key of Object.keys(record)) if (`${key}/`.startsWith(`${pointer}/`)) delete record[key];
    }
  }
}
