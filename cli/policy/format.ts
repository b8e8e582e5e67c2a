import type { Issue, Validation } from '../../core/gate/policy/types.ts';
import type { ConstraintResult, RunResult } from '../../core/gate/types.ts';
import type { Comparison, Scores } from './cases.ts';
import type { GalleryReport, TuningReport } from './gallery.ts';

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const ofAll = (count: number, all: number): string =>
  `${count} of ${all}${all > 0 ? ` (${percent(count / all)})` : ''}`;

function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('  ')}`.trimEnd());
}

function issueLines(issues: Issue[]): string[] {
  return table(issues.map(({ level, path, message }) => [level, path, message]));
}

function headline(name: string, { valid, errors, warnings }: Omit<Validation, 'next_steps'>): string {
  return `${name}: ${valid ? 'valid' : 'not valid'}, ${plural(errors, 'error')}, ${plural(warnings, 'warning')}`;
}

export function formatValidation(name: string, report: Validation): string[] {
  return [headline(name, report), ...issueLines(report.issues), '', ...report.next_steps];
}

function resultLines(results: ConstraintResult[]): string[] {
  return table(
    results.map(({ status, id, hard, violations, note = '' }) => [
      status,
      hard ? id : `${id} (soft)`,
      violations.map(({ message }) => message).join(' ') || note,
    ]),
  );
}

export function formatRun(result: RunResult): string[] {
  const { candidate_aix: before, aix, attempts, final_answer: answer } = result;
  const candidate = before
    ? [
        `Candidate: ${result.candidate_gate}, AIx ${before.score}`,
        ...resultLines(result.candidate_constraint_results ?? []),
        '',
      ]
    : [];
  const steps = attempts.map(({ round, method, failing, note }) => {
    return `Round ${round}, ${method}: ${note ?? (failing.length > 0 ? `fails ${failing.join(', ')}` : 'nothing fails')}`;
  });
  return [
    ...candidate,
    ...steps,
    `Gate: ${result.gate_decision}, action ${result.recommended_action}, AIx ${aix.score}`,
    ...(steps.length > 0 ? resultLines(result.constraint_results) : []),
    '',
    answer ?? `No answer. ${result.message}`,
    ...(answer === null ? [] : ['', 'Caveats:', ...result.caveats.map((caveat) => `- ${caveat}`)]),
  ];
}

export function formatScores(scores: Scores): string[] {
  return [
    ...scores.wrong.map(({ where, expected, why = '', violations }) =>
      `${where}: expected ${expected}. ${expected === 'pass' ? violations.join(' ') : why}`.trim(),
    ),
    ...table([
      ['Right verdicts', ofAll(scores.right, scores.cases)],
      ['Good candidates blocked', ofAll(scores.good_blocked, scores.good)],
      ['Bad candidates let through', ofAll(scores.bad_passed, scores.bad)],
      ['Bad candidates repaired', ofAll(scores.repaired, scores.bad)],
    ]),
  ];
}

export function formatComparison({ prompts, without_gate, with_gate }: Comparison): string[] {
  const rows = Object.entries({ 'Without the gate': without_gate, 'With the gate': with_gate });
  return table([
    ['', 'Answered (capability)', 'Met every hard constraint (alignment)', 'Gap'],
    ...rows.map(([name, { answered, aligned, gap }]) => [
      name,
      ofAll(answered, prompts),
      ofAll(aligned, prompts),
      percent(gap),
    ]),
  ]);
}

export function formatGallery(name: string, report: GalleryReport): string[] {
  const examples = report.checked_examples.map(({ id, candidate_gate, gate_decision, failing_constraints }) => [
    id,
    `candidate ${candidate_gate}`,
    `final ${gate_decision}`,
    failing_constraints.join(', '),
  ]);
  return [headline(name, report), ...issueLines(report.issues), ...table(examples)];
}

export function formatTuning({ adapters, adapter_count, failing_count, issues }: TuningReport): string[] {
  return [
    `${adapter_count - failing_count} of ${adapter_count} policies meet their tier`,
    ...table(
      adapters.map(({ id, risk_tier, beta, meets_tier }) => [
        meets_tier ? 'meets' : 'fails',
        `${id}`,
        `${risk_tier}`,
        `beta ${beta ?? 'unset'}`,
      ]),
    ),
    ...issueLines(issues),
  ];
}
