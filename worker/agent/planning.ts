// Everything that is asked of the planner, and the checks on what it returns.
import { SaysoError } from '../../core/errors.ts';
import { atPointer, fromPointer } from '../../core/json.ts';
import { describeProblems, type Problem, validate } from '../../core/schema/index.ts';
import type { Call, Choice, Missing, Plan, UsedMemory } from '../../core/types.ts';
import {
  type Hint,
  isMissing,
  type PlanContext,
  type Planned,
  type PlanRequest,
  type Step,
  type Trace,
} from '../planner/types.ts';
import { cutText } from '../shorten.ts';
import { REMEMBER, withFacts } from './facts.ts';
import { ground, without } from './grounding.ts';
import { turnOf } from './history.ts';
import { nounFor, withOptions } from './questions.ts';
import { type Request, type Session, saidIn, toolFor, wordsOf } from './request.ts';
import { capitalise } from './strings.ts';
import { textsOf } from './support.ts';
import type { Tool } from './tools.ts';

const HINT_CHARACTERS = 1_000;

/** `objection` says why a value that was given is being asked for again. */
export type Checked = { call: Call | Missing; objection?: string } | { refusal: string };

/** An `idle` context never reaches the page. */
export async function planContext(
  session: Session,
  tools: Iterable<Tool>,
  signal: AbortSignal,
  idle = false,
): Promise<PlanContext> {
  const learned = await session.memory?.examples();
  signal.throwIfAborted();
  const lists = new Map<string, Promise<Choice[]>>();
  return {
    tools: Array.from(tools, (tool) =>
      tool.forPlanner(learned?.get(tool.name) ?? [], lists, idle ? undefined : signal),
    ),
    clock: session.clock(),
    instructions: session.instructions,
    signal,
  };
}

export function toolsOffered({ memory }: Session, { tools, message }: Request): Tool[] {
  const all = [...tools.values()];
  return memory?.offered(all, message) ?? all;
}

export function planRequest(
  { earlier }: Session,
  { message, history, displaced }: Request,
  context: PlanContext,
  only?: string,
): PlanRequest {
  const usable = ({ call }: Step): boolean =>
    context.tools.some(({ name }) => name === call.tool) && (only === undefined || call.tool === only);
  const { pending, previous } = structuredClone({ pending: history.pending, previous: history.previous });
  const hasRun = previous?.receipt !== undefined && previous.receipt === earlier.at(-1)?.receipt;
  return {
    ...context,
    earlier: previous && !hasRun && previous.call.tool !== REMEMBER ? [...earlier, previous] : earlier,
    isProposed: displaced !== undefined,
    message,
    tool: only,
    pending: pending && usable(pending[0]) ? pending.filter(usable) : undefined,
    // "No, Maria" would replace the whole fact with one word.
    previous: previous && usable(previous) && previous.call.tool !== REMEMBER ? previous : undefined,
  };
}

/** The only place where tools are chosen. */
export async function planSteps(
  session: Session,
  request: Request,
  signal: AbortSignal,
  only?: string,
  trace?: Trace,
): Promise<Planned> {
  const tools = only === undefined ? toolsOffered(session, request) : [...request.tools.values()];
  if (tools.length === 0) return { steps: [], kind: 'request' };
  const context = await planContext(session, tools, signal);
  const { planner, memory } = session;
  const isOffered = (name: string): boolean => tools.some((tool) => tool.name === name && (only ?? name) === name);
  const planned = await planner.plan(planRequest(session, request, { ...context, trace }, only));
  // "Forget it" drops the subject, and is not about a memory.
  const isDismissal = only === undefined && ['no', 'undo', 'thanks'].includes(planned.kind);
  const isWanted = ({ tool }: Call): boolean =>
    isOffered(tool) && !(isDismissal && memory?.tools.some(({ name }) => name === tool));
  const steps = memory && isOffered(REMEMBER) ? withFacts(request.message, planned.steps) : planned.steps;
  return {
    ...planned,
    steps: steps.filter(({ call }) => isWanted(call)),
    alternatives: planned.alternatives?.filter(isWanted),
  };
}

/** The step, with the page's lists read again if an earlier step has run, and gaps filled from hints. */
export async function refreshed(
  session: Session,
  request: Request,
  step: Step,
  tool: Tool,
  signal: AbortSignal,
): Promise<Step> {
  const isLater = request.calls.length > 0;
  const gaps = isMissing(step.call) && !step.call.options?.length ? step.call.parameters : [];
  if (!isLater && gaps.length === 0) return step;

  const query = [wordsOf(step), ...gaps.map((name) => nounFor(tool, name))].join(' ');
  const usesMemory = gaps.length > 0 && !session.memory?.tools.includes(tool);
  const memories = (usesMemory && (await session.memory?.about(query, signal))) || [];
  // A tool's own last result would only repeat its last arguments.
  const earlier = request.history.turns.at(-1)?.results.filter((each) => each.tool !== tool.name) ?? [];
  const results = isLater ? turnOf(request.message, request.calls).results : earlier;
  const hints: Hint[] = [
    ...results.map(({ result }): Hint => ({ from: 'tool_result', value: result })),
    ...memories.map(({ text }): Hint => ({ from: 'memory', value: cutText(text, HINT_CHARACTERS) })),
  ];
  if (!isLater && hints.length === 0) return step;

  const context = await planContext(session, new Map([...session.tools, [tool.name, tool]]).values(), signal);
  const { call } = await session.planner.refill(structuredClone(step), {
    ...context,
    hints,
    isLater,
    earlier: session.earlier,
  });
  if (call.tool !== tool.name)
    throw new SaysoError('runtime', `The planner changed a step from "${tool.name}" to another tool.`);
  request.memories.push(
    ...memoriesBehind(call, memories).filter(({ nodeId }) => !request.memories.some((each) => each.nodeId === nodeId)),
  );
  return { ...step, call };
}

function memoriesBehind(call: Call, offered: UsedMemory[]): UsedMemory[] {
  const pointers = Object.keys(call.sources).filter((pointer) => call.sources[pointer].from === 'memory');
  const values = pointers.flatMap((pointer) => textsOf(atPointer(call.arguments, pointer) ?? [], false));
  const quoted = offered.filter(({ text }) => values.some((value) => text.toLowerCase().includes(value.toLowerCase())));
  // A converted value, such as a date, is in no memory word for word.
  return quoted.length > 0 || pointers.length === 0 ? quoted : offered;
}

/** Grounds and validates the planner's call. A value that the tool would refuse becomes one to ask for. */
export async function check(
  session: Session,
  request: Request,
  step: Step,
  tool: Tool,
  signal: AbortSignal,
): Promise<Checked> {
  const { phrases } = session;
  if (step.when) return { refusal: phrases.say('onlyNow', { tool: tool.title, when: step.when }) };
  const planned = ground(structuredClone(step.call), saidIn(request));
  if (isMissing(planned) && planned.parameters.length > 0)
    return { call: await withOptions(planned, tool, phrases, signal) };

  const call = without(planned, []);
  const invalid = validate(tool.definition.parameters, call.arguments);
  const problems = invalid.length > 0 ? invalid : await tool.refine(call.arguments, signal);
  if (problems.length === 0) return { call };

  const nameOf = ({ path }: Problem): string => fromPointer(path)[0];
  const parameters = [...new Set(problems.map(nameOf))];
  if (!parameters.every((name) => tool.takes(name))) {
    return { refusal: phrases.say('invalid', { tool: tool.title, problems: describeProblems(problems) }) };
  }
  const objections = problems
    .filter((problem) => Object.hasOwn(call.arguments, nameOf(problem)))
    .map((problem) => {
      const parameter = nounFor(tool, fromPointer(problem.path).findLast((step) => !/^\d+$/.test(step)) ?? '');
      if (invalid.length > 0) return phrases.say('problem', { parameter, problem: problem.message });
      return phrases.say('refinement', {
        parameter: capitalise(parameter),
        problem: problem.message.replace(/\.$/, ''),
      });
    });
  return {
    call: await withOptions({ ...without(call, parameters), parameters }, tool, phrases, signal),
    objection: objections[0],
  };
}

/** What `run` would do, as far as that is known before any call has run. */
export async function dryRun(session: Session, request: Request, signal: AbortSignal, only?: string): Promise<Plan> {
  const { steps, kind, isPlain } = await planSteps(session, request, signal, only);
  const tool = steps[0] && toolFor(session, request, steps[0]);
  if (tool) steps[0] = await refreshed(session, request, steps[0], tool, signal);
  const plan = await rehearse(session, request, steps, signal);
  if (request.displaced && steps.length === 0) {
    if (kind === 'yes' && isPlain) plan.decision = 'approve';
    if (kind === 'no' || kind === 'undo') plan.decision = 'deny';
  }
  return plan;
}

/** Checks the steps as `run` would, up to the first that is refused. */
export async function rehearse(session: Session, request: Request, steps: Step[], signal: AbortSignal): Promise<Plan> {
  const plan: Plan = { calls: [] };
  for (const step of steps.slice(0, session.maxSteps)) {
    const tool = toolFor(session, request, step);
    if (!tool) break;
    const checked = await check(session, request, step, tool, signal);
    if ('refusal' in checked) break;
    if (isMissing(checked.call)) plan.missing ??= checked.call;
    else plan.calls.push(checked.call);
  }
  return plan;
}
