import type { Preview, Shown } from '../../core/agent-protocol.ts';
import { messageOf } from '../../core/errors.ts';
import { checkCall, gateAnswer, type Turn } from '../../core/gate/agent.ts';
import type { Call, Executed, Json, Missing, Proposal } from '../../core/types.ts';
import { isMissing, type Step } from '../planner/types.ts';
import { relabelled } from './arguments.ts';
import { without } from './grounding.ts';
import { DISMISSAL, FORGET } from './memory.ts';
import { check, planSteps, refreshed } from './planning.ts';
import { generatorFor } from './policy.ts';
import { makeProposal, stillShows } from './proposals.ts';
import { questionFor } from './questions.ts';
import { replyTo } from './replies.ts';
import { type Pause, type Request, type Session, toolFor, wordsOf } from './request.ts';
import { uncapitalise } from './strings.ts';
import { type Tool, ToolFailure } from './tools.ts';
import { Timeout } from './waiting.ts';

const TOOLS_NAMED = 6;

type StopCode = Extract<Pause, { kind: 'stopped' }>['code'];

function stop(code: StopCode, reason: string): Pause {
  return { kind: 'stopped', code, reason };
}

function isRefusal(preview: Preview | undefined): preview is { refuse: string } {
  return preview !== undefined && 'refuse' in preview && preview.refuse !== undefined;
}

/** Takes one request forward until it ends, or needs the person. */
export class Loop {
  readonly #session: Session;
  readonly #request: Request;
  readonly #signal: AbortSignal;

  constructor(session: Session, request: Request, signal: AbortSignal) {
    this.#session = session;
    this.#request = request;
    this.#signal = signal;
  }

  start(only?: string): Promise<Pause> {
    return this.#settle(async () => {
      this.#request.steps = await planSteps(this.#session, this.#request, this.#signal, only);
      return this.#request.steps.length > 0 ? this.#advance() : this.#withoutTool();
    });
  }

  /** Carries on with steps that are planned already. */
  resume(): Promise<Pause> {
    return this.#settle(() => this.#advance());
  }

  approve(proposal: Proposal): Promise<Pause> {
    return this.#settle(async () => (await this.#executeAsShown(proposal)) ?? this.#advance());
  }

  deny({ title }: Proposal): Promise<Pause> {
    return this.#settle(async () => stop('denied', this.#session.phrases.say('denied', { tool: title })));
  }

  /** Proposes the current step again, with the person's edits. */
  amend(call: Call, tool: Tool): Promise<Pause> {
    return this.#settle(async () => {
      this.#request.steps[0] = { ...this.#request.steps[0], call };
      return (await this.#screen(call, tool)) ?? this.#propose(call, tool);
    });
  }

  /** Resolves to nothing once every step has run. */
  async #advance(): Promise<Pause | undefined> {
    const [session, request, signal] = [this.#session, this.#request, this.#signal];
    while (request.steps.length > 0) {
      if (request.calls.length >= session.maxSteps) {
        return stop('step_limit', session.phrases.say('stepLimit', { count: session.maxSteps }));
      }
      const tool = toolFor(session, request, request.steps[0]);
      if (!tool) return this.#toolGone();

      const step = await refreshed(session, request, request.steps[0], tool, signal);
      const checked = await check(session, request, step, tool, signal);
      if ('refusal' in checked) return stop('blocked', checked.refusal);
      const { call, objection } = checked;
      request.steps[0] = { ...step, call };
      if (isMissing(call)) return this.#ask(call, tool, objection);

      const mayRunUnasked = tool.definition.effect === 'read_only' && call.ungrounded.length === 0;
      const pause =
        (await this.#screen(call, tool)) ?? (await (mayRunUnasked ? this.#execute(call) : this.#propose(call, tool)));
      if (pause) return pause;
    }
    return undefined;
  }

  #ask(missing: Missing, tool: Tool, objection?: string): Pause {
    const { phrases } = this.#session;
    if (tool.name === FORGET && !missing.options?.length) return stop('blocked', phrases.say('nothingToForget'));
    const question = questionFor(missing, tool, phrases);
    return { kind: 'question', text: objection ? `${objection} ${question}` : question, missing };
  }

  /** The policy sees a call before the page or the person does, so no approval can override it. */
  async #screen(call: Call, tool: Tool): Promise<Pause | undefined> {
    const { gate } = this.#session;
    if (!gate) return undefined;
    const { steps } = this.#request;
    const { originalName, parameters } = tool.definition;
    const verdict = await checkCall(
      gate,
      { tool: call.tool, arguments: structuredClone(call.arguments), originalName, parameters },
      this.#turn(),
    );
    this.#request.report = verdict.report;
    if (verdict.kind === 'pass') return undefined;
    if (verdict.kind === 'blocked') return stop('blocked', verdict.reason);
    const atFault = verdict.parameters.filter((name) => tool.takes(name));
    const missing = {
      ...without(call, atFault),
      parameters: atFault.length > 0 ? atFault : Object.keys(call.arguments),
    };
    steps[0] = { ...steps[0], call: missing };
    return { kind: 'question', text: verdict.text, missing };
  }

  async #propose(call: Call, tool: Tool): Promise<Pause> {
    const preview = await tool.preview(call.arguments, this.#signal);
    return isRefusal(preview) ? stop('blocked', preview.refuse) : this.#offer(call, tool, preview);
  }

  /** The page may have changed while the person decided, and an approval covers only what was shown. */
  async #executeAsShown(proposal: Proposal): Promise<Pause | undefined> {
    const [session, request, signal] = [this.#session, this.#request, this.#signal];
    const [step] = request.steps;
    const tool = toolFor(session, request, step);
    if (!tool) return this.#toolGone();
    const approved = without(proposal, []);
    const { call, hasMoved } = await relabelled(approved, tool, signal);
    const preview = await tool.preview(call.arguments, signal);
    if (toolFor(session, request, step) !== tool) return this.#executeAsShown(proposal);
    if (isRefusal(preview)) return stop('blocked', preview.refuse);
    if (!hasMoved && stillShows(proposal, preview)) return this.#execute(approved, proposal);
    request.steps[0] = { ...step, call };
    return this.#offer(call, tool, preview, session.phrases.say('changed'));
  }

  async #offer(call: Call, tool: Tool, preview?: Shown, notice?: string): Promise<Pause> {
    const proposal = await makeProposal(tool, call, preview, notice);
    const [step] = this.#request.steps;
    if (!toolFor(this.#session, this.#request, step)) return this.#toolGone();
    this.#request.previous = step;
    return { kind: 'action_proposal', proposal };
  }

  /** The only place where a handler runs. The step is used up first, so nothing can run it again. */
  async #execute(call: Call, proposal?: Proposal): Promise<Pause | undefined> {
    const [session, request, signal] = [this.#session, this.#request, this.#signal];
    signal.throwIfAborted();
    const [step] = request.steps;
    const tool = toolFor(session, request, step);
    if (!tool) return this.#toolGone();
    request.steps.shift();
    request.previous = step;

    let result: Json;
    try {
      result = await tool.run(call.arguments, signal, structuredClone(proposal));
    } catch (error) {
      const timeout = tool.definition.effect === 'read_only' ? 'timedOut' : 'mayHaveHappened';
      const values = { tool: tool.title, error: messageOf(error) };
      const reason = session.phrases.say(error instanceof Timeout ? timeout : 'failed', values);
      this.#record({ ...call, error: error instanceof Timeout ? reason : values.error });
      signal.throwIfAborted();
      return stop('tool_failed', reason);
    }
    this.#record({ ...call, result });
    // Asked now, before a later step changes the page. If it fails, the call has still happened.
    const reply = await tool.reply(result, call.arguments, signal).catch(() => void signal.throwIfAborted());
    request.done.push({ tool, call: { ...call, result }, words: wordsOf(step), reply });
    return undefined;
  }

  #record(executed: Executed): void {
    // The label of a forgotten memory is the fact itself, and the words that named it may be.
    const call = executed.tool === FORGET && this.#session.memory ? { ...executed, labels: {}, sources: {} } : executed;
    this.#request.calls.push(call);
    this.#session.onExecuted(call);
  }

  #toolGone(): Pause {
    const { tools, steps } = this.#request;
    const name = steps[0].call.tool;
    return stop('blocked', this.#session.phrases.say('toolGone', { tool: tools.get(name)?.title ?? name }));
  }

  async #withoutTool(): Promise<Pause> {
    const { memory, phrases, tools } = this.#session;
    const { message, history } = this.#request;
    // A turn without a reply ended at a proposal.
    const wasWaiting = history.pending || history.turns.slice(-1).some(({ reply }) => reply === undefined);
    if (wasWaiting && DISMISSAL.test(message)) return stop('denied', phrases.say('dropped'));
    const recalled = await memory?.answer(message, this.#session, this.#signal);
    if (recalled) {
      const pause = await this.#release(
        recalled.text,
        recalled.memories.map(({ text }) => text),
      );
      // The memories would show what the policy has just held back.
      if (pause.text === recalled.text) this.#request.memories = recalled.memories;
      return pause;
    }
    const builtInLast = [...tools.values()].sort((a, b) => Number(a.definition.id < 0) - Number(b.definition.id < 0));
    const titles = builtInLast.slice(0, TOOLS_NAMED).map(({ title }) => uncapitalise(title));
    if (tools.size > TOOLS_NAMED) titles.push(phrases.say('more', { count: tools.size - TOOLS_NAMED }));
    return stop(
      'no_tool',
      phrases.say(tools.size > 0 ? 'noTool' : 'noTools', { tools: phrases.list('noTool', titles) }),
    );
  }

  /** Adds what there is to say about the calls that ran. That waits for the end, so that proposals come sooner. */
  async #settle(work: () => Promise<Pause | undefined>): Promise<Pause> {
    const { phrases } = this.#session;
    const { done } = this.#request;
    const pause = await work().catch((error) => {
      if (!(error instanceof ToolFailure)) throw error;
      return stop('tool_failed', phrases.say('failed', { tool: error.title, error: error.reason }));
    });
    if (pause && (pause.kind === 'action_proposal' || done.length === 0)) return pause;

    const replies = [];
    for (const each of done) replies.push(await replyTo(each, this.#session, this.#signal));
    const text = replies.map((reply) => reply.text).join('\n');
    const answer: Pause = replies.every(({ fixed }) => fixed) ? { kind: 'answer', text } : await this.#release(text);
    if (!pause && answer.kind === 'answer') return answer;

    // When the policy holds a reply back, the person must still learn that the action has happened.
    const actions = done.filter(({ tool }) => tool.definition.effect === 'state_changing');
    const told =
      answer.kind === 'answer' ? [answer.text] : actions.map(({ tool }) => phrases.say('done', { tool: tool.title }));
    const end = pause ?? answer;
    return told.length > 0 ? { ...end, text: [...told, end.text ?? end.reason].join('\n') } : end;
  }

  /** With a policy, no text from a tool, a memory or the model is shown before it has passed. */
  async #release(text: string, notes: string[] = []): Promise<Pause> {
    const { gate } = this.#session;
    if (!gate) return { kind: 'answer', text };
    const verdict = await gateAnswer(gate, text, this.#turn([text, ...notes]));
    const request = this.#request;
    if (request.report?.status !== 'blocked') request.report = verdict.report;
    if (verdict.kind === 'answer') return { kind: 'answer', text: verdict.text };
    if (verdict.kind === 'blocked') return stop('blocked', verdict.reason);

    // Only a read can be repeated with the answer. An action has happened, and must not be offered again.
    const last = request.done.at(-1);
    if (!last || !request.previous || request.steps.length > 0 || last.tool.definition.effect === 'state_changing') {
      return stop('blocked', verdict.text);
    }
    const missing = { ...without(last.call, verdict.parameters), parameters: verdict.parameters };
    if (verdict.parameters.some((name) => last.tool.takes(name)))
      request.steps = [{ ...request.previous, call: missing }];
    return { kind: 'question', text: verdict.text, missing };
  }

  #turn(shown: string[] = []): Turn {
    const { message, steps, previous, calls } = this.#request;
    // A limit may have been stated before a question interrupted the request.
    const messagesOf = ({ words, call }: Step): string[] => [
      words.message,
      ...Object.values(call.sources).flatMap((source) => (source.from === 'request' ? source.message : [])),
    ];
    const current = [...(previous ? [previous] : []), ...steps];
    const prompt = [...new Set([...current.flatMap(messagesOf), message])].join('\n');
    const results = calls.map((call) => ('result' in call ? call.result : null));
    return {
      prompt,
      calls,
      generate: generatorFor(this.#session.models, [prompt, shown, results]),
      signal: this.#signal,
    };
  }
}
