import { SaysoError } from '../../errors.ts';
import { isRecord } from '../../json.ts';
import { checkLimit } from '../../limits.ts';
import { bindChecks } from '../builtin/bindings.ts';
import { GATE_LIMITS } from '../limits.ts';
import { type Flaw, flawsIn, oneOf, record, summarize, TEXT } from '../policy/shape.ts';
import { ACTIONS, type Policy } from '../policy/types.ts';
import { checkFlaws, errorsOf } from '../policy/validate.ts';
import type { Evidence, Hooks, RunRequest } from '../types.ts';

const EVIDENCE = record({ source_id: TEXT, text: { type: 'string' } });
const OPTIONS = record(
  { prompt: { type: 'string' } },
  {
    candidate: { type: 'string' },
    maxRounds: { type: 'integer', minimum: 0, maximum: 20 },
    timeoutMs: { type: 'number', minimum: 1, maximum: 2 ** 31 - 1 },
    allowedActions: { type: 'array', items: oneOf(ACTIONS) },
  },
);

function refuse(subject: string, flaws: Flaw[]): void {
  if (flaws.length > 0) throw new SaysoError('invalid_argument', `${subject} is not valid. ${summarize(flaws)}`);
}

/** A caller's parameters are held to the same rules as a policy's. */
function paramFlaws(policy: Policy, params: unknown, path: string): Flaw[] {
  if (params === undefined) return [];
  if (!isRecord(params)) return [{ path, message: 'Must be an object, keyed by constraint id.' }];
  return policy.constraints.flatMap(({ id, verifier: { check } }) => {
    if (!Object.hasOwn(params, id)) return [];
    if (!isRecord(params[id])) return { path: `${path}.${id}`, message: 'Must be an object.' };
    return check ? checkFlaws({ ...check, ...params[id], kind: check.kind }, `${path}.${id}`) : [];
  });
}

function functionFlaws(functions: [string, unknown][]): Flaw[] {
  const wrong = functions.filter(([, value]) => value !== undefined && typeof value !== 'function');
  return wrong.map(([path]) => ({ path, message: 'Must be a function.' }));
}

export function checkEvidence(policy: Policy, evidence: unknown): asserts evidence is Evidence[] {
  refuse('The evidence', flawsIn(evidence, { type: 'array', items: EVIDENCE }, 'evidence'));
  const items = evidence as Evidence[];
  const size = items.reduce((total, { source_id, text }) => total + source_id.length + text.length, 0);
  checkLimit('The evidence', size, GATE_LIMITS.evidenceCharacters, 'characters');
  refuse(
    'The evidence',
    items.flatMap(({ params }, index) => paramFlaws(policy, params, `evidence[${index}].params`)),
  );
}

/** Checks a policy with its hooks, and returns it with its checks written out. */
export function openPolicy({ policy, params, verifiers = {}, retrieve, review }: { policy: Policy } & Hooks): Policy {
  refuse('The policy', errorsOf(policy));
  const bound = bindChecks(policy);
  refuse('An option', flawsIn(verifiers, { type: 'object' }, 'verifiers'));
  const functions = Object.entries(verifiers).map(([id, verifier]): [string, unknown] => [`verifiers.${id}`, verifier]);
  refuse('An option', [
    ...paramFlaws(bound, params, 'params'),
    ...functionFlaws([...functions, ['retrieve', retrieve], ['review', review]]),
  ]);
  return bound;
}

export function checkRequest(request: RunRequest): RunRequest {
  if (!isRecord(request as unknown))
    throw new SaysoError('invalid_argument', 'Pass an object with a policy and a prompt.');
  // A stored result has `candidate_answer: null`, and may be handed back.
  const checked = { ...request, candidate: request.candidate ?? undefined, policy: openPolicy(request) };
  refuse('The request', [...flawsIn(checked, OPTIONS), ...functionFlaws([['generate', request.generate]])]);
  checkLimit('The prompt', checked.prompt.length, GATE_LIMITS.textCharacters, 'characters');
  checkLimit('The candidate', checked.candidate?.length ?? 0, GATE_LIMITS.textCharacters, 'characters');
  checkEvidence(checked.policy, request.evidence ?? []);
  return checked;
}
