import { type Cause, faultsIn, hasWrongCall } from './judge.ts';
import type { Result } from './run.ts';

type Tally = { correct: number; total: number; accuracy: number };

export interface Report {
  overall: Tally;
  categories: Record<string, Tally>;
  /** Those in which every message was right. `overall` counts their messages. */
  conversations: Tally;
  /** Cases that gave a call which was not expected. The other failures are questions and misses. */
  wrongCalls: { count: number; share: number };
  /** In cases of one call: every value that is expected or given. One rightly left out does not count. */
  values: Tally;
  /** Of the correct calls, those in which every value is grounded. */
  grounded: Tally;
  failures: { id: string; category: string; request: string; cause: Cause; detail: string }[];
  confusions: { expected: string; chosen: string; count: number }[];
  /** Tools that did not register. The cases ran without them. */
  refused: { tool: string; reason: string }[];
}

function tally(outcomes: boolean[]): Tally {
  const correct = outcomes.filter(Boolean).length;
  return { correct, total: outcomes.length, accuracy: correct / (outcomes.length || 1) };
}

/** The largest group first. */
function grouped<T>(items: T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

function valuesOf({ case: { expect }, plan }: Result): boolean[] {
  if (expect.length !== 1) return [];
  const [{ name, arguments: acceptable }] = expect;
  const given = [...(plan?.calls ?? []), plan?.missing].find((call) => call?.tool === name)?.arguments ?? {};
  const needed = Object.keys(acceptable).filter((key) => !acceptable[key].includes(''));
  const wrong = faultsIn(given, acceptable).length;
  return [...new Set([...needed, ...Object.keys(given)])].map((_, i) => i >= wrong);
}

export function reportOn(results: Result[]): Report {
  const accuracy = (some: Result[]): Tally => tally(some.map(({ fault }) => !fault));
  const categories = grouped(results, (result) => result.case.category);
  const correctCalls = results.flatMap(({ plan, fault }) => (fault ? [] : (plan?.calls ?? [])));
  const pairs = results.flatMap(({ fault }) => (fault?.confused ? [fault.confused] : []));
  const held = grouped(
    results.filter(({ conversation }) => conversation !== undefined),
    ({ conversation }) => `${conversation}`,
  );
  const count = results.filter(({ case: one, plan, fault }) => fault && plan && hasWrongCall(one, plan)).length;
  return {
    overall: accuracy(results),
    conversations: tally(held.map(([, some]) => some.every(({ fault }) => !fault))),
    wrongCalls: { count, share: count / (results.length || 1) },
    categories: Object.fromEntries(categories.map(([name, some]) => [name, accuracy(some)])),
    values: tally(results.flatMap(valuesOf)),
    grounded: tally(correctCalls.map(({ ungrounded }) => ungrounded.length === 0)),
    failures: results.flatMap(({ case: { id, category, request }, fault }) =>
      fault ? [{ id, category, request, cause: fault.cause, detail: fault.detail }] : [],
    ),
    confusions: grouped(pairs, String).map(([, same]) => ({
      expected: same[0][0],
      chosen: same[0][1],
      count: same.length,
    })),
    refused: [...new Map(results.flatMap(({ refused = [] }) => [...refused]))].map(([tool, reason]) => ({
      tool,
      reason,
    })),
  };
}

/** On one line, and with no control character that a terminal would obey. */
function printable(text: string, length = 140): string {
  const flat = text.replace(/[\s\p{Cc}]+/gu, ' ');
  return flat.length > length ? `${flat.slice(0, length - 1)}…` : flat;
}

export function formatReport(report: Report): string {
  const { overall, wrongCalls, categories, values, grounded, failures, confusions, refused } = report;
  const lines: string[] = [];
  for (const [cause, some] of grouped(failures, (failure) => failure.cause)) {
    lines.push(`${cause} (${some.length})`);
    for (const { id, request, detail } of some) {
      lines.push(`  ${printable(`${id}: ${request}`)}`, `    ${printable(detail, 240)}`);
    }
    lines.push('');
  }
  if (confusions.length > 0) {
    const rows = confusions.map(({ expected, chosen, count }) => `  ${count}× ${chosen} instead of ${expected}`);
    lines.push('tools that get confused', ...rows.map((row) => `  ${printable(row).trim()}`), '');
  }
  if (refused.length > 0) {
    const rows = refused.map(({ tool, reason }) => `  ${printable(`${tool}: ${reason}`, 240)}`);
    lines.push('tools that did not register, and were left out', ...rows, '');
  }
  const rows: [string, Tally][] = [
    ...Object.entries(categories),
    ['overall', overall],
    ['conversations', report.conversations],
    ['wrong calls', { correct: wrongCalls.count, total: overall.total, accuracy: wrongCalls.share }],
    ['single values', values],
    ['fully grounded', grounded],
  ];
  const width = Math.max(...rows.map(([name]) => printable(name).length));
  for (const [name, { accuracy, correct, total }] of rows.filter(([, { total }]) => total > 0)) {
    lines.push(`${printable(name).padEnd(width)}  ${(100 * accuracy).toFixed(1).padStart(5)}%  ${correct}/${total}`);
  }
  return lines.join('\n');
}
