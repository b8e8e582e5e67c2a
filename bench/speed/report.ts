import { sumOf } from '../../worker/store/files.ts';
import type { PeerResult } from './peers.ts';
import type { SaysoResult, Variations } from './sayso.ts';
import { type Answer, median, quantile, RAW, type Workload } from './workload.ts';

/** `setting` names the machine, threads and cases. Only results of one setting may be compared. */
export type Results = { setting: string; sayso?: SaysoResult; llama?: PeerResult; transformers?: PeerResult };

/** Measure, Sayso, what it is compared with, result, target, and whether that is met. */
type Row = [string, string, string, string, string, boolean];

const MOST_PACKED_BYTES = 300e6;
const MOST_MEMORY_BYTES = 900e6;
/** Between the first and the last third of the requests. The collector alone moves memory by a few percent. */
const MOST_MEMORY_GROWTH = 0.05;

const duration = (ms: number): string =>
  ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;
const percent = (share: number): string => `${(share * 100).toFixed(0)}%`;
const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
const speed = (tokens: number): string => `${tokens.toFixed(tokens < 100 ? 1 : 0)} tokens/s`;
const medianMs = (answers: Answer[]): number => median(answers.map(({ ms }) => ms));

/** Markdown. Rows that need a part which was not run are left out. */
export function report(results: Results, workload: Workload): string {
  const { setting, sayso } = results;
  const sections = [`${setting}.`, systems(results, workload)];
  if (sayso) sections.push(targets(sayso, results), breakdown(sayso), efficiency(sayso, workload), startingUp(sayso));
  return sections.join('\n\n');
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** The medians of two runs, over the requests that both made. */
function paired(some: Answer[], others: Answer[]): [number, number, number] {
  const count = Math.min(some.length, others.length);
  return [medianMs(some.slice(0, count)), medianMs(others.slice(0, count)), count];
}

function systems({ sayso, llama, transformers }: Results, { requests }: Workload): string {
  const named = [
    sayso && ([`Sayso, Chromium ${sayso.chromium}, ${sayso.simd} SIMD`, sayso] as const),
    llama && ([`llama.cpp ${llama.version}, native, Q8_0`, llama] as const),
    transformers && ([`Transformers.js ${transformers.version}, fp32`, transformers] as const),
  ];
  const rows = named
    .filter((each) => !!each)
    .map(([name, { answers, raw }]) => {
      const all = answers.map(({ ms }) => ms);
      const calls = answers.filter((_, index) => requests[index].tool);
      const right = answers.filter(({ tool }, index) => tool && tool === requests[index].tool);
      const timing = [median(all), quantile(all, 0.9)].map(duration);
      return [
        name,
        `${all.length}`,
        ...timing,
        `${right.length} of ${calls.length}`,
        speed(raw.prefill),
        speed(raw.decode),
      ];
    });
  return table(['System', 'Requests', 'Median', '90th percentile', 'Right tool', 'Prefill', 'Decode'], rows);
}

function targets(sayso: SaysoResult, results: Results): string {
  const rows = [
    ...peerRows(sayso, results),
    ...(sayso.variations ? variationRows(sayso, sayso.variations) : []),
    ...memoryRows(sayso),
    mainThreadRow(sayso),
  ];
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? cell : cell ? 'yes' : '**no**')));
  return table(['Measure', 'Sayso', 'Against', 'Result', 'Target', 'Met'], cells);
}

function faster(measure: string, ours: number, theirs: number, target: number): Row {
  return [
    measure,
    duration(ours),
    duration(theirs),
    `${times(theirs / ours)} faster`,
    `${target}×`,
    theirs / ours >= target,
  ];
}

function noSlower(measure: string, ours: number, usual: number, target: number): Row {
  return [
    measure,
    duration(ours),
    duration(usual),
    `${times(ours / usual)} the time`,
    `at most ${target}×`,
    ours / usual <= target,
  ];
}

function peerRows({ answers, first, raw }: SaysoResult, { llama, transformers }: Results): Row[] {
  function requestRow(name: string, peer: PeerResult, target: number): Row {
    const [ours, theirs, count] = paired(answers, peer.answers);
    return faster(`Request to call, against ${name} (median of ${count})`, ours, theirs, target);
  }
  const rows: Row[] = [];
  if (transformers) {
    rows.push(requestRow('Transformers.js', transformers, 10));
    for (const kind of ['prefill', 'decode'] as const) {
      const [ours, theirs] = [raw[kind], transformers.raw[kind]];
      const measure = `Raw ${kind} of ${RAW[kind]} tokens, against Transformers.js`;
      rows.push([measure, speed(ours), speed(theirs), `${times(ours / theirs)} faster`, '2.5×', ours / theirs >= 2.5]);
    }
  }
  if (llama) {
    const firstMs = first.loadMs + first.requestMs;
    rows.push(requestRow('llama.cpp', llama, 1.5));
    rows.push(faster('First request ever, loading included, against llama.cpp', firstMs, llama.firstMs, 2));
  }
  return rows;
}

function variationRows({ answers }: SaysoResult, { oneThread, crowded, afterReload, packedBytes }: Variations): Row[] {
  const [threaded, alone, count] = paired(answers, oneThread.answers);
  const [many, few] = paired(crowded.answers, answers);
  const [reloaded, warm, reloads] = paired(afterReload, answers);
  return [
    faster(`All threads against one (median of ${count})`, threaded, alone, 1.6),
    noSlower(`${crowded.tools} tools against the usual ones (median of ${count})`, many, few, 1.5),
    noSlower(`First request after a reload, against a warm one (median of ${reloads})`, reloaded, warm, 2),
    [
      'Packed language model',
      megabytes(packedBytes),
      '',
      '',
      `at most ${megabytes(MOST_PACKED_BYTES)}`,
      packedBytes <= MOST_PACKED_BYTES,
    ],
  ];
}

function memoryRows({ memory, variations }: SaysoResult): Row[] {
  if (memory.length === 0) return [];
  const peak = Math.max(...memory.map(({ peak }) => peak), variations?.crowded.memory?.peak ?? 0);
  const resident = memory.slice(1).map(({ now }) => now);
  const third = Math.ceil(resident.length / 3);
  const [early, late] = [resident.slice(0, third), resident.slice(-third)].map(median);
  const growth = late / early - 1;
  return [
    [
      'Peak memory, conversion included',
      megabytes(peak),
      '',
      '',
      `at most ${megabytes(MOST_MEMORY_BYTES)}`,
      peak <= MOST_MEMORY_BYTES,
    ],
    [
      `Memory in the last third of ${resident.length} requests, against the first`,
      megabytes(late),
      megabytes(early),
      `${growth < 0 ? '' : '+'}${(growth * 100).toFixed(1)}%`,
      `within ${percent(MOST_MEMORY_GROWTH)}`,
      growth <= MOST_MEMORY_GROWTH,
    ],
  ];
}

function mainThreadRow({ longTasks }: SaysoResult): Row {
  const longest = longTasks.length > 0 ? `longest ${duration(Math.max(...longTasks))}` : '';
  return [
    'Main-thread tasks over 50 ms while the model works',
    `${longTasks.length}`,
    '',
    longest,
    'none',
    longTasks.length === 0,
  ];
}

function breakdown({ answers, profile, roundTripMs }: SaysoResult): string {
  const total = sumOf(answers, ({ ms }) => ms);
  const parts: [string, number][] = [
    ['Matrix products', profile.matrixMs],
    ['Attention', profile.attentionMs],
    ['Norms, gates and rounding', profile.otherMs],
    ['Head', profile.headMs],
    ['Embedding', profile.embedMs],
    ['Tokenising and templates', profile.tokeniseMs],
    ['RPC', roundTripMs * answers.length],
  ];
  parts.push(['Planner and the rest', total - sumOf(parts, ([, ms]) => ms)]);
  const [tokens, passes, reads] = [profile.tokens, profile.passes, profile.reads].map((all) =>
    (all / answers.length).toFixed(1),
  );
  const rows = parts.map(([name, ms]) => [name, duration(ms / answers.length), percent(ms / total)]);
  return table([`A mean request: ${tokens} tokens, ${passes} passes, ${reads} reads`, 'Time', 'Share'], rows);
}

function efficiency({ raw, simdPeak, variations }: SaysoResult, { threads }: Workload): string {
  const runs = [{ threads, raw }, ...(variations ? [{ threads: 1, raw: variations.oneThread.raw }] : [])];
  const rows = runs.map(({ threads, raw }) => [
    `${threads}`,
    speed(raw.prefill),
    speed(raw.decode),
    ...[raw.products, simdPeak * threads].map((products) => `${(products / 1e9).toFixed(0)} GMAC/s`),
    percent(raw.products / (simdPeak * threads)),
  ]);
  return table(['Threads', 'Prefill', 'Decode', 'Matrix products in prefill', 'SIMD peak', 'Share of peak'], rows);
}

function startingUp({ script, downloadMs, first, prepareMs, variations }: SaysoResult): string {
  const steps: [string, number][] = [
    [`Import the page's script (tasks over 50 ms: ${script.longTasks.map(duration).join(', ') || 'none'})`, script.ms],
    ['Download from loopback, convert, store and load', downloadMs],
    ['Open a host and load stored models', first.loadMs],
    ['First request, with no stored prefix', first.requestMs],
    ['`prepare()` for the other tools', prepareMs],
  ];
  if (variations)
    steps.push([`\`prepare()\` on growing to ${variations.crowded.tools} tools`, variations.crowded.prepareMs]);
  return table(
    ['Starting up', 'Time'],
    steps.map(([name, ms]) => [name, duration(ms)]),
  );
}
