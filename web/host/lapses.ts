import type { AgentOutcome } from '../../core/agent-protocol.ts';
import { SaysoError } from '../../core/errors.ts';
import type { Outcome, Proposal } from '../../core/types.ts';

/** Older proposals are refused too, by the worker, which does not know them. */
const REMEMBERED = 100;

/** Gives each proposal its `lapsed` signal, and remembers lapses that a new or closed worker would not know of. */
export class Lapses {
  #pending?: { id: string; controller: AbortController; outcome: Outcome };
  readonly #lapsed = new Map<string, string>();

  watch(outcome: AgentOutcome): Outcome {
    this.#pending = undefined;
    if (outcome.kind !== 'action_proposal') return outcome;
    const { id } = outcome.proposal;
    const controller = new AbortController();
    const early = this.#lapsed.get(id);
    const watched = { ...outcome, lapsed: controller.signal };
    this.#pending = { id, controller, outcome: watched };
    if (early) this.lapse(id, early);
    return watched;
  }

  /** The outcome that holds this proposal, while it waits for a decision. */
  waiting(proposal: Proposal): Outcome | undefined {
    return this.#pending?.id === proposal.id ? this.#pending.outcome : undefined;
  }

  lapse(id: string, message: string): void {
    this.#lapsed.set(id, message);
    for (const oldest of [...this.#lapsed.keys()].slice(0, -REMEMBERED)) this.#lapsed.delete(oldest);
    if (this.#pending?.id !== id) return;
    const { controller } = this.#pending;
    this.#pending = undefined;
    controller.abort(new SaysoError('lapsed', message));
  }

  lapsePending(because: string): void {
    if (this.#pending) this.lapse(this.#pending.id, `The proposal lapsed because ${because}. Make the request again.`);
  }

  throwIfLapsed(proposal: Proposal): void {
    const message = this.#lapsed.get(proposal?.id);
    if (message) throw new SaysoError('lapsed', message);
  }
}
