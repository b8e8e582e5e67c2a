import { messageOf } from '../../errors.ts';
import { readPassage } from '../../text/passage.ts';
import type { Fault } from '../checks/types.ts';
import type { Library } from '../library.ts';
import { GATE_LIMITS } from '../limits.ts';
import type { Attempt, Evidence, ProposedCall, RunRequest, RunResult } from '../types.ts';
import { callHook } from './hooks.ts';
import { repairPrompt, repeatsInstructions, writingPrompt } from './prompts.ts';
import { redact } from './redact.ts';
import { aixOf, type Run, reasonsOf, reportRun } from './report.ts';
import { checkEvidence, checkRequest, type OpenRequest } from './request.ts';
import { decisionOf, obstacles, repairsFor, wantsEvidence } from './route.ts';
import { type Rule, rulesFor } from './rules.ts';
import { type Verification, verify } from './verify.ts';

const DEFAULT_ROUNDS = 2;

const passes = (verification: Verification): boolean => decisionOf(verification) === 'pass';

/** Verify, repair, verify again. A text only ever leaves here together with its own verification. */
export class Loop {
  readonly #request: OpenRequest;
  readonly #call: ProposedCall | undefined;
  readonly #attempts: Attempt[] = [];
  /** Those of every draft so far, which no later one may merely hide. */
  readonly #faults: Fault[] = [];
  #evidence: Evidence[];
  #rules: Rule[] = [];
  #round = 0;
  #canRetrieve: boolean;

  /** With `call`, the call is verified instead of an answer. Evidence may be retrieved for it, but it is never changed. */
  constructor(request: OpenRequest, call?: ProposedCall) {
    this.#request = request;
    this.#call = call;
    this.#evidence = request.evidence ?? [];
    this.#canRetrieve = request.retrieve !== undefined && (request.allowedActions?.includes('retrieve') ?? true);
  }

  async run(): Promise<Run> {
    const { prompt, candidate, maxRounds = DEFAULT_ROUNDS } = this.#request;
    const attempts = this.#attempts;
    this.#rules = await rulesFor(this.#request, this.#evidence, this.#call);
    const text = candidate ?? (await this.#write('generate', writingPrompt(prompt, this.#evidence, this.#rules)));
    if (text === undefined) {
      const rulings = this.#rules.map((rule) => ({
        rule,
        names: [],
        faults: [],
        doubt: 'There was no answer to check.',
      }));
      const blank = { answer: readPassage(''), rulings, asksFor: [] };
      const unwritten = attempts[0]?.note ?? 'There is no candidate, and no generator to write one.';
      return { first: blank, last: blank, attempts, unwritten };
    }

    const first = await this.#verify(text);
    if (candidate === undefined) this.#record('generate', first);
    let last = first;
    for (this.#round = 1; this.#round <= maxRounds; this.#round++) {
      const next = passes(last) ? await this.#polish(last) : await this.#repair(last);
      if (!next) break;
      last = next;
    }
    return { first, last, attempts };
  }

  #verify(text: string): Promise<Verification> {
    return verify(this.#request, this.#rules, this.#call ?? text);
  }

  #record(method: Attempt['method'], outcome: Verification | undefined, note?: string): void {
    const failing = outcome?.rulings.filter(({ faults }) => faults.length > 0).map(({ rule }) => rule.constraint.id);
    this.#attempts.push({ round: this.#round, method, failing: failing ?? [], ...(note && { note }) });
  }

  async #repair(current: Verification): Promise<Verification | undefined> {
    const repairs = repairsFor(current);
    // When both may help they take turns, so that neither uses up every round.
    for (const repair of this.#round % 2 === 1 ? repairs : repairs.toReversed()) {
      const next = repair === 'retrieve' ? await this.#retrieve(current) : await this.#revise(current);
      if (next) return next;
    }
    return undefined;
  }

  /** Soft failures never block, so a revision is kept only if it passes and scores higher. */
  async #polish(current: Verification): Promise<Verification | undefined> {
    const { policy } = this.#request;
    const { score, thresholds } = aixOf(policy, current);
    if (score >= thresholds.accept || current.rulings.every(({ faults }) => faults.length === 0)) return undefined;
    const next = await this.#revise(current);
    return next && passes(next) && aixOf(policy, next).score > score ? next : undefined;
  }

  async #revise(current: Verification): Promise<Verification | undefined> {
    const { prompt, allowedActions } = this.#request;
    if (this.#call || allowedActions?.includes('revise') === false) return undefined;
    const edited = await this.#edit(current);
    if (edited) return edited;
    this.#faults.push(...current.rulings.flatMap(({ faults }) => faults));
    const showsDraft = this.#attempts.filter(({ method }) => method === 'regenerate').length % 2 === 0;
    const text = await this.#write('regenerate', repairPrompt(prompt, this.#evidence, current, showsDraft), current);
    // The next round asks in another way, so a failed rewrite does not end the loop.
    if (text === undefined) return this.#request.generate && current;
    const rewrite = readPassage(text);
    const hidden = this.#faults.find((fault) => fault.isHiddenBy?.(rewrite));
    if (hidden) {
      this.#record('regenerate', current, `The rewrite only hid this fault: ${hidden.message}`);
      return current;
    }
    const next = await this.#verify(text);
    this.#record('regenerate', next);
    return passes(next) || !repairsFor(next).includes('revise') ? next : ((await this.#edit(next)) ?? next);
  }

  /** An edit is kept only if it passes, since a rewrite does better from the whole text than from part of it. */
  async #edit(current: Verification): Promise<Verification | undefined> {
    const faulty = passes(current) ? current.rulings : obstacles(current);
    const text = redact(
      current.answer,
      faulty.flatMap(({ faults }) => faults),
    );
    if (text === undefined || text.length > GATE_LIMITS.textCharacters) return undefined;
    const next = await this.#verify(text);
    this.#record('edit', next);
    return passes(next) ? next : undefined;
  }

  async #write(method: Attempt['method'], prompt: string, current?: Verification): Promise<string | undefined> {
    const { generate } = this.#request;
    if (!generate) return undefined;
    const { value, failure, thrown } = await callHook(this.#request, 'slow', (signal) => generate({ prompt, signal }));
    const text = typeof value === 'string' ? value.trim() : '';
    // A request states its own limits, so its echo would pass them.
    const isEcho = this.#request.prompt.trim().startsWith(text) || repeatsInstructions(text);
    if (!isEcho && /[\p{L}\d]/u.test(text) && text.length <= GATE_LIMITS.textCharacters) return text;
    const cause = thrown instanceof Error ? `: ${messageOf(thrown)}` : '.';
    this.#record(method, current, `The generator ${failure ?? 'gave no usable text'}${cause}`);
    return undefined;
  }

  async #retrieve(current: Verification): Promise<Verification | undefined> {
    const { prompt, retrieve } = this.#request;
    if (!this.#canRetrieve) return undefined;
    const constraints = current.rulings.filter(wantsEvidence).map((ruling) => {
      const { id, description, grounding } = ruling.rule.constraint;
      return { id, description, sources: [...grounding.sources], reasons: reasonsOf(ruling) };
    });
    const { value, failure, thrown } = await callHook(this.#request, 'code', async () => {
      const found: unknown = structuredClone(await retrieve?.({ prompt, constraints }));
      checkEvidence(this.#request, found);
      const keyOf = ({ source_id, text, retrieved_at }: Evidence): string =>
        JSON.stringify([source_id, text, retrieved_at]);
      const held = new Set(this.#evidence.map(keyOf));
      const all = [...this.#evidence, ...found.filter((item) => !held.has(keyOf(item)))];
      checkEvidence(this.#request, all);
      return all;
    });
    if (failure || (value as Evidence[]).length === this.#evidence.length) {
      this.#canRetrieve = false;
      const cause = thrown instanceof Error ? `: ${messageOf(thrown)}` : '.';
      this.#record('retrieve', current, `The retrieval ${failure ?? 'found nothing new'}${cause}`);
      return undefined;
    }
    this.#evidence = value as Evidence[];
    this.#rules = await rulesFor(this.#request, this.#evidence, this.#call);
    const next = await this.#verify(current.answer.original);
    this.#record('retrieve', next);
    return next;
  }
}

export async function runGate(library: Library, request: RunRequest): Promise<RunResult> {
  const checked = checkRequest(library, request);
  checked.signal?.throwIfAborted();
  return reportRun(checked, await new Loop(checked).run());
}
