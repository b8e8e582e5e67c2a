import { messageOf, SaysoError } from '../../core/errors.ts';
import type { Abortable, Json } from '../../core/types.ts';
import type { Tool } from '../host/types.ts';
import type { Adapter, Operation } from './adapter.ts';
import type { Observation } from './protocol.ts';
import { redact } from './shared/redact.ts';
import { clip } from './shared/words.ts';

/** An `Agent`, or a `<sayso-agent>`. */
export interface ToolRegistry {
  registerTool(tool: Tool, options?: Abortable): Promise<void>;
}

export interface ConnectOptions extends Abortable {
  /** Called after each action that one of the tools carried out. */
  onChange?(observation: Observation): void;
}

type Connectable = Pick<Adapter, 'application' | 'observe' | 'execute' | 'executeReversibly'>;

const SHOWN_ELEMENTS = 40;
const SHOWN_CHARACTERS = 200;

/** For each agent, its connected tools and the signals that end them. */
const connected = new WeakMap<ToolRegistry, Map<string, AbortSignal>>();

type Lister = NonNullable<Tool['choices']>[string];

/** Tools that share a list share its function, so that the agent asks for it once. */
const listers = new WeakMap<object, Lister>();

/** Registers `<id>_observe` and a tool for each operation. Aborting the signal removes them all. */
export async function connect(agent: ToolRegistry, adapter: Connectable, options: ConnectOptions = {}): Promise<void> {
  if (!Array.isArray(adapter?.application?.operations)) {
    throw new SaysoError('invalid_argument', 'connect needs an adapter. Await openDocument before passing it.');
  }
  if (options.signal?.aborted) return;
  const tools = [observeTool(adapter), ...adapter.application.operations.map((each) => toTool(adapter, each, options))];
  const failure = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, failure.signal]) : failure.signal;
  try {
    for (const tool of tools) claim(agent, tool.name, signal);
    // A signal for each, as Node warns of a leak when one has more than ten listeners.
    await Promise.all(tools.map((tool) => agent.registerTool(tool, { signal: AbortSignal.any([signal]) })));
  } catch (error) {
    failure.abort();
    throw error;
  }
}

function claim(agent: ToolRegistry, name: string, signal: AbortSignal): void {
  const names = connected.get(agent) ?? new Map<string, AbortSignal>();
  if (names.get(name)?.aborted === false) {
    const advice = 'Abort the signal of the earlier connection, or rename the operation';
    throw new SaysoError('invalid_argument', `Two tools would be named "${name}". ${advice}.`);
  }
  connected.set(agent, names.set(name, signal));
}

function observeTool(adapter: Connectable): Tool {
  const { id, name, description, destination, private: isPrivate } = adapter.application;
  return {
    name: `${id}_observe`,
    title: `Read ${name}`,
    description: `Describe what is there now, changing nothing. ${description}`,
    parameters: { type: 'object', properties: {}, additionalProperties: false },
    effect: isPrivate ? 'confirmation_required' : 'read_only',
    destination,
    examples: ['What is in here?', 'Give me an overview'],
    handler: async () => summarize(await adapter.observe()),
  };
}

function toTool(adapter: Connectable, operation: Operation, { onChange }: ConnectOptions): Tool {
  const { id, name, destination } = adapter.application;
  const { title, description, examples, defaults, effect = 'state_changing' } = operation;
  const choices: Tool['choices'] = {};
  for (const [key, list] of Object.entries(operation.choices ?? {})) {
    if (!listers.has(list)) listers.set(list, ({ query }) => list(query));
    choices[key] = listers.get(list) as Lister;
  }
  const reversals = new WeakMap<object, () => Promise<Observation>>();
  async function undo(result: unknown): Promise<void> {
    const reverse = reversals.get(result as object);
    if (!reverse) throw new Error(`${name} has been opened again since, so nothing was undone.`);
    const now = await reverse();
    onChange?.(now);
  }
  return {
    name: `${id}_${operation.name}`,
    undo: adapter.executeReversibly && effect === 'state_changing' ? undo : undefined,
    title,
    description,
    parameters: { ...operation.parameters, additionalProperties: false },
    effect,
    destination,
    scope: name,
    examples,
    choices,
    defaults,
    async preview(args) {
      try {
        const { summary, revision } = await operation.prepare(args);
        return { summary, revision };
      } catch (error) {
        return { refuse: messageOf(error) };
      }
    },
    async handler(args, context) {
      const { action, summary, revision } = await operation.prepare(args);
      context?.signal?.throwIfAborted();
      if (action.action_type === 'done') return { answer: summary };
      // The application can still change between the last preview and this call.
      const shown = context?.proposal;
      if (shown && (!shown.summary?.endsWith(summary) || shown.revision !== revision)) {
        throw new Error(`${name} changed after the approval, so nothing was done.`);
      }
      const reversible = await adapter.executeReversibly?.(action);
      const after = reversible?.after ?? (await adapter.execute(action));
      onChange?.(after);
      const result = { done: summary, state: clip(after.data_summary, SHOWN_CHARACTERS * 3) };
      if (reversible) reversals.set(result, reversible.reverse);
      return result;
    },
    reply(result) {
      const { done, state, answer } = result as { done: string; state: string; answer?: string };
      if (answer !== undefined) return answer;
      return effect === 'confirmation_required' ? state : `Done: ${done}`;
    },
  };
}

/** Bounded, however large the application is. */
function summarize({ data_summary, app_state, interactive_elements }: Observation): Json {
  const elements = interactive_elements.slice(0, SHOWN_ELEMENTS).map(({ id, type, label, value }) => ({
    id: clip(id, SHOWN_CHARACTERS),
    type,
    label: clip(label, SHOWN_CHARACTERS),
    value: clip(typeof value === 'string' ? value : JSON.stringify(redact(value)), SHOWN_CHARACTERS),
  }));
  return {
    summary: clip(data_summary, SHOWN_CHARACTERS * 3),
    view: app_state.current_view,
    elements,
    omitted: interactive_elements.length - elements.length,
  };
}
