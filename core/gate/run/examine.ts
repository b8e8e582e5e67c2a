import { isRecord } from '../../json.ts';
import type { Scene } from '../checks/types.ts';
import type { Examination, RunRequest } from '../types.ts';
import { callHook } from './hooks.ts';
import type { Rule } from './rules.ts';

const MARKS = [
  'unsupported',
  'suspect',
  'unoffered',
  'doubts',
  'requests',
  'totals',
  'unspent',
  'tickets',
  'possibleTickets',
  'secrets',
] as const;

type Outcome = { examination?: Examination; failure?: string };

function isExamination(value: unknown, length: number): value is Examination {
  const isSpan = (span: unknown): boolean =>
    isRecord(span) && 0 <= Number(span.start) && Number(span.start) < Number(span.end) && Number(span.end) <= length;
  return isRecord(value) && MARKS.every((mark) => Array.isArray(value[mark]) && value[mark].every(isSpan));
}

/** Has one answer examined for the checks that gain by it, once for each text that it is read beside. */
export function examinerOf(request: RunRequest): (rule: Rule, scene: Scene) => Promise<Outcome> {
  const { examine } = request;
  const outcomes = new Map<string, Outcome>();
  return async ({ checker, params }, scene) => {
    const known = examine && !scene.call ? checker?.examinesBeside?.(scene, params) : undefined;
    if (!examine || known === undefined) return {};
    if (!outcomes.has(known)) {
      const answer = scene.answer.text;
      const { value, failure } = await callHook(request, 'slow', (signal) => examine({ known, answer, signal }));
      const unread = `The examiner ${failure ?? 'gave an answer that could not be read'}.`;
      outcomes.set(known, isExamination(value, answer.length) ? { examination: value } : { failure: unread });
    }
    return outcomes.get(known) as Outcome;
  };
}
