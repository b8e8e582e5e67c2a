import { isRecord } from '../../json.ts';
import type { Awaitable } from '../../types.ts';
import type { Fault } from '../checks/types.ts';
import type { Constraint, Severity } from '../policy/types.ts';
import type { RunRequest } from '../types.ts';

/** What one verifier made of a constraint. With `doubt`, it reached no verdict. */
export type Opinion = { faults: Fault[]; doubt?: string; needsEvidence?: boolean };

const DEADLINES_MS = { code: 10_000, slow: 300_000 };
const LEAST_CONFIDENCE = 0.5;

/**
 * Runs code that is not ours, which may throw or never finish. Only an abort rejects.
 * What was thrown is not repeated in `failure`, since it may hold the text that is being held back.
 */
export async function callHook(
  { signal, timeoutMs }: Pick<RunRequest, 'signal' | 'timeoutMs'>,
  pace: keyof typeof DEADLINES_MS,
  hook: (signal: AbortSignal) => Awaitable<unknown>,
): Promise<{ value?: unknown; failure?: string; thrown?: unknown }> {
  signal?.throwIfAborted();
  const limit = timeoutMs ?? DEADLINES_MS[pace];
  const controller = new AbortController();
  const stop = (): void => controller.abort(signal?.reason);
  const stopped = new Promise((resolve) => controller.signal.addEventListener('abort', resolve));
  const timer = setTimeout(stop, limit);
  signal?.addEventListener('abort', stop);
  try {
    const value = await Promise.race([hook(controller.signal), stopped]);
    if (!controller.signal.aborted) return { value };
  } catch (thrown) {
    if (!controller.signal.aborted) return { failure: 'failed', thrown };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
  signal?.throwIfAborted();
  return { failure: `did not answer within ${limit} ms` };
}

export function doubt(reason: string): Opinion {
  return { faults: [], doubt: reason };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value.slice(0, 1000) : undefined;
}

function faultOf(finding: unknown, { id, description, correction }: Constraint): Fault {
  const { code, message, severity } = isRecord(finding) ? finding : {};
  return {
    // Codes go into the audit summary, which must hold no text.
    code: typeof code === 'string' && /^[\w.:-]{1,64}$/.test(code) ? code : id,
    message: textOf(message) ?? description,
    severity: textOf(severity) as Severity | undefined,
    lacks: correction.on_fail === 'retrieve' ? 'evidence' : undefined,
  };
}

/** Reads what a page's verifier returned. Nothing passes by accident: what is not a `Verdict` is a doubt. */
export function readVerdict(verdict: unknown, constraint: Constraint): Opinion {
  const unreadable = doubt('The verifier gave an answer that could not be read.');
  const isList = (value: unknown): value is unknown[] =>
    Array.isArray(value) && Array.from(value).every((item) => isRecord(item) && textOf(item.message));
  const faultsOf = (findings: unknown[]): Opinion => ({ faults: findings.map((each) => faultOf(each, constraint)) });
  if (typeof verdict === 'boolean') return faultsOf(verdict ? [] : [{}]);
  if (isList(verdict)) return faultsOf(verdict);
  if (!isRecord(verdict)) return unreadable;

  const { status, message, violations = [], confidence = 1 } = verdict;
  if (!isList(violations) || typeof confidence !== 'number') return unreadable;
  if (status === 'needs_evidence') return { ...doubt(textOf(message) ?? 'Evidence is missing.'), needsEvidence: true };
  if (status === 'unknown') return doubt(textOf(message) ?? 'The verifier could not decide.');
  if (status !== 'pass' && status !== 'fail') return unreadable;
  if (!(confidence >= LEAST_CONFIDENCE)) return doubt('The verifier was not confident enough.');
  return faultsOf(status === 'fail' && violations.length === 0 ? [verdict] : violations);
}
