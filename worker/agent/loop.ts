import type { Preview, Shown } from '../../core/agent-protocol.ts';
import { messageOf } from '../../core/errors.ts';
import { DEFAULT_TIMEOUT_MS } from '../../core/limits.ts';
import { UNDO } from '../../core/tools.ts';
import type { Call, Executed, Json, Missing, Proposal } from '../../core/types.ts';
import { isMissing, type Planned, type Step } from '../planner/types.ts';
import { relabelled } from './arguments.ts';
import { checkCall, gateAnswer, type Turn } from './gate.ts';
import { idsIn, without } from './grounding.ts';
import { FORGET } from './memory.ts';
import { check, planSteps, refreshed } from './planning.ts';
import { generatorFor } from './policy.ts';
import { makeProposal, stillShows } from './proposals.ts';
import { questionFor } from './questions.ts';
import { replyTo } from './replies.ts';
import { type Pause, type Request, type Session, stop, toolFor, wordsOf } from './request.ts';
import { asksForUndo, closeCall, miss, smallTalk } from './small-talk.ts';
import { type Tool, ToolFailure } from './tools.ts';
import type { Action } from './undo.ts';
import { Timeout, withDeadline } from './waiting.ts';

const STEPS_RECALLED = 5;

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
      const [session, request] = [this.#session, this.#request];
      const { steps, kind, isTorn, alternatives = [] } = await planSteps(session, request, this.#signal, only);
      request.steps = steps;
      request.alternatives = alternatives.map(({ tool, arguments: args, labels }) => {
        return { tool, title: request.tools.get(tool)?.title ?? tool, arguments: args, labels };
      });
      if (only !== undefined) return this.#advance();
      const isOurs = asksForUndo(session, request, kind);
      if (isOurs) request.steps = steps.filter(({ words }) => words.start > 0);
      if (isOurs) return this.#queueUndo(session.ledger.reversible) ?? this.#advance();
      return steps.length > 0 ? this.#advance() : this.#withoutTool(kind, isTorn);
    });
  }

  /** The person has asked in a way that needs no reading, so there is nothing to approve. */
  undo(): Promise<Pause> {
    return this.#settle(() => this.#reverse(this.#session.ledger.reversible));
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
    if (!gate || tool.name === UNDO) return undefined;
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

  async #propose(call: Call, tool: Tool, notice?: string): Promise<Pause> {
    const preview = await this.#preview(call, tool);
    return isRefusal(preview) ? stop('blocked', preview.refuse) : this.#offer(call, tool, preview, notice);
  }

  /** The action that the current step corrects, if it can be reversed. */
  get #corrected(): Action[] {
    return this.#session.ledger.reversible.filter(({ receipt }) => receipt === this.#request.steps[0].replaces);
  }

  /** The tool's preview. That of a correction opens with what becomes of the first action. */
  async #preview(call: Call, tool: Tool): Promise<Preview | undefined> {
    const { ledger, phrases } = this.#session;
    const preview = await tool.preview(call.arguments, this.#signal);
    const [{ replaces }] = this.#request.steps;
    const actions = this.#corrected;
    const stays = replaces && !ledger.wasReversed(replaces) && tool.definition.effect !== 'read_only';
    if (actions.length === 0 && (!stays || isRefusal(preview))) return preview;
    const opening =
      actions.length > 0
        ? phrases.say('replacesEarlier', { actions: ledger.describe(actions) })
        : phrases.say('earlierStays', { tool: tool.title });
    // The tool may refuse only because of the action that is about to be reversed.
    return preview && !isRefusal(preview)
      ? { ...preview, summary: `${opening} ${preview.summary}` }
      : { summary: opening };
  }

  #queueUndo(actions: Action[]): Pause | undefined {
    const { ledger, phrases } = this.#session;
    const { message, steps, tools } = this.#request;
    if (actions.length === 0) {
      const titles = phrases.list('cannotUndo', ledger.lasting);
      return stop('blocked', phrases.say(titles ? 'cannotUndo' : 'nothingToUndo', { tools: titles }));
    }
    tools.set(UNDO, ledger.toolFor(actions));
    const call = { tool: UNDO, arguments: {}, sources: {}, labels: {}, ungrounded: [] };
    steps.unshift({ call, words: { message, start: 0, end: message.length } });
    return undefined;
  }

  async #reverse(actions: Action[]): Promise<Pause | undefined> {
    return this.#queueUndo(actions) ?? this.#execute(this.#request.steps[0].call);
  }

  /** Reverses the first action, and runs the correction if it still does what was shown. */
  async #correct(proposal: Proposal, tool: Tool): Promise<Pause | undefined> {
    const { ledger, phrases } = this.#session;
    const opening = phrases.say('replacesEarlier', { actions: ledger.describe(this.#corrected) });
    const failure = await this.#reverse(this.#corrected);
    if (failure) return failure;
    const summary = proposal.summary?.slice(opening.length + 1) || undefined;
    // The reversal itself makes a new revision.
    const now = await tool.preview(proposal.arguments, this.#signal);
    const revision = isRefusal(now) ? undefined : now?.revision;
    return this.#executeAsShown({ ...proposal, revision }, { summary, confirmLabel: proposal.confirmLabel, revision });
  }

  /** The page may have changed while the person decided, and an approval covers only what was shown. */
  async #executeAsShown(proposal: Proposal, shown: Partial<Shown> = proposal): Promise<Pause | undefined> {
    const [session, request, signal] = [this.#session, this.#request, this.#signal];
    const [step] = request.steps;
    const tool = toolFor(session, request, step);
    if (!tool) return this.#toolGone();
    const approved = without(proposal, []);
    const { call, hasMoved } = await relabelled(approved, tool, signal);
    const preview = await this.#preview(call, tool);
    if (toolFor(session, request, step) !== tool) return this.#executeAsShown(proposal, shown);
    if (isRefusal(preview)) return stop('blocked', preview.refuse);
    if (!hasMoved && stillShows(shown, preview))
      return this.#corrected.length > 0 ? this.#correct(proposal, tool) : this.#execute(approved, proposal);
    request.steps[0] = { ...step, call };
    return this.#offer(call, tool, preview, session.phrases.say('changed'));
  }

  async #offer(call: Call, tool: Tool, preview?: Shown, notice?: string): Promise<Pause> {
    const reversed = tool.name === UNDO ? this.#session.ledger.reversible : this.#corrected;
    const undoes = reversed.length > 0 ? reversed.map((action) => action.call) : undefined;
    const proposal = await makeProposal(tool, call, preview, {
      notice,
      undoes,
      said: this.#request.message || undefined,
    });
    const [step] = this.#request.steps;
    if (!toolFor(this.#session, this.#request, step)) return this.#toolGone();
    if (tool.name !== UNDO) this.#request.previous = step;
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
    const { effect, hasUndo } = tool.definition;
    const receipt = crypto.randomUUID();
    const isAction = tool.name !== UNDO && (effect === 'state_changing' || hasUndo);
    if (isAction) session.ledger.begin(request);
    if (tool.name !== UNDO) request.previous = { ...step, replaces: undefined };

    let result: Json;
    try {
      result = await tool.run(call.arguments, signal, structuredClone(proposal), hasUndo ? receipt : undefined);
    } catch (error) {
      const timeout = effect === 'read_only' ? 'timedOut' : 'mayHaveHappened';
      const values = { tool: tool.title, error: messageOf(error) };
      const reason = session.phrases.say(error instanceof Timeout ? timeout : 'failed', values);
      this.#record({ ...call, error: error instanceof Timeout ? reason : values.error });
      signal.throwIfAborted();
      return stop('tool_failed', reason);
    }
    this.#record({ ...call, result });
    if (isAction) session.ledger.record(request, { tool, call: without(call, []), result, receipt });
    if (request.previous && tool.name !== UNDO) {
      request.previous.receipt = receipt;
      const ran = { ...request.previous, ids: idsIn(result) };
      if (request.message !== '' && tool.definition.id >= 0)
        session.earlier = [...session.earlier, ran].slice(-STEPS_RECALLED);
    }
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

  async #withoutTool(kind: Planned['kind'], isTorn = false): Promise<Pause | undefined> {
    const { memory, phrases, fallback } = this.#session;
    const { message, displaced } = this.#request;
    // Words never approve. They may come from anywhere, so the proposal is only made again.
    if (kind === 'yes' && displaced) {
      const { steps, tool } = displaced;
      const [{ call }] = steps;
      this.#request.steps = steps;
      this.#request.tools.set(tool.name, tool);
      return (await this.#screen(call, tool)) ?? this.#propose(call, tool, phrases.say('useButton'));
    }
    const chat = smallTalk(this.#session, this.#request, kind);
    if (chat) return chat;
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
    if (isTorn && this.#request.alternatives.length > 1) return closeCall(this.#session, this.#request);
    if (!fallback) return miss(this.#session, this.#request);
    try {
      const text = await withDeadline((signal) => fallback(message, signal), DEFAULT_TIMEOUT_MS, this.#signal);
      return text === undefined ? miss(this.#session, this.#request) : this.#release(text);
    } catch (error) {
      this.#signal.throwIfAborted();
      return stop(
        'tool_failed',
        phrases.say('failed', { tool: phrases.say('fallbackTitle'), error: messageOf(error) }),
      );
    }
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
