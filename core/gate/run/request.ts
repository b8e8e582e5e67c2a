import { SaysoError } from '../../errors.ts';
import { isRecord } from '../../json.ts';
import { checkLimit } from '../../limits.ts';
import type { Library } from '../library.ts';
import { GATE_LIMITS } from '../limits.ts';
import { type Flaw, flawsIn, oneOf, record, summarize, TEXT } from '../policy/shape.ts';
import type { Policy } from '../policy/types.ts';
import { checkFlaws, errorsOf } from '../policy/validate.ts';
import { ACTIONS } from '../summary.ts';
import type { Evidence, Hooks, RunRequest } from '../types.ts';

/** A valid policy with its checks written out, and the library that they draw on. */
export type Opened = { policy: Policy; library: Library };
export type OpenRequest = RunRequest & Opened;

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
function paramFlaws({ policy, library }: Opened, params: unknown, path: string): Flaw[] {
  if (params === undefined) return [];
  if (!isRecord(params)) return [{ path, message: 'Must be an object, keyed by constraint id.' }];
  return policy.constraints.flatMap(({ id, verifier: { check } }) => {
    if (!Object.hasOwn(params, id)) return [];
    if (!isRecord(params[id])) return { path: `${path}.${id}`, message: 'Must be an object.' };
    return check ? checkFlaws(library, { ...check, ...params[id], kind: check.kind }, `${path}.${id}`) : [];
  });
}

function functionFlaws(functions: [string, unknown][]): Flaw[] {
  const wrong = functions.filter(([, value]) => value !== undefined && typeof value !== 'function');
  return wrong.map(([path]) => ({ path, message: 'Must be a function.' }));
}

export function checkEvidence(opened: Opened, evidence: unknown): asserts evidence is Evidence[] {
  refuse('The evidence', flawsIn(evidence, { type: 'array', items: EVIDENCE }, 'evidence'));
  const items = evidence as Evidence[];
  const size = items.reduce((total, { source_id, text }) => total + source_id.length + text.length, 0);
  checkLimit('The evidence', size, GATE_LIMITS.evidenceCharacters, 'characters');
  refuse(
    'The evidence',
    items.flatMap(({ params }, index) => paramFlaws(opened, params, `evidence[${index}].params`)),
  );
}

/** Checks a policy with its hooks. */
export function openPolicy(
  library: Library,
  { policy, params, verifiers = {}, retrieve, review }: { policy: Policy } & Hooks,
): Opened {
  refuse('The policy', errorsOf(library, policy));
  const opened = { policy: library.bind(policy), library };
  refuse('An option', flawsIn(verifiers, { type: 'object' }, 'verifiers'));
  const functions = Object.entries(verifiers).map(([id, verifier]): [string, unknown] => [`verifiers.${id}`, verifier]);
  refuse('An option', [
    ...paramFlaws(opened, params, 'params'),
    ...functionFlaws([...functions, ['retrieve', retrieve], ['review', review]]),
  ]);
  return opened;
}

export function checkRequest(library: Library, request: RunRequest): OpenRequest {
  if (!isRecord(request as unknown))
    throw new SaysoError('invalid_argument', 'Pass an object with a policy and a prompt.');
  // A stored result has `candidate_answer: null`, and may be handed back.
  const checked = { ...request, candidate: request.candidate ?? undefined, ...openPolicy(library, request) };
  refuse('The request', [
    ...flawsIn(checked, OPTIONS),
    ...functionFlaws(
      Object.entries({ generate: request.generate, judge: request.judge, examine: request.examine || undefined }),
    ),
  ]);
  checkLimit('The prompt', checked.prompt.length, GATE_LIMITS.textCharacters, 'characters');
  checkLimit('The candidate', checked.candidate?.length ?? 0, GATE_LIMITS.textCharacters, 'characters');
  checkEvidence(checked, request.evidence ?? []);
  return checked;
}
