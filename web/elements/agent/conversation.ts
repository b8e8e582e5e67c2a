import { abortable } from '../../../core/abortable.ts';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import { sameJson } from '../../../core/json.ts';
import { checkRequest } from '../../../core/limits.ts';
import type {
  Alternative,
  Choice,
  DownloadRequest,
  Executed,
  Json,
  ModelName,
  Outcome,
  Progress,
  Proposal,
} from '../../../core/types.ts';
import type { PageAgent } from '../../host/agent.ts';
import type { Host } from '../../host/index.ts';
import type { Agent } from '../../host/types.ts';
import type { Decision } from '../confirm/confirm.ts';
import type { Opened } from './connection.ts';
import type { DecideOptions } from './decide.ts';
import type { AgentString } from './strings.ts';

/** How a request is made, if not by its words alone. */
export type Way = { option?: Choice; tool?: string; undo?: boolean };

/** The person may also leave a proposal for another request. */
type Reaction = Decision & { instead?: { message: string; tool?: string } };

/** One request, and how it ended: with an outcome, a failure, or not yet. */
export interface Turn {
  message: string;
  /** The words that reached the agent, where `message` shows a button's label. */
  asked: string;
  outcome?: Outcome;
  failure?: { message: string; expected: boolean };
  calls: Executed[];
  /** Nothing ran, and the same words may work another time. */
  retryable?: boolean;
  /** The person turned a download down, and the request went on without it. */
  declined?: boolean;
}

export type Activity =
  | { kind: 'working' }
  | { kind: 'deciding'; alternatives?: Alternative[] }
  | { kind: 'consent'; request: DownloadRequest; kept: boolean; answer(download: boolean): void }
  | { kind: 'loading'; progress: Progress; secondsLeft?: number };

/** What a conversation needs of the element around it. */
export interface Surroundings {
  open(): Promise<Opened>;
  /** Puts a proposal to the page, or else to the person. */
  decide(proposal: Proposal, options: DecideOptions): Promise<Decision>;
  text(key: AgentString): string;
  titleOf(tool: string): string;
  isVisible(): boolean;
  onChange(): void;
}

/** An estimate from less than this much of a download jumps about. */
const SAMPLE_SECONDS = 2;

/** Takes each request through its downloads and dialogs, and keeps what there is to show. */
export class Conversation {
  turns: Turn[] = [];
  /** Undefined between requests. */
  activity?: Activity;

  readonly #around: Surroundings;
  #request?: AbortController;
  #ended?: Promise<unknown>;
  /** Once something is approved, a stop or a failure can no longer mean that nothing happened. */
  #approved = false;
  /** The request in hand, once it has reached the agent. */
  #running?: { host: Host; turn: Turn };
  /** The proposal that the person is looking at. */
  #deciding?: { agent: Agent; react(reaction: Reaction): void };
  /** The reading of what they have typed about it. */
  #reading?: Promise<unknown>;
  readonly #declined = new Set<DownloadRequest['purpose']>();

  constructor(surroundings: Surroundings) {
    this.#around = surroundings;
  }

  async send(message: string, way: Way = {}): Promise<Outcome> {
    if (this.#request?.signal.aborted) await this.#ended;
    if (this.#request) throw new SaysoError('busy', 'The assistant is still on the last request. Wait for it to end.');
    this.#request = new AbortController();
    const outcome = this.#take(message, way, this.#request.signal);
    this.#ended = outcome.catch(() => {});
    return outcome;
  }

  /** Takes words typed while a proposal shows. Only `approve` can approve it. False means that they came too late. */
  async interject(message: string, approve: () => boolean): Promise<boolean> {
    const deciding = this.#deciding;
    if (!deciding || this.#reading) return false;
    // If the words cannot be read, the request that they become will say why.
    const reading = deciding.agent.plan(message).catch(() => undefined);
    this.#reading = reading;
    const decision = (await reading)?.decision;
    this.#reading = undefined;
    if (this.#deciding !== deciding) return false;
    const isDecided = decision === 'deny' || (decision === 'approve' && approve());
    this.#nextTurn(message, {}, isDecided);
    if (decision === 'deny' || !isDecided)
      deciding.react({ approve: false, instead: isDecided ? undefined : { message } });
    return true;
  }

  /** Leaves the proposal that shows for one of its alternatives. */
  switchTo(tool: string): void {
    const message = this.#running?.turn.asked;
    if (!this.#deciding || message === undefined) return;
    this.#nextTurn(message, { tool }, false);
    this.#deciding.react({ approve: false, instead: { message, tool } });
  }

  stop(): void {
    this.#request?.abort();
  }

  clear(): void {
    this.stop();
    this.turns = [];
    this.#declined.clear();
    this.#around.onChange();
  }

  /** Asks the person, and follows the download. A call that the page makes on the agent itself is the page's affair. */
  async approveDownload(request: DownloadRequest, signal: AbortSignal): Promise<boolean> {
    if (!this.#running) return true;
    const { host, turn } = this.#running;
    if (this.#declined.has(request.purpose) || !this.#around.isVisible()) return false;
    const offer = { kind: 'consent', request, kept: host.info.storage !== 'session' } as const;
    if (await abortable(new Promise<boolean>((answer) => this.#show({ ...offer, answer })), signal)) {
      this.#show({ kind: 'loading', progress: { stage: 'download', loaded: 0, total: request.bytes } });
      await this.#load(host, request.model, signal);
      return true;
    }
    this.#declined.add(request.purpose);
    turn.declined = true;
    this.#show({ kind: 'working' });
    return false;
  }

  /**
   * A memory has been deleted, so only the turns that the agent still holds may show: nobody has checked the others.
   * The request in hand keeps its place for its reply, but its words may be the fact itself.
   */
  #keepOnly(history: Json): void {
    const { turns: held } = history as { turns: { message: string; reply?: string }[] };
    this.turns = this.turns.filter((turn) => {
      const same = held.filter(({ message }) => message === turn.message);
      if (turn !== this.#running?.turn)
        return same.some(({ reply }) => reply && reply === (turn.outcome?.text ?? turn.outcome?.reason));
      if (same.length === 0) turn.message = '…';
      return true;
    });
    this.#around.onChange();
  }

  #addTurn(message: string, { tool }: Way): Turn {
    const asked = String(message);
    const turn = { message: tool === undefined ? asked : this.#around.titleOf(tool), asked, calls: [] };
    this.turns = [...this.turns, turn];
    return turn;
  }

  /** If it `continues` the request in hand, that request's calls will show under the new turn. */
  #nextTurn(message: string, way: Way, continues: boolean): void {
    if (!this.#running) return;
    const { turn } = this.#running;
    if (continues) turn.calls = [];
    else turn.failure = { message: this.#around.text('superseded'), expected: true };
    this.#running.turn = this.#addTurn(message, way);
  }

  async #take(message: string, way: Way, signal: AbortSignal): Promise<Outcome> {
    const { option, tool, undo } = way;
    this.#approved = undo === true;
    // Asking to have something written is asking anew. The other downloads are not offered twice.
    this.#declined.delete('compose');
    const first = this.#addTurn(message, way);
    const current = (): Turn => this.#running?.turn ?? first;
    try {
      // Nobody should sit through a download for a request that will be refused.
      if (!option) checkRequest(message);
      this.#show({ kind: 'working' });
      const { host, agent } = await abortable(this.#around.open(), signal);
      await this.#load(host, 'reader', signal);
      this.#running = { host, turn: first };
      (agent as PageAgent).onForget = (history) => this.#keepOnly(history);
      let outcome = await (undo
        ? agent.undo({ signal })
        : option
          ? agent.choose(option.value, { signal })
          : agent.run(message, { tool, signal }));
      while (outcome.kind === 'action_proposal') {
        current().calls = outcome.calls;
        outcome = await this.#resolve(agent, outcome, signal);
      }
      Object.assign(current(), { calls: outcome.calls, outcome });
      return outcome;
    } catch (error) {
      const turn = current();
      const failure = error instanceof SaysoError ? error : undefined;
      const stopped = this.#approved ? 'stoppedAfterApproval' : 'stopped';
      const expected = signal.aborted ? stopped : failure?.code === 'lapsed' && 'lapsed';
      turn.calls = failure?.calls ?? turn.calls;
      turn.failure = { message: expected ? this.#around.text(expected) : messageOf(error), expected: !!expected };
      turn.retryable = !option && !tool && !this.#approved && turn.calls.length === 0 && failure?.code !== 'limit';
      throw error;
    } finally {
      this.#request = undefined;
      this.#running = undefined;
      this.#show(undefined);
    }
  }

  #show(activity: Activity | undefined): void {
    this.activity = activity;
    this.#around.onChange();
  }

  async #load(host: Host, model: ModelName, signal: AbortSignal): Promise<void> {
    const request = this.#request;
    const show = (activity: Activity): void => {
      if (this.#request === request) this.#show(activity);
    };
    const estimate = timeLeftEstimator();
    const onProgress = (progress: Progress): void =>
      show({ kind: 'loading', progress, secondsLeft: estimate(progress, performance.now()) });
    await host.models.load({ only: [model], signal, onProgress }).finally(() => show({ kind: 'working' }));
  }

  /** Carries one proposal, through any edits, to the outcome that follows it. */
  async #resolve(agent: Agent, first: Outcome, signal: AbortSignal): Promise<Outcome> {
    let outcome = first;
    let asking: Omit<DecideOptions, 'signal'> = { edited: false };
    while (outcome.kind === 'action_proposal') {
      const { proposal, lapsed, alternatives } = outcome;
      const left = new AbortController();
      const waiting = AbortSignal.any([signal, lapsed, left.signal]);
      let decision: Reaction;
      try {
        const typed = new Promise<Reaction>((react) => {
          this.#deciding = { agent, react };
        });
        const decided = this.#around.decide(proposal, { ...asking, signal: waiting });
        this.#show({ kind: 'deciding', alternatives });
        decision = await abortable(Promise.race([decided, typed]), waiting).finally(() => {
          this.#deciding = undefined;
          left.abort();
          return this.#reading;
        });
      } catch (error) {
        // Nothing may stay pending once nobody is being asked.
        await agent.confirm(proposal, false).catch(() => {});
        throw error;
      }
      this.#show({ kind: 'working' });
      if (decision.instead) return agent.run(decision.instead.message, { tool: decision.instead.tool, signal });
      if (!decision.arguments) return this.#confirm(agent, proposal, decision.approve, signal);

      try {
        // A copy, so that a refusal comes here: the next dialog may be another element.
        outcome = await agent.amend(proposal, { ...decision.arguments }, { signal });
      } catch (error) {
        if (!(error instanceof SaysoError) || error.code !== 'invalid_argument') throw error;
        asking = { edited: true, notice: error.message, draft: decision.arguments };
        continue;
      }
      asking = { edited: true, notice: this.#around.text('checkEdit') };
      const approved = { ...proposal, arguments: decision.arguments };
      if (outcome.kind === 'action_proposal' && sameJson(shownOf(outcome.proposal), shownOf(approved))) {
        return this.#confirm(agent, outcome.proposal, true, signal);
      }
    }
    return outcome;
  }

  async #confirm(agent: Agent, proposal: Proposal, approve: boolean, signal: AbortSignal): Promise<Outcome> {
    const before = this.#approved;
    this.#approved ||= approve;
    const outcome = await agent.confirm(proposal, approve, { signal });
    // It is being asked again, so it did not run.
    if (outcome.kind === 'action_proposal' && outcome.proposal.notice) this.#approved = before;
    return outcome;
  }
}

/** An approval carries over to the amended proposal only if none of this changed: a new price needs a new look. */
function shownOf(proposal: Proposal): unknown[] {
  const { tool, effect, summary, confirmLabel, revision, destination, scope } = proposal;
  return [tool, proposal.arguments, effect, summary, confirmLabel, revision, destination, scope];
}

/** Measures from the first report, as a resumed download does not start at zero. Times are in milliseconds. */
export function timeLeftEstimator(): (progress: Progress, now: number) => number | undefined {
  let first: (Progress & { time: number }) | undefined;
  return (progress, now) => {
    if (first?.stage !== progress.stage || progress.loaded < first.loaded) first = { ...progress, time: now };
    const seconds = (now - first.time) / 1000;
    const gained = progress.loaded - first.loaded;
    const remaining = progress.total - progress.loaded;
    return seconds >= SAMPLE_SECONDS && gained > 0 && remaining > 0 ? (remaining * seconds) / gained : undefined;
  };
}
