import { originalSpan, type Passage } from '../../text/passage.ts';
import type { Fault } from '../checks/types.ts';

/** The gate's only edit. Any other would take away what shows a fault, and might leave the fault. */
export function redact(answer: Passage, faults: Fault[]): string | undefined {
  if (faults.length === 0 || faults.some(({ secrets }) => !secrets?.length)) return undefined;
  const spans = faults
    .flatMap(({ secrets = [] }) => secrets.map((secret) => originalSpan(answer, secret)))
    .sort((a, b) => a.start - b.start);
  let [redacted, position] = ['', 0];
  for (const { start, end } of spans) {
    if (start >= position) redacted += `${answer.original.slice(position, start)}[redacted]`;
    position = Math.max(position, end);
  }
  return redacted + answer.original.slice(position);
}
