import { ownEntry } from '../../json.ts';
import { type Passage, readPassage } from '../../text/passage.ts';
import { timeSlices } from '../../time-slices.ts';
import type { Fault, Scene } from '../checks/types.ts';
import type { ConstraintResult, ProposedCall, RunRequest, VerifierInput } from '../types.ts';
import { examinerOf } from './examine.ts';
import { callHook, doubt, type Opinion, readVerdict } from './hooks.ts';
import { askJudge } from './judge.ts';
import type { Rule } from './rules.ts';

export interface Ruling extends Opinion {
  rule: Rule;
  /** What ran. */
  names: string[];
  /** Its judge or reviewer was not asked, because the answer had already failed. */
  postponed?: boolean;
}

export interface Verification {
  answer: Passage;
  rulings: Ruling[];
  /** The missing inputs that the answer only asks for. */
  asksFor: string[];
}

/** The longest that checks run before the page gets a turn. */
const SLICE_MS = 30;

export function statusOf({ rule, faults, doubt }: Ruling): ConstraintResult['status'] {
  if (faults.length > 0) return 'fail';
  if (doubt === undefined) return 'pass';
  return rule.constraint.hard ? 'unknown' : 'skipped';
}

export function blocks(ruling: Ruling): boolean {
  return ruling.rule.constraint.hard && statusOf(ruling) !== 'pass';
}

function valuesIn(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(valuesIn) : [String(value)];
}

/** Asks the page's verifier, the judge or a person, whichever the constraint calls for. */
async function consult(request: RunRequest, ruling: Ruling, input: VerifierInput): Promise<Opinion | undefined> {
  const { constraint, kind } = ruling.rule;
  const { review } = request;
  const verifier = ownEntry(request.verifiers, constraint.id);
  if (verifier) {
    ruling.names.push('verifier');
    const pace =
      constraint.verifier.type === 'deterministic' || constraint.verifier.type === 'retrieval' ? 'code' : 'slow';
    const { value, failure } = await callHook(request, pace, async () =>
      readVerdict(await verifier(input), constraint),
    );
    return failure ? doubt(`The verifier ${failure}.`) : (value as Opinion);
  }
  if (constraint.verifier.type === 'model_judge') {
    // A small model passes whatever it is shown, so the writer is never taken for the judge of a hard rule.
    const judge = request.judge ?? (constraint.hard ? undefined : request.generate);
    if (!judge) return doubt('No judge was supplied for it.');
    ruling.names.push('model_judge');
    return askJudge(request, judge, input);
  }
  if (constraint.verifier.type === 'human_review') {
    if (!review) return doubt('No reviewer is available.');
    ruling.names.push('human_review');
    const { value, failure } = await callHook(request, 'slow', () => review(input));
    if (typeof value !== 'boolean') return doubt(`The review ${failure ?? 'gave no decision'}.`);
    return { faults: value ? [] : [{ code: 'review_rejected', message: 'The reviewer did not approve it.' }] };
  }
  return kind ? undefined : doubt('It has no check, and no verifier is registered for it.');
}

function runCheck(rule: Rule, scene: Scene, onlyAsks: boolean): Ruling {
  const { constraint, kind, checker, params, defaults } = rule;
  if (constraint.verifier.type === 'retrieval' && scene.evidence.length === 0) {
    const kept = constraint.grounding.max_age_seconds === undefined ? '' : 'recent ';
    return { rule, names: [], ...doubt(`There is no ${kept}evidence to compare with.`), needsEvidence: true };
  }
  if (!kind) return { rule, names: [], faults: [] };
  if (!checker) return { rule, names: [], ...doubt('Its rules could not be loaded.') };
  const reason = checker.cannotCheck?.(scene, params, defaults);
  if (reason) return { rule, names: [], ...doubt(reason) };
  // A question has no total and no days, and is not at fault for that.
  const counts = ({ lacks }: Fault): boolean => !(onlyAsks && lacks === 'part');
  return { rule, names: [kind], faults: checker.check(scene, params).filter(counts) };
}

/** Cheap checks come first. The model is asked only about what passed them, and a person only about what is left. */
export async function verify(
  request: RunRequest,
  rules: Rule[],
  subject: string | ProposedCall,
): Promise<Verification> {
  const call = typeof subject === 'string' ? undefined : subject;
  const candidate = typeof subject === 'string' ? subject : JSON.stringify(subject.arguments);
  const answer = readPassage(call ? valuesIn(call.arguments).join('\n') : candidate);
  const sceneOf = ({ setting, constraint }: Rule): Scene => ({ ...setting, constraint, answer, call });
  const asksFor = rules.flatMap((rule) => rule.checker?.asksFor?.(sceneOf(rule), rule.params) ?? []);

  const examine = examinerOf(request);
  const rulings: Ruling[] = [];
  const pause = timeSlices(SLICE_MS);
  for (const rule of rules) {
    await pause();
    request.signal?.throwIfAborted();
    const { examination, failure } = await examine(rule, sceneOf(rule));
    const ruling = runCheck(rule, { ...sceneOf(rule), examination }, asksFor.length > 0);
    if (examination) ruling.names.push('examiner');
    rulings.push(failure ? { ...ruling, doubt: failure } : ruling);
  }

  for (const types of [['deterministic', 'retrieval'], ['model_judge'], ['human_review']]) {
    const isLost = !types.includes('deterministic') && rulings.some(blocks);
    for (const ruling of rulings) {
      const { constraint, setting, params } = ruling.rule;
      if (!types.includes(constraint.verifier.type) || ruling.needsEvidence) continue;
      if (isLost) {
        Object.assign(ruling, { doubt: 'Not asked, because a hard constraint was already unmet.', postponed: true });
        continue;
      }
      // A copy, so that a hook cannot change the rules.
      const { evidence, prompt } = setting;
      const input = structuredClone({
        constraint,
        prompt: prompt.original,
        candidate,
        evidence,
        params,
        ...(call && { call: { tool: call.tool, arguments: call.arguments } }),
      });
      const opinion = await consult(request, ruling, input);
      if (opinion) Object.assign(ruling, opinion, { faults: [...ruling.faults, ...opinion.faults] });
    }
  }
  return { answer, rulings, asksFor };
}
