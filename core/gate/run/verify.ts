import type { Args } from '../../types.ts';
import { CHECKERS } from '../checks/index.ts';
import type { Fault, Scene, Setting } from '../checks/types.ts';
import type { CheckKind, Constraint } from '../policy/types.ts';
import { type Passage, readPassage } from '../text/passage.ts';
import type { ConstraintResult, Evidence, RunRequest, ToolCall, VerifierInput } from '../types.ts';
import { callHook, doubt, type Opinion, readVerdict } from './hooks.ts';
import { askJudge } from './judge.ts';

/** A constraint with what it will be checked against. None of it depends on the answer. */
export interface Rule {
  constraint: Constraint;
  setting: Setting;
  kind?: CheckKind;
  params: Args;
}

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

function own<T>(values: Record<string, T> | undefined, key: string): T | undefined {
  return values && Object.hasOwn(values, key) ? values[key] : undefined;
}

function present(values: object | undefined): Args {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined));
}

function settingOf(prompt: Passage, evidence: Evidence[]): Setting {
  const texts = evidence.map(({ source_id, text }) => `${source_id}: ${text}`);
  return { prompt, evidence, known: texts.length > 0 ? readPassage([prompt.original, ...texts].join('\n')) : prompt };
}

/** Parameters come from the caller, then the evidence, then the prompt, then the policy. */
export function rulesFor(request: RunRequest, evidence: Evidence[], tool?: string): Rule[] {
  const whole = settingOf(readPassage(request.prompt), evidence);
  const applies = ({ applies_to, tools }: Constraint): boolean =>
    tool === undefined ? applies_to !== 'tool_call' : applies_to === 'tool_call' && (tools?.includes(tool) ?? true);
  return request.policy.constraints.filter(applies).map((constraint) => {
    const { id, verifier, grounding } = constraint;
    const oldest = Date.now() - (grounding.max_age_seconds ?? Infinity) * 1000;
    const fresh = evidence.filter((item) => oldest === -Infinity || Date.parse(String(item.retrieved_at)) >= oldest);
    const setting = fresh.length === evidence.length ? whole : settingOf(whole.prompt, fresh);
    const supplied: Args = Object.assign({}, ...[...fresh, request].map(({ params }) => present(own(params, id))));

    const comparesClaims = verifier.type === 'retrieval' && !own(request.verifiers, id);
    const { kind, ...defaults } = verifier.check ?? {
      kind: comparesClaims ? ('supported_claims' as const) : undefined,
    };
    const read = kind && CHECKERS[kind].read?.(setting, { ...defaults, ...supplied });
    return { constraint, setting, kind, params: { ...defaults, ...present(read), ...supplied } };
  });
}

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
  const { generate, review } = request;
  const verifier = own(request.verifiers, constraint.id);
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
    if (!generate) return doubt('No model is available to judge it.');
    ruling.names.push('model_judge');
    return askJudge(request, generate, input);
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
  const { constraint, kind, params } = rule;
  if (constraint.verifier.type === 'retrieval' && scene.evidence.length === 0) {
    const kept = constraint.grounding.max_age_seconds === undefined ? '' : 'recent ';
    return { rule, names: [], ...doubt(`There is no ${kept}evidence to compare with.`), needsEvidence: true };
  }
  // A question has no total and no days, and is not at fault for that.
  const counts = ({ lacks }: Fault): boolean => !(onlyAsks && lacks === 'part');
  return { rule, names: kind ? [kind] : [], faults: kind ? CHECKERS[kind].check(scene, params).filter(counts) : [] };
}

/** Cheap checks come first. The model is asked only about what passed them, and a person only about what is left. */
export async function verify(request: RunRequest, rules: Rule[], subject: string | ToolCall): Promise<Verification> {
  const call = typeof subject === 'string' ? undefined : subject;
  const candidate = typeof subject === 'string' ? subject : JSON.stringify(subject.arguments);
  const answer = readPassage(call ? valuesIn(call.arguments).join('\n') : candidate);
  const sceneOf = ({ setting }: Rule): Scene => ({ ...setting, answer, call });
  const asksFor = rules.flatMap(
    (rule) => (rule.kind && CHECKERS[rule.kind].asksFor?.(sceneOf(rule), rule.params)) || [],
  );

  const rulings: Ruling[] = [];
  let sliceStart = performance.now();
  for (const rule of rules) {
    if (performance.now() - sliceStart > SLICE_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
    request.signal?.throwIfAborted();
    rulings.push(runCheck(rule, sceneOf(rule), asksFor.length > 0));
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
        ...(call && { call }),
      });
      const opinion = await consult(request, ruling, input);
      if (opinion) Object.assign(ruling, opinion, { faults: [...ruling.faults, ...opinion.faults] });
    }
  }
  return { answer, rulings, asksFor };
}
