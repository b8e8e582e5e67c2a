import type { Preview, ToolDescription } from '../../core/agent-protocol.ts';
import { SaysoError } from '../../core/errors.ts';
import { isRecord, sameJson } from '../../core/json.ts';
import type { Problem } from '../../core/schema/types.ts';
import type { Args, Choice, Json, Proposal } from '../../core/types.ts';
import { plain } from './plain.ts';
import { contentOf, resultAsJson, throwIfFailed } from './result.ts';
import { parse, standardOf, toJsonSchema } from './schema.ts';
import type { Defined, Tool, TypedTool } from './types.ts';

function checkFunctions(tool: Tool): void {
  const named = (group: 'choices' | 'defaults'): [string, unknown][] =>
    Object.entries(tool[group] ?? {}).map(([name, value]) => [`${group}.${name}`, value]);
  const { preview, reply, undo, render, partial } = tool;
  const optional = Object.entries({ preview, reply, undo, render, partial }).filter(([, value]) => value);
  for (const [name, value] of [['handler', tool.handler], ...optional, ...named('choices'), ...named('defaults')]) {
    if (typeof value !== 'function') {
      throw new SaysoError('invalid_argument', `Tool "${tool.name}": ${name} must be a function.`);
    }
  }
}

const listers = new WeakMap<object, number>();
let listerCount = 0;

function numberOf(lister: object): number {
  if (!listers.has(lister)) listers.set(lister, listerCount++);
  return listers.get(lister) as number;
}

function describe(id: number, tool: Tool): ToolDescription {
  if (!isRecord(tool)) throw new SaysoError('invalid_argument', 'A tool must be an object.');
  checkFunctions(tool);
  const { name, originalName, title, description, effect, destination, scope, examples, compose, timeoutMs } = tool;
  if (effect === undefined) {
    console.warn(`Sayso: tool "${name}" has no effect, so it counts as state_changing and always asks first.`);
  }
  return {
    ...plain(
      { name, originalName, title, description, destination, scope, examples, compose, timeoutMs },
      `Tool "${name}"`,
    ),
    id,
    effect: effect === undefined ? 'state_changing' : effect,
    parameters: toJsonSchema(tool.parameters, `The parameters of "${name}"`),
    choices: tool.choices && Object.keys(tool.choices),
    listers: tool.choices && Object.values(tool.choices).map(numberOf),
    defaults: tool.defaults && Object.keys(tool.defaults),
    imported: tool.imported === true,
    hasPreview: Boolean(tool.preview),
    hasReply: Boolean(tool.reply),
    hasUndo: Boolean(tool.undo),
    hasValidator: Boolean(standardOf(tool.parameters)),
  };
}

/** Returns the tool as it is. Its functions take their types from its schema, wherever it is then listed. */
export function defineTool<A = Args, R = unknown>(tool: TypedTool<A, R> | Tool<A, R>): Tool<A, R> & Defined {
  return tool as Tool<A, R> & Defined;
}

/** One registration of a tool. Its description goes to the worker, and its functions stay here. */
export class PageTool {
  description: ToolDescription;
  #tool: Tool;
  /** `reply` gets the result as the handler gave it, dates and class instances included. */
  #lastResult: unknown;

  constructor(id: number, tool: Tool) {
    this.description = describe(id, tool);
    this.#tool = tool;
  }

  /** Takes over the functions of `other`, if nothing else differs. */
  renewAs(other: PageTool): boolean {
    const { id, listers, imported } = this.description;
    if (imported || !sameJson(this.description, { ...other.description, id, listers })) return false;
    this.description = { ...other.description, id };
    this.#tool = other.#tool;
    return true;
  }

  /** The question stands whatever becomes of this. */
  async partial(args: Args): Promise<void> {
    try {
      if (this.description.effect === 'read_only') await this.#tool.partial?.(structuredClone(args));
    } catch (error) {
      console.error(error);
    }
  }

  async validate(args: Args): Promise<Problem[]> {
    return (await parse(this.#tool.parameters, args)).problems;
  }

  /** `keep` gets the result as the handler gave it. */
  async handle(
    args: Args,
    context: { signal: AbortSignal; proposal?: Proposal },
    keep?: (result: unknown) => void,
  ): Promise<Json> {
    const parsed = await this.#parse(args);
    context.signal.throwIfAborted();
    const result = await this.#tool.handler(parsed, context);
    throwIfFailed(result);
    // A handler that outlived its deadline must not speak for a later call.
    if (!context.signal.aborted) this.#lastResult = result;
    keep?.(result);
    return resultAsJson(this.description.effect === 'state_changing' ? result : await contentOf(result));
  }

  async undo(result: unknown, args: Args, signal: AbortSignal): Promise<void> {
    const parsed = await this.#parse(args);
    signal.throwIfAborted();
    throwIfFailed(await this.#tool.undo?.(result, parsed, { signal }));
  }

  async preview(args: Args): Promise<Preview> {
    return plain(await this.#tool.preview?.(await this.#parse(args)), 'The preview') as Preview;
  }

  async reply(args: Args): Promise<string> {
    return plain(await this.#tool.reply?.(this.#lastResult, await this.#parse(args)), 'The reply') as string;
  }

  async choices(parameter: string, context: { query: string; signal: AbortSignal }): Promise<unknown[]> {
    const list = await this.#tool.choices?.[parameter](context);
    if (!Array.isArray(list)) throw new Error('In what `choices` returned, the value must be a list.');
    return list;
  }

  async defaults(parameter: string): Promise<Choice | undefined> {
    return plain(await this.#tool.defaults?.[parameter](), 'The default');
  }

  async #parse(args: Args): Promise<Args> {
    const { value, problems } = await parse(this.#tool.parameters, args);
    if (problems.length === 0) return value as Args;
    throw new SaysoError('invalid_argument', problems.map(({ path, message }) => `${path}: ${message}`).join('; '));
  }
}
