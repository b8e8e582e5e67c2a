import { duration, table } from '../markdown.ts';
import type { BuildResult, Run } from './build.ts';
import type { PeerResult } from './peers.ts';
import type { Traffic } from './visit.ts';
import { type Answer, median, quantile, RAW, USUAL_TOOLS, type Workload } from './workload.ts';
import type { WriterResult } from './writer.ts';

/** `setting` names the machine, threads and cases. Only results of one setting may be compared. */
export type Results = {
  setting: string;
  current?: BuildResult;
  earlier?: BuildResult;
  writer?: WriterResult;
  llama?: PeerResult;
  transformers?: PeerResult;
};

/** A row of the first table, where less is better. */
type Measure = {
  name: string;
  of(build: BuildResult): number | undefined;
  show(value: number): string;
};

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes > 0 && bytes < 100e6 ? 1 : 0)} MB`;
const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
const speed = (tokens: number): string => `${tokens.toFixed(tokens < 100 ? 1 : 0)} tokens/s`;
const msOf = (answers: Answer[], count?: number): number[] => answers.slice(0, count).map(({ ms }) => ms);

/** Markdown. What was not measured is left out. */
export function report(results: Results, workload: Workload): string {
  const { setting, current, earlier } = results;
  const chromium = (current ?? earlier)?.chromium;
  const sections = [
    `${setting}${chromium ? `, Chromium ${chromium}` : ''}.`,
    current && headlines(current, earlier),
    current && details(current, earlier, workload),
    systems(results, workload),
    rawSpeeds(results),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function headlines(current: BuildResult, earlier?: BuildResult): string {
  const count = Math.min(current.warm.answers.length, earlier?.warm.answers.length ?? Infinity);
  const warmMs = ({ warm }: BuildResult): number[] => msOf(warm.answers, count);
  const measures: Measure[] = [
    {
      name: 'All bytes fetched for a first request',
      of: ({ traffic }) => traffic.own + traffic.hub,
      show: megabytes,
    },
    { name: 'Of those, from a hub', of: ({ traffic }) => traffic.hub, show: megabytes },
    {
      name: `Request to call, ${USUAL_TOOLS} tools, median of ${count}`,
      of: (build) => median(warmMs(build)),
      show: duration,
    },
    { name: 'The same, 90th percentile', of: (build) => quantile(warmMs(build), 0.9), show: duration },
    { name: 'First visit to first call', of: ({ first }) => first.visitMs, show: duration },
    { name: 'Peak memory of the frame and workers', of: ({ warm }) => warm.peak, show: megabytes },
    { name: '`prepare()` for 100 tools', of: ({ hundred }) => hundred?.prepareMs, show: duration },
  ];
  const rows = measures.map(({ name, of, show }) => {
    const [now, before] = [of(current), earlier && of(earlier)];
    if (now === undefined) return [name];
    const ratio = before !== undefined && now > 0 ? before / now : undefined;
    return [name, show(now), before === undefined ? '' : show(before), ratio ? times(ratio) : ''];
  });
  return table(['Measure', 'This build', 'Earlier build', 'Gain'], rows);
}

function hostsOf({ own, hub, otherHosts }: Traffic): string {
  const sizes = [`the page's own (${megabytes(own)})`, ...(hub > 0 ? [`a hub (${megabytes(hub)})`] : [])];
  return [...sizes, ...otherHosts].join(', ');
}

function details(current: BuildResult, earlier: BuildResult | undefined, { opener }: Workload): string {
  function beside(run: Run | undefined, warm: Run): string | undefined {
    if (!run) return undefined;
    const [own, usual] = [run, warm].map(({ answers }) => median(msOf(answers, run.answers.length)));
    return `${duration(own)}, ${times(own / usual)} the usual`;
  }
  const memory = (bytes?: number): string | undefined => (bytes === undefined ? undefined : megabytes(bytes));
  const cells: Record<string, (build: BuildResult) => string | undefined> = {
    'Hosts reached': ({ traffic }) => hostsOf(traffic),
    'Median request on one thread': ({ oneThread, warm }) => beside(oneThread, warm),
    'Median request with 100 tools': ({ hundred, warm }) => beside(hundred, warm),
    'Median request with 1,000 tools': ({ thousand, warm }) => beside(thousand, warm),
    'A request of 8,000 characters': ({ long }) => long && duration(median(msOf(long.answers))),
    'First request of a first visit': ({ first }) =>
      `${duration(first.ms)}${first.tool === opener.tool ? '' : ', not the right call'}`,
    'First request after a reload': ({ reloads }) => reloads && duration(median(msOf(reloads))),
    'Reload to first call': ({ reloads }) => reloads && duration(median(reloads.map(({ visitMs }) => visitMs))),
    'Peak memory of an empty page with an idle worker': ({ emptyPeak }) => memory(emptyPeak),
    'Peak memory with 100 tools': ({ hundred }) => memory(hundred?.peak),
    'Peak memory with 1,000 tools': ({ thousand }) => memory(thousand?.peak),
    'Peak memory after requests of 8,000 characters': ({ long }) => memory(long?.peak),
    'Main-thread tasks over 50 ms': ({ longTasks }) =>
      longTasks.length > 0 ? `${longTasks.length}, at most ${duration(Math.max(...longTasks))}` : 'none',
  };
  const rows = Object.entries(cells).map(([name, cell]) => [name, cell(current), earlier && cell(earlier)]);
  return table(['Measure', 'This build', 'Earlier build'], rows);
}

function namedPeers({ llama, transformers }: Results): [string, PeerResult | undefined][] {
  return [
    [`llama.cpp ${llama?.version}, native, Q8_0`, llama],
    [`Transformers.js ${transformers?.version}, fp32`, transformers],
  ];
}

function systems(results: Results, { requests }: Workload): string {
  const named: [string, Run | undefined][] = [
    ['This build', results.current?.warm],
    ['Earlier build', results.earlier?.warm],
    ...namedPeers(results),
  ];
  const rows = named.map(([name, run]) => {
    if (!run) return [name];
    const all = msOf(run.answers);
    const calls = run.answers.filter((_, index) => requests[index].tool);
    const right = run.answers.filter(({ tool }, index) => tool && tool === requests[index].tool);
    const timing = [median(all), quantile(all, 0.9)].map(duration);
    return [name, `${all.length}`, ...timing, `${right.length} of ${calls.length}`];
  });
  return table(['System', 'Requests', 'Median', '90th percentile', 'Right tool'], rows);
}

function rawSpeeds(results: Results): string {
  const { writer } = results;
  const speeds = (run?: Pick<PeerResult, 'raw'>): string[] => (run ? [run.raw.prefill, run.raw.decode].map(speed) : []);
  const products =
    writer &&
    `${(writer.products / 1e9).toFixed(0)} GMAC/s, ${((100 * writer.products) / writer.peak).toFixed(0)}% of the SIMD peak`;
  return table(
    ['The language model', `Prefill of ${RAW.prefill}`, `Decode of ${RAW.decode}`, 'Matrix products in prefill'],
    [
      [`The writer, ${writer?.simd} SIMD`, ...speeds(writer), products],
      ...namedPeers(results).map(([name, peer]) => [name, ...speeds(peer)]),
    ],
  );
}
