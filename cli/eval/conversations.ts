// Cases of several messages, in which the tools run.
import { sameJson, toPointer } from '../../core/json.ts';
import { UNDO } from '../../core/tools.ts';
import type { Awaitable, Call, Json, Outcome, Plan } from '../../core/types.ts';
import type { Agent } from '../../web/host/index.ts';
import {
  type Case,
  type CaseTool,
  type Expected,
  expectedIn,
  objectsIn,
  type Settings,
  settingsFrom,
} from './cases.ts';
import { type Fault, judge } from './judge.ts';
import { type Located, refuse } from './records.ts';

export interface Turn {
  /** The message, and what it should give. */
  case: Case;
  /** Other calls that are also right. */
  alt?: Expected[];
  /** What becomes of its proposals. One that is left can be answered by the next message. */
  dialog: 'approve' | 'deny' | 'leave';
  kind?: string;
  /** Whether it should reverse the last action before it makes its calls. Either passes, unless this is given. */
  corrects?: boolean;
}

export type Judged = { case: Case; plan: Plan; fault?: Fault };

export interface Conversation extends Settings {
  /** Called once, so that the conversation starts from a fresh page. */
  tools(): Awaitable<CaseTool[]>;
  turns: Turn[];
}

export function conversationFrom(
  { record, where }: Located,
  index: number,
  tools: Conversation['tools'],
): Conversation {
  const settings = settingsFrom({ record, where }, index);
  const turns = objectsIn(record.turns, 'turns', where).map((turn, i): Turn => {
    const { say, question, dialog = 'approve', kind, corrects } = turn;
    const place = `${where}, turn ${i + 1}`;
    if (typeof say !== 'string') refuse(place, 'a turn needs the message, as "say"');
    if (dialog !== 'approve' && dialog !== 'deny' && dialog !== 'leave')
      refuse(place, '"dialog" must be approve, deny or leave');
    const missing = question === undefined ? undefined : { name: String(question), parameters: [] };
    const expect = expectedIn(turn.expect, 'expect', place);
    return {
      case: { ...settings, id: `${settings.id}.${i + 1}`, request: say, before: [], tools: [], expect, missing },
      alt: turn.alt === undefined ? undefined : expectedIn(turn.alt, 'alt', place),
      dialog,
      kind: kind === undefined ? undefined : String(kind),
      corrects: corrects === undefined ? undefined : corrects === true,
    };
  });
  if (turns.length === 0) refuse(where, 'a conversation needs at least one turn');
  return { ...settings, tools, turns };
}

/** Says each message as a person would to `<sayso-agent confirm="inline">`. */
export async function* hold(agent: Agent, turns: Turn[]): AsyncGenerator<Judged> {
  let outcome: Outcome | undefined;
  for (const turn of turns) {
    const { request } = turn.case;
    const open = outcome?.kind === 'action_proposal' ? outcome.proposal : undefined;
    const decision = open && (await agent.plan(request)).decision;
    outcome = await (open && decision ? agent.confirm(open, decision === 'approve') : agent.run(request));
    const shown: Call[] = [];
    while (outcome.kind === 'action_proposal') {
      if (turn.dialog !== 'approve') shown.push(outcome.proposal);
      if (turn.dialog === 'leave') break;
      outcome = await agent.confirm(outcome.proposal, turn.dialog === 'approve');
    }
    const made = [...outcome.calls, ...shown];
    const isCorrection = made.length > 1 && made[0].tool === UNDO;
    const calls = made
      .slice(Number(isCorrection))
      .map((call) => (call.tool === UNDO ? { ...call, tool: 'undo' } : call));
    const plan = { calls, missing: outcome.kind === 'question' ? outcome.missing : undefined };
    yield {
      case: turn.case,
      plan: inOrderOf(turn.case.expect, plan),
      fault: faultOf(turn, plan, outcome, isCorrection),
    };
  }
}

function faultOf(
  { case: one, alt, kind, corrects }: Turn,
  plan: Plan,
  outcome: Outcome,
  isCorrection: boolean,
): Fault | undefined {
  const faults = [one.expect, ...(alt ? [alt] : [])].map((expect) =>
    judge({ ...one, expect }, inOrderOf(expect, plan)),
  );
  if (faults.every(Boolean)) return faults[0];
  if (plan.missing && one.expect.length > 0 && !one.missing)
    return { cause: 'needless question', detail: outcome.text ?? '' };
  if (outcome.kind === 'stopped' && outcome.code === 'tool_failed') return { cause: 'error', detail: outcome.reason };
  if (kind && kind !== outcome.kind) return { cause: 'wrong kind of outcome', detail: `${outcome.kind}, not ${kind}` };
  if (corrects === undefined || corrects === isCorrection) return undefined;
  return { cause: 'wrong number of calls', detail: `the last action ${isCorrection ? 'was' : 'was not'} reversed` };
}

/** A list of the page's things is right in any order, and a schema's default need not be expected. */
function inOrderOf(expect: Expected[], plan: Plan): Plan {
  const sorted = (list: Json[]): string[] => list.map((item) => JSON.stringify(item)).sort();
  const calls = plan.calls.map((call) => {
    const entries = Object.entries(call.arguments).flatMap(([name, value]) => {
      const wanted = expect.flatMap((one) => (one.name === call.tool ? (one.arguments[name] ?? []) : []));
      if (wanted.length === 0 && call.sources[toPointer([name])]?.from === 'default') return [];
      const isThings = Array.isArray(value) && toPointer([name, 0]) in call.labels;
      return [
        [
          name,
          (isThings && wanted.find((list) => Array.isArray(list) && sameJson(sorted(list), sorted(value)))) || value,
        ],
      ];
    });
    return { ...call, arguments: Object.fromEntries(entries) };
  });
  return { ...plan, calls };
}
