import type { Evidence } from '../types.ts';
import { evidenceSection } from './evidence.ts';
import { fullMessage } from './report.ts';
import type { Rule } from './rules.ts';
import type { Verification } from './verify.ts';

const [DRAFT, FAULTS] = ['This draft was rejected:', 'Its faults:'];

/** The instructions quote what was held back, so a rewrite that copies them is no answer. */
export function repeatsInstructions(text: string): boolean {
  return text.includes(DRAFT) || text.includes(FAULTS);
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [[title, ...[...new Set(lines)].map((line) => `- ${line}`)].join('\n')] : [];
}

function rulesSection(rules: Rule[]): string[] {
  const lines = rules.flatMap(({ constraint, checker, params, setting }) => {
    if (checker?.instruct) return checker.instruct(params, setting) ?? [];
    return constraint.hard ? constraint.description : [];
  });
  return section('Rules:', ['Keep it short.', ...lines]);
}

export function writingPrompt(prompt: string, evidence: Evidence[], rules: Rule[]): string {
  return [prompt, ...evidenceSection(evidence), ...rulesSection(rules)].join('\n\n');
}

/** A small model tends to copy a draft that it is shown, so after one such try it starts afresh. */
export function repairPrompt(
  prompt: string,
  evidence: Evidence[],
  { answer, rulings }: Verification,
  showsDraft: boolean,
): string {
  const faulty = rulings.filter(({ faults }) => faults.length > 0);
  const request = writingPrompt(
    prompt,
    evidence,
    rulings.map(({ rule }) => rule),
  );
  if (!showsDraft)
    return [request, ...faulty.map(({ rule }) => `- ${rule.constraint.correction.repair_strategy}`)].join('\n');
  const faults = faulty.map(({ rule, faults }) =>
    [...faults.map(fullMessage), rule.constraint.correction.repair_strategy].join(' '),
  );
  return [
    `${DRAFT}\n${answer.original}`,
    ...section(FAULTS, faults),
    'Write a new answer to the request below, without those faults. Give only the answer.',
    request,
  ].join('\n\n');
}
