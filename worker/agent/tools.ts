import type { AgentCallbacks, Preview, ToolDescription } from '../../core/agent-protocol.ts';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { isRecord, sameJson } from '../../core/json.ts';
import { DEFAULT_TIMEOUT_MS } from '../../core/limits.ts';
import { describeProblems, type JsonSchema, type Problem, validate } from '../../core/schema/index.ts';
import type { Args, Choice, Json, Proposal } from '../../core/types.ts';
import type { PlannerTool } from '../planner/types.ts';
import { capitalise, humanise } from './strings.ts';
import { withDeadline } from './waiting.ts';

/** The page's functions, or those of a built-in tool. */
export type ToolFunctions = Pick<AgentCallbacks, 'handler'> &
  Partial<Pick<AgentCallbacks, 'preview' | 'choices' | 'defaults' | 'reply' | 'validate' | 'undo'>>;

const TEXT: JsonSchema = { type: 'string' };
const CHOICE: JsonSchema = {
  type: 'object',
  properties: {
    label: TEXT,
    aliases: { type: 'array', items: TEXT },
    fields: { type: 'object', additionalProperties: { type: ['string', 'number', 'boolean', 'null'] } },
    selected: { type: 'boolean' },
    visible: { type: 'boolean' },
  },
  required: ['value', 'label'],
};
const PREVIEW: JsonSchema = {
  type: 'object',
  properties: { summary: TEXT, confirmLabel: TEXT, revision: TEXT, refuse: TEXT },
  anyOf: [{ required: ['summary'] }, { required: ['refuse'] }],
};

const CHOICES: JsonSchema = { type: 'array', items: CHOICE };
const soundLists = new WeakSet<object>();

function isPlainChoice(choice: unknown): boolean {
  if (!isRecord(choice) || choice.value === undefined || typeof choice.label !== 'string') return false;
  const { aliases = [], fields = {}, selected = false, visible = true } = choice;
  if (!isRecord(fields) || typeof selected !== 'boolean' || typeof visible !== 'boolean') return false;
  for (const name in fields) if (typeof fields[name] === 'object' && fields[name] !== null) return false;
  return Array.isArray(aliases) && aliases.every((alias) => typeof alias === 'string');
}

/** The validator takes too long over thousands of choices, so it is left to say what is wrong with a bad list. */
function isSoundList(list: unknown): boolean {
  if (!Array.isArray(list)) return false;
  return soundLists.has(list) || (list.every(isPlainChoice) && Boolean(soundLists.add(list)));
}

/** One of a tool's functions other than its handler threw, hung or returned the wrong thing. */
export class ToolFailure extends SaysoError {
  readonly title: string;
  readonly reason: string;

  constructor(tool: Tool, part: string, cause: unknown) {
    super('runtime', `The ${part} function of "${tool.name}" failed: ${messageOf(cause)}`, { cause });
    this.title = tool.title;
    this.reason = messageOf(cause);
  }
}

/** A registered tool. Each of its functions gets a deadline and its own copy of the arguments. */
export class Tool {
  readonly definition: ToolDescription;
  readonly name: string;
  readonly title: string;
  readonly #functions: ToolFunctions;

  constructor(definition: ToolDescription, functions: ToolFunctions) {
    this.definition = definition;
    this.name = definition.name;
    this.title = definition.title || capitalise(humanise(definition.name));
    this.#functions = functions;
  }

  takes(parameter: string): boolean {
    const { properties = {}, required = [] } = this.definition.parameters;
    return Object.hasOwn(properties, parameter) || required.includes(parameter);
  }

  /** Whether a decision about this tool also holds for `other`. */
  hasTermsOf(other: Tool | undefined): other is Tool {
    if (this.definition.imported || other?.definition.imported) return other === this;
    const terms = ['name', 'parameters', 'effect', 'destination', 'scope'] as const;
    return other !== undefined && terms.every((term) => sameJson(this.definition[term], other.definition[term]));
  }

  run(args: Args, signal: AbortSignal, proposal?: Proposal, receipt?: string): Promise<Json> {
    const { id, timeoutMs = DEFAULT_TIMEOUT_MS } = this.definition;
    const start = async (signal: AbortSignal): Promise<Json> =>
      (await this.#functions.handler(id, structuredClone(args), { signal, proposal, receipt })) ?? null;
    return withDeadline(start, timeoutMs, signal);
  }

  undo(receipt: string, result: Json, args: Args, signal: AbortSignal): Promise<void> {
    const { id, timeoutMs = DEFAULT_TIMEOUT_MS } = this.definition;
    const start = async (signal: AbortSignal): Promise<void> =>
      this.#functions.undo?.(id, result, structuredClone(args), { signal, receipt });
    return withDeadline(start, timeoutMs, signal);
  }

  /** What a Standard Schema objects to in arguments that pass the JSON Schema. */
  async refine(args: Args, signal: AbortSignal): Promise<Problem[]> {
    if (!this.definition.hasValidator) return [];
    return this.#ask('validate', { type: 'array' }, signal, (id) =>
      this.#functions.validate?.(id, structuredClone(args)),
    );
  }

  async preview(args: Args, signal: AbortSignal): Promise<Preview | undefined> {
    if (!this.definition.hasPreview) return undefined;
    return this.#ask('preview', PREVIEW, signal, (id) => this.#functions.preview?.(id, structuredClone(args)));
  }

  async reply(result: Json, args: Args, signal: AbortSignal): Promise<string | undefined> {
    if (!this.definition.hasReply) return undefined;
    return this.#ask('reply', TEXT, signal, (id) => this.#functions.reply?.(id, result, structuredClone(args)));
  }

  choices(parameter: string, query: string, signal: AbortSignal): Promise<Choice[]> {
    return this.#ask('choices', CHOICES, signal, (id, signal) =>
      this.#functions.choices?.(id, parameter, { query, signal }),
    );
  }

  async #default(parameter: string, signal: AbortSignal): Promise<Choice | undefined> {
    const shape: JsonSchema = { ...CHOICE, type: ['object', 'null'] };
    const read = async (id: number): Promise<Choice | null> =>
      (await this.#functions.defaults?.(id, parameter)) ?? null;
    return (await this.#ask('defaults', shape, signal, read)) ?? undefined;
  }

  /** Without a signal, the tool's `choices` and `defaults` are empty, and the page is never called. Tools share `lists`. */
  forPlanner(learned: string[], lists: Map<string, Promise<Choice[]>>, signal?: AbortSignal): PlannerTool {
    const { name, title, description, parameters, effect, examples, compose, choices, defaults } = this.definition;
    const list = async (parameter: string, query: string): Promise<Choice[]> => {
      const key = JSON.stringify([
        this.definition.listers?.[choices?.indexOf(parameter) ?? 0] ?? [name, parameter],
        query,
      ]);
      if (signal && !lists.has(key)) lists.set(key, this.choices(parameter, query, signal));
      return lists.get(key) ?? [];
    };
    return {
      name,
      title,
      description,
      parameters,
      effect,
      compose,
      examples: learned.length > 0 ? [...(examples ?? []), ...learned] : examples,
      choices: byName(choices, (parameter) => (query: string) => list(parameter, query)),
      defaults: byName(defaults, (parameter) => async () => signal && this.#default(parameter, signal)),
    };
  }

  async #ask<T>(
    part: string,
    shape: JsonSchema,
    signal: AbortSignal,
    call: (id: number, signal: AbortSignal) => Promise<T> | undefined,
  ): Promise<T> {
    const { id, timeoutMs = DEFAULT_TIMEOUT_MS } = this.definition;
    try {
      const answer = await withDeadline(async (signal) => call(id, signal), timeoutMs, signal);
      const problems = shape === CHOICES && isSoundList(answer) ? [] : validate(shape, answer).slice(0, 1);
      if (problems.length > 0) throw new Error(`In what \`${part}\` returned, ${describeProblems(problems)}.`);
      return answer as T;
    } catch (error) {
      signal.throwIfAborted();
      throw new ToolFailure(this, part, error);
    }
  }
}

function byName<T>(names: string[] | undefined, make: (name: string) => T): Record<string, T> | undefined {
  return names?.length ? Object.fromEntries(names.map((name) => [name, make(name)])) : undefined;
}
