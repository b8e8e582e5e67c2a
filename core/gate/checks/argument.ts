import { atPointer, fromPointer, sameJson, toPointer } from '../../json.ts';
import type { Json } from '../../types.ts';
import { about, TEXT } from '../policy/shape.ts';
import { compileSafely, patternObjection } from './safe-regex.ts';
import { flawInPath } from './schema-path.ts';
import type { Checker, Kind } from './types.ts';

type Params = { name: string; min?: number; max?: number; allowed?: Json[]; pattern?: string; message?: string };

const pointerOf = (name: string): string => (name.startsWith('/') ? name : toPointer([name]));

function breach(value: Json, { min, max, allowed, pattern }: Params): [code: string, rule: string] | undefined {
  const isNumber = typeof value === 'number';
  if (min !== undefined && !(isNumber && value >= min))
    return ['argument_out_of_range', `be a number, at least ${min}`];
  if (max !== undefined && !(isNumber && value <= max)) return ['argument_out_of_range', `be a number, at most ${max}`];
  if (allowed && !allowed.some((option) => sameJson(option, value))) {
    return ['argument_not_allowed', `be one of ${allowed.map((option) => JSON.stringify(option)).join(', ')}`];
  }
  if (pattern === undefined || (typeof value !== 'object' && compileSafely(pattern).test(String(value))))
    return undefined;
  return ['argument_mismatch', `match ${pattern}`];
}

export const argument: Kind<Params> & Checker<Params> = {
  description: "Fails when a tool's argument breaks a range, an allow-list or a pattern. An absent argument passes.",
  parameters: {
    name: about('An argument, or a JSON Pointer such as /payee/country. Each item of a list is checked.', TEXT),
    min: { type: 'number' },
    max: { type: 'number' },
    allowed: { type: 'array', minItems: 1 },
    pattern: about('Must match, anywhere unless anchored with ^ and $. RE2 syntax.', TEXT),
    message: about('Said instead of the built-in sentence.', TEXT),
  },
  required: ['name'],

  objection({ min, max, allowed, pattern }) {
    if ([min, max, allowed, pattern].every((rule) => rule === undefined)) return 'Needs min, max, allowed or pattern.';
    return (min ?? -Infinity) > (max ?? Infinity) ? 'min is greater than max.' : patternObjection(pattern);
  },

  cannotCheck({ call, constraint }, { name }) {
    if (!call) return undefined;
    const flaw = flawInPath(call, fromPointer(pointerOf(name)));
    // A rule for every tool is bound to meet some that it is not about.
    if (!flaw || !(constraint.tools || flaw.meant)) return undefined;
    const hint = flaw.meant ? ` Did the policy mean "${flaw.meant}"?` : '';
    return `The tool "${call.tool}" has no argument "${name}".${hint}`;
  },

  check({ call }, params) {
    const pointer = pointerOf(params.name);
    const value = atPointer(call?.arguments, pointer);
    const values = Array.isArray(value) ? value : value === undefined ? [] : [value];
    const [code, rule] = values.map((each) => breach(each, params)).find(Boolean) ?? [];
    if (!code) return [];
    const path = fromPointer(pointer);
    return [
      { code, message: params.message ?? `"${path.join('.')}" must ${rule}.`, lacks: 'input', parameter: path[0] },
    ];
  },
};
