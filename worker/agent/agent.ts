import { abortable } from '../../core/abortable.ts';
import type {
  AgentApi,
  AgentCallbacks,
  AgentOutcome,
  RequestOptions,
  ToolDescription,
} from '../../core/agent-protocol.ts';
import { SaysoError } from '../../core/errors.ts';
import { sameJson } from '../../core/json.ts';
import { checkLimit, checkRequest, LIMITS } from '../../core/limits.ts';
import { checkTool, nameTaken, UNDO } from '../../core/tools.ts';
import type { Abortable, Args, Explanation, Job, Json, Plan, Proposal } from '../../core/types.ts';
import type { Forgotten } from '../memory/types.ts';
import { isMissing } from '../planner/types.ts';
import { Anticipation } from './anticipation.ts';
import { checkArguments, copyOf, labelChoices } from './arguments.ts';
import { explain } from './explain.ts';
import { drawsOnForgotten, isAmong, memoriesIn, withoutForgotten } from './forgetting.ts';
import { edited, ground } from './grounding.ts';
import { bounded, EMPTY_HISTORY, type History, turnOf } from './history.ts';
import { Loop } from './loop.ts';
import { dryRun, planContext } from './planning.ts';
import { ProposalDesk } from './proposals.ts';
import { chosen } from './questions.ts';
import { prepareReplies } from './replies.ts';
import {
  newRequest,
  type Pause,
  type Request,
  type Session,
  saidIn,
  toolFor,
  type Waiting,
  wordsOf,
} from './request.ts';
import { Tool } from './tools.ts';

/** The state between requests, and who may change it when. What happens within a request is in `Loop`. */
export class Agent implements AgentApi {
  readonly opened: Promise<void>;
  readonly #session: Session;
  readonly #page: AgentCallbacks;
  readonly #desk: ProposalDesk<Waiting>;
  readonly #anticipation: Anticipation;
  readonly #lifetime = new AbortController();
  #history: History;
  /** The last request that came with alternatives. */
  #offered?: Pick<Request, 'message' | 'alternatives'>;
  /** The request that `#work` is taking forward. */
  #conducted?: Request;
  /** The work in progress. `deciding` is the proposal that it is about. */
  #work?: { controller: AbortController; signal: AbortSignal; deciding?: Waiting };

  constructor(session: Session, page: AgentCallbacks, history: History) {
    this.#session = session;
    this.#page = page;
    this.#history = history;
    this.#desk = new ProposalDesk((id, reason) => page.onLapse(id, reason));
    this.#anticipation = new Anticipation(session);
    const held = history.turns.flatMap(memoriesIn);
    this.opened = Promise.resolve(session.memory?.watch(held, (gone) => this.#forget(gone), this.#lifetime.signal));
  }

  async registerTool(description: ToolDescription): Promise<void> {
    this.#checkOpen();
    checkTool(description);
    const { tools, memory } = this.#session;
    const builtIn = memory?.tools ?? [];
    if (builtIn.some(({ name }) => name === description.name)) {
      throw new SaysoError(
        'invalid_argument',
        `"${description.name}" is built in while memory is on. Use another name.`,
      );
    }
    if (description.imported && tools.has(description.name)) throw nameTaken(description.name);
    if (!tools.has(description.name)) checkLimit('The agent', tools.size - builtIn.length + 1, LIMITS.tools, 'tools');
    tools.set(description.name, new Tool(structuredClone(description), this.#page));
    this.#lapseIfToolChanged('its tool was replaced');
  }

  async removeTool(id: number): Promise<void> {
    const { tools } = this.#session;
    for (const [name, tool] of tools) if (tool.definition.id === id) tools.delete(name);
    this.#lapseIfToolChanged('its tool was removed');
  }

  async run(message: string, { tool, signal }: RequestOptions = {}): Promise<AgentOutcome> {
    const request = this.#accept(message, tool);
    return this.#conduct(request, signal, async (loop) => {
      this.#desk.lapse('a new request began');
      await this.#anticipation.giveWayTo(message);
      await this.#learnFromPick(message, tool);
      return loop.start(tool);
    });
  }

  async plan(message: string, { tool, signal }: RequestOptions = {}): Promise<Plan> {
    const request = this.#accept(message, tool);
    return this.#exclusively(signal, async (signal) => {
      await this.#anticipation.giveWayTo(message);
      return dryRun(this.#session, request, signal, tool);
    });
  }

  async explain(message: string, { tool, signal: given }: RequestOptions = {}): Promise<Explanation> {
    const signal = this.#whileOpen(given);
    return abortable(explain(this.#session, this.#requestFor(message, tool), signal, tool), signal);
  }

  async propose(name: string, args: Args, { signal }: Abortable = {}): Promise<AgentOutcome> {
    this.#checkFree();
    const tool = this.#toolNamed(name);
    const request = newRequest(this.#session, this.#history, '');
    const call = ground({ tool: name, arguments: copyOf(args), sources: {}, labels: {}, ungrounded: [] }, []);
    request.steps = [{ call, words: { message: '', start: 0, end: 0 } }];
    return this.#conduct(request, signal, async (loop, signal) => {
      await checkArguments(tool, call.arguments, signal);
      this.#desk.lapse('a new request began');
      return loop.resume();
    });
  }

  async undo({ signal }: Abortable = {}): Promise<AgentOutcome> {
    this.#checkFree();
    return this.#conduct(newRequest(this.#session, this.#history, ''), signal, (loop) => {
      this.#desk.lapse('a new request began');
      return loop.undo();
    });
  }

  async confirm(shown: Proposal, approve: boolean, { signal }: Abortable = {}): Promise<AgentOutcome> {
    const waiting = this.#find(shown);
    return this.#conduct(waiting.request, signal, async (loop) => {
      this.#desk.resolve();
      if (approve !== true) return loop.deny(waiting.proposal);
      const [, pause] = await Promise.all([this.#learnFrom(waiting), loop.approve(waiting.proposal)]);
      return pause;
    });
  }

  /** Arguments that the tool refuses leave the proposal pending, so that the person can correct them. */
  async amend(shown: Proposal, args: Args, { signal }: Abortable = {}): Promise<AgentOutcome> {
    const waiting = this.#find(shown);
    const { proposal, request } = waiting;
    const tool = toolFor(this.#session, request, request.steps[0]) ?? waiting.tool;
    const call = ground(edited(proposal, copyOf(args)), saidIn(request));

    const amendment = async (loop: Loop, signal: AbortSignal): Promise<Pause> => {
      await checkArguments(tool, call.arguments, signal);
      this.#desk.find(proposal);
      this.#desk.resolve();
      await Promise.all([this.#learnFrom(waiting), labelChoices(call, tool, signal)]);
      return loop.amend(call, tool);
    };
    return this.#conduct(request, signal, amendment, waiting);
  }

  async choose(value: Json, { signal }: Abortable = {}): Promise<AgentOutcome> {
    this.#checkFree();
    const [step, ...later] = this.#history.pending ?? [];
    const tool = step && this.#session.tools.get(step.call.tool);
    if (!tool || !isMissing(step.call) || !step.call.options?.length) {
      throw new SaysoError('invalid_argument', 'No question with options is open. Answer in words, with run.');
    }
    const option = step.call.options.find((each) => sameJson(each.value, value));
    if (!option) throw new SaysoError('invalid_argument', "Pass the `value` of one of the question's options.");
    // The label is the page's text, so it must not join what the person has said.
    const request = newRequest(this.#session, this.#history, step.words.message);
    request.steps = [{ ...step, call: chosen(step.call, option, tool) }, ...later];
    return this.#conduct(request, signal, (loop) => loop.resume());
  }

  async prepare({ signal: given, onProgress }: Job = {}): Promise<void> {
    const signal = this.#whileOpen(given);
    const { models, planner, tools } = this.#session;
    await abortable(models.loadReader({ signal, onProgress }), signal);
    const context = await planContext(this.#session, tools.values(), signal, true);
    if (tools.size > 0) await abortable(planner.prepare({ ...context, onProgress }), signal);
    await abortable(prepareReplies([...tools.values()], models, { signal, onProgress }), signal);
  }

  async anticipate(draft: string): Promise<void> {
    if (this.#lifetime.signal.aborted || this.#isBusy) return;
    await this.#anticipation.begin(newRequest(this.#session, this.#history, draft));
  }

  async reset(): Promise<void> {
    this.#checkOpen();
    this.#halt('the agent was reset', new DOMException('The agent was reset.', 'AbortError'));
    this.#dropRecent();
    this.#setHistory(EMPTY_HISTORY);
  }

  async close(): Promise<void> {
    this.#lifetime.abort(closedError());
    this.#halt('the agent was closed', closedError());
  }

  /** What the agent holds of the conversation besides its history. */
  #dropRecent(): void {
    this.#session.ledger.clear();
    this.#session.earlier = [];
    this.#offered = undefined;
  }

  #halt(cause: string, reason: Error): void {
    this.#desk.lapse(cause);
    this.#anticipation.cancel();
    this.#work?.controller.abort(reason);
  }

  /** An aborted request frees the agent at once, though its work may take a moment to wind down. */
  get #isBusy(): boolean {
    return this.#work !== undefined && !this.#work.signal.aborted;
  }

  #checkOpen(): void {
    if (this.#lifetime.signal.aborted) throw closedError();
  }

  #checkFree(): void {
    this.#checkOpen();
    if (this.#isBusy) {
      throw new SaysoError(
        'busy',
        'The agent is handling another request. Wait for it, abort it, or use a second agent.',
      );
    }
  }

  #accept(message: string, tool?: string): Request {
    this.#checkFree();
    return this.#requestFor(message, tool);
  }

  #whileOpen(given?: AbortSignal): AbortSignal {
    const signal = AbortSignal.any([this.#lifetime.signal, ...(given ? [given] : [])]);
    signal.throwIfAborted();
    return signal;
  }

  #requestFor(message: string, tool?: string): Request {
    checkRequest(message);
    if (tool !== undefined) this.#toolNamed(tool);
    const request = newRequest(this.#session, this.#history, message);
    const waiting = this.#desk.pending;
    return waiting?.request.message
      ? { ...request, displaced: { steps: [...waiting.request.steps], tool: waiting.tool } }
      : request;
  }

  #toolNamed(name: string): Tool {
    const tool = this.#session.tools.get(name);
    if (!tool) throw new SaysoError('invalid_argument', `No tool named "${name}" is registered.`);
    return tool;
  }

  #find(shown: Proposal): Waiting {
    const waiting = this.#desk.find(shown);
    if (this.#isBusy && this.#work?.deciding === waiting)
      throw new SaysoError('confirmation', 'This proposal is being amended.');
    return waiting;
  }

  #lapseIfToolChanged(cause: string): void {
    const tool = this.#desk.pending?.tool;
    if (tool && tool.name !== UNDO && !tool.hasTermsOf(this.#session.tools.get(tool.name))) this.#desk.lapse(cause);
  }

  #forget(forgotten: Forgotten): void {
    for (const request of new Set([this.#conducted, this.#desk.pending?.request])) request?.forgotten.push(forgotten);
    this.#lapseIfForgotten();
    this.#dropRecent();
    this.#setHistory(withoutForgotten(this.#history, forgotten), true);
  }

  #lapseIfForgotten(): void {
    const request = this.#desk.pending?.request;
    if (request && drawsOnForgotten(request)) this.#desk.lapse('a memory that it used was forgotten');
  }

  async #learnFrom({ request, tool }: Waiting): Promise<void> {
    if (tool.name !== UNDO) await this.#session.memory?.learn(tool, wordsOf(request.steps[0]));
  }

  /** Picking an alternative says what the words meant. */
  async #learnFromPick(message: string, name?: string): Promise<void> {
    const isPick = this.#offered?.message === message && this.#offered.alternatives.some(({ tool }) => tool === name);
    if (isPick && name) await this.#session.memory?.learn(this.#toolNamed(name), message);
  }

  /** Starts `work` before it returns. */
  async #exclusively<T>(
    given: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<T>,
    deciding?: Waiting,
  ): Promise<T> {
    this.#checkFree();
    given?.throwIfAborted();
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, ...(given ? [given] : [])]);
    const current = { controller, signal, deciding };
    this.#work = current;
    try {
      return await abortable(work(signal), signal);
    } finally {
      if (this.#work === current) this.#work = undefined;
    }
  }

  /** Runs the loop, and keeps what came of it. Work that was aborted keeps nothing, as a later request may be running. */
  async #conduct(
    request: Request,
    given: AbortSignal | undefined,
    work: (loop: Loop, signal: AbortSignal) => Promise<Pause>,
    deciding?: Waiting,
  ): Promise<AgentOutcome> {
    const conduct = async (signal: AbortSignal): Promise<AgentOutcome> => {
      this.#conducted = request;
      const pause = await work(new Loop(this.#session, request, signal), signal);
      signal.throwIfAborted();
      return this.#keep(request, pause);
    };
    try {
      return await this.#exclusively(given, conduct, deciding);
    } catch (error) {
      if (!(error instanceof SaysoError) || error === given?.reason || request.calls.length === 0) throw error;
      // The model's errors may be shared between requests, so this request's calls go on a copy.
      throw Object.assign(new SaysoError(error.code, error.message, { cause: error }), { calls: [...request.calls] });
    }
  }

  #keep(request: Request, pause: Pause): AgentOutcome {
    const { message, history, steps, calls, memories, report } = request;
    if (pause.kind === 'action_proposal') {
      this.#desk.open({ proposal: pause.proposal, request, tool: request.tools.get(pause.proposal.tool) as Tool });
      this.#lapseIfToolChanged('its tool was removed or replaced');
      this.#lapseIfForgotten();
    }
    if (message !== '') {
      const longer: History = {
        version: 1,
        turns: [...history.turns, turnOf(message, calls, pause.text ?? pause.reason, memories)],
        previous: request.previous ?? history.previous,
        pending:
          pause.kind === 'question' && steps.length > 0 && pause.missing.parameters.length > 0 ? steps : undefined,
      };
      this.#setHistory(request.forgotten.reduce(withoutForgotten, longer));
    }
    const alternatives = calls.some(({ tool }) => request.tools.get(tool)?.definition.effect === 'state_changing')
      ? []
      : request.alternatives;
    this.#offered = { message, alternatives };
    const used = memories.filter((memory) => !request.forgotten.some((gone) => isAmong(gone, memory)));
    return structuredClone({
      ...pause,
      calls,
      ...(alternatives.length > 0 && { alternatives }),
      ...(this.#session.ledger.canUndo(request) && { undoable: true as const }),
      ...(report && { gate: report }),
      ...(used.length > 0 && { memories: used }),
    });
  }

  #setHistory(history: History, forgot = false): void {
    this.#history = bounded(history);
    this.#page.onHistory(structuredClone(this.#history) as unknown as Json, forgot);
  }
}

function closedError(): SaysoError {
  return new SaysoError('closed', 'The agent is closed. Make a new one with host.agent().');
}
