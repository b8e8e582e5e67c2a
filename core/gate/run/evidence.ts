import type { Evidence } from '../types.ts';

/** What fits beside the request in a small model's context. The checks still read all of it. */
const SHOWN_EVIDENCE_CHARACTERS = 8_000;

export function evidenceSection(evidence: Evidence[]): string[] {
  const share = Math.max(200, Math.floor(SHOWN_EVIDENCE_CHARACTERS / evidence.length));
  const lines = evidence.map(({ source_id, text }) => `${source_id}: ${text.slice(0, share)}`);
  return lines.length > 0 ? [`Evidence:\n${lines.join('\n').slice(0, SHOWN_EVIDENCE_CHARACTERS * 1.5)}`] : [];
}
