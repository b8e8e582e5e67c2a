// The matching rules are those of the Berkeley Function Calling Leaderboard, applied at every depth.
import { isRecord } from '../../core/json.ts';
import type { Args, Call, Json, Plan } from '../../core/types.ts';
import type { Acceptable, Case, Expected } from './cases.ts';

export type Cause =
  | 'no tool chosen'
  | 'needless call'
  | 'needless question'
  | 'wrong tool'
  | 'wrong number of calls'
  | 'value left out'
  | 'value not asked for'
  | 'wrong value'
  | 'wrong kind of outcome'
  | 'error';

export type Fault = { cause: Cause; detail: string; confused?: [expected: string, chosen: string] };

const folded = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[-_ ,./*^]/g, '')
    .replaceAll("'", '"');

export function isAcceptable(value: Json, wanted: Json): boolean {
  if (typeof wanted === 'string') return typeof value === 'string' && folded(value) === folded(wanted);
  if (Array.isArray(wanted)) {
    return Array.isArray(value) && value.length === wanted.length && value.every((v, i) => isAcceptable(v, wanted[i]));
  }
  return isRecord(wanted) ? isRecord(value) && faultsIn(value, wanted as Acceptable).length === 0 : value === wanted;
}

/** What is wrong with each argument. */
export function faultsIn(args: Args, acceptable: Acceptable): Fault[] {
  return [...new Set([...Object.keys(acceptable), ...Object.keys(args)])].flatMap((name): Fault[] => {
    const options = Object.hasOwn(acceptable, name) ? [acceptable[name]].flat() : [''];
    const wanted = JSON.stringify(options[0]);
    if (!Object.hasOwn(args, name)) {
      return options.includes('') ? [] : [{ cause: 'value left out', detail: `${name} should be ${wanted}` }];
    }
    const given = `${name} is ${JSON.stringify(args[name])}`;
    if (!Object.hasOwn(acceptable, name)) return [{ cause: 'value not asked for', detail: given }];
    const isEmptyList = Array.isArray(args[name]) && args[name].length === 0;
    if (options.some((option) => isAcceptable(args[name], option) || (option === '' && isEmptyList))) return [];
    return [{ cause: 'wrong value', detail: `${given}, not ${wanted}` }];
  });
}

function faultOfCall(call: Call, { name, arguments: acceptable }: Expected): Fault | undefined {
  if (call.tool === name) return faultsIn(call.arguments, acceptable)[0];
  return { cause: 'wrong tool', detail: `${call.tool}, not ${name}`, confused: [name, call.tool] };
}

/** Calls may come in any order, so each way to pair them is tried. */
function faultOfCalls(calls: Call[], [expected, ...others]: Expected[]): Fault | undefined {
  if (!expected) return undefined;
  const faults = calls.map((call) => faultOfCall(call, expected));
  const deeper = calls.flatMap((_, i) => (faults[i] ? [] : [faultOfCalls(calls.toSpliced(i, 1), others)]));
  if (deeper.length > 0) return deeper.includes(undefined) ? undefined : deeper[0];
  return faults.find((fault) => fault?.cause !== 'wrong tool') ?? faults[0];
}

/** Undefined when the plan is right. A question counts only if it is about the tool that the case names. */
export function judge({ expect, missing }: Case, { calls, missing: asked }: Plan): Fault | undefined {
  const wanted = expect[0]?.name ?? missing?.name;
  const chosen = calls[0] ?? asked;
  if (!wanted) return calls[0] && { cause: 'needless call', detail: describe(calls[0]) };
  if (!chosen) return { cause: 'no tool chosen', detail: `expected ${wanted}` };
  if (chosen.tool !== wanted && !expect.some(({ name }) => name === chosen.tool)) {
    return { cause: 'wrong tool', detail: `${chosen.tool}, not ${wanted}`, confused: [wanted, chosen.tool] };
  }
  if (expect.length === 0) return calls[0] && { cause: 'value not asked for', detail: describe(calls[0]) };
  if (calls.length === expect.length) return faultOfCalls(calls, expect);
  if (asked) return { cause: 'needless question', detail: `${asked.tool} asks for ${asked.parameters.join(', ')}` };
  return { cause: 'wrong number of calls', detail: `${calls.length}, not ${expect.length}` };
}

/** Whether the plan would run anything that the case does not expect. */
export function hasWrongCall({ expect }: Case, { calls }: Plan): boolean {
  return calls.length > expect.length || calls.some((call) => expect.every((one) => faultOfCall(call, one)));
}

function describe(call: Call): string {
  return `${call.tool} ${JSON.stringify(call.arguments)}`;
}
