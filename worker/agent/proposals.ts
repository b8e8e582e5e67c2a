import type { Shown } from '../../core/agent-protocol.ts';
import { SaysoError } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { canonicalJson, isRecord, sameJson } from '../../core/json.ts';
import { PROPOSAL_LIFETIME_MS } from '../../core/limits.ts';
import type { Call, Proposal } from '../../core/types.ts';
import type { Tool } from './tools.ts';

const OPTIONAL_FIELDS = ['summary', 'confirmLabel', 'revision', 'notice', 'said', 'undoes', 'destination', 'scope'];
const LAPSES_KEPT = 1_000;

export async function makeProposal(
  tool: Tool,
  call: Call,
  preview: Shown | undefined,
  context: Pick<Proposal, 'notice' | 'said' | 'undoes'>,
): Promise<Proposal> {
  const { effect, destination, scope } = tool.definition;
  const id = crypto.randomUUID();
  const signed = {
    id,
    tool: call.tool,
    arguments: call.arguments,
    effect,
    summary: preview?.summary,
    destination,
    scope,
  };
  const proposal: Proposal = {
    ...call,
    ...signed,
    digest: await sha256(canonicalJson(signed)),
    title: tool.title,
    confirmLabel: preview?.confirmLabel,
    revision: preview?.revision,
    ...context,
    schema: tool.definition.parameters,
    expiresAt: new Date(Date.now() + PROPOSAL_LIFETIME_MS).toISOString(),
  };
  // Drops undefined fields, so that the proposal is the same after a trip through JSON.
  return JSON.parse(JSON.stringify(proposal));
}

export function stillShows(proposal: Partial<Shown>, preview: Shown | undefined): boolean {
  return (['summary', 'confirmLabel', 'revision'] as const).every((field) => proposal[field] === preview?.[field]);
}

/** Holds the one pending proposal. Nothing here waits, so two decisions can never both find it. */
export class ProposalDesk<Pending extends { proposal: Proposal }> {
  #pending?: Pending;
  #timer?: ReturnType<typeof setTimeout>;
  readonly #lapses = new Map<string, string>();
  readonly #onLapse: (id: string, reason: string) => void;

  constructor(onLapse: (id: string, reason: string) => void) {
    this.#onLapse = onLapse;
  }

  get pending(): Pending | undefined {
    return this.#pending;
  }

  open(pending: Pending): void {
    this.#pending = pending;
    this.#timer = setTimeout(() => this.#expire(), Date.parse(pending.proposal.expiresAt) - Date.now());
  }

  /** The stored proposal, if `shown` is it, unaltered. Otherwise throws `lapsed` or `confirmation`. */
  find(shown: unknown): Pending {
    // Timers stand still while a device sleeps.
    if (this.#pending && Date.now() >= Date.parse(this.#pending.proposal.expiresAt)) this.#expire();
    if (!isRecord(shown)) throw new SaysoError('confirmation', "Pass the outcome's `proposal`.");
    const lapse = this.#lapses.get(String(shown.id));
    if (lapse) throw new SaysoError('lapsed', lapse);
    const pending = this.#pending;
    if (!pending || pending.proposal.id !== shown.id) {
      throw new SaysoError('confirmation', 'This proposal has already been decided, or belongs to another agent.');
    }
    const stored: Record<string, unknown> = { ...pending.proposal };
    const altered = [...Object.keys(stored), ...OPTIONAL_FIELDS].find(
      (field) => !sameJson(stored[field], shown[field]),
    );
    if (altered) {
      throw new SaysoError('confirmation', `The proposal's "${altered}" was altered. To change arguments, call amend.`);
    }
    return pending;
  }

  resolve(): void {
    clearTimeout(this.#timer);
    this.#pending = undefined;
  }

  lapse(cause: string): void {
    const id = this.#pending?.proposal.id;
    if (id === undefined) return;
    this.resolve();
    const reason = `The proposal lapsed because ${cause}. Run the request again for a new one.`;
    this.#lapses.set(id, reason);
    if (this.#lapses.size > LAPSES_KEPT) this.#lapses.delete([...this.#lapses.keys()][0]);
    this.#onLapse(id, reason);
  }

  #expire(): void {
    this.lapse('it was not decided within five minutes');
  }
}
