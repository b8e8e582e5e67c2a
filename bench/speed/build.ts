// Times one build. Nothing here knows which, so that an earlier one is measured in just the same way.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CaseTool } from '../../cli/eval/cases.ts';
import { type Site, type Traffic, type Visit, withSite } from './visit.ts';
import { type Answer, crowdOf, longRequest, type Workload } from './workload.ts';

/** What is measured besides a first visit and its warm requests. */
export const STEPS = ['long', 'reloads', 'one-thread', '100-tools', '1000-tools'] as const;
export type Step = (typeof STEPS)[number];

/** The `sample` is the first few of the `requests`, which each step repeats on a worker of its own. */
export type BuildOptions = { name: string; dist: string; requests: number; sample: number; steps: Step[] };

/** `peak` is the memory in bytes, where it can be read. */
export type Run = { answers: Answer[]; peak?: number };
type FirstCall = Answer & { visitMs: number };

type FirstVisit = {
  first: FirstCall;
  traffic: Traffic;
  warm: Run;
  long?: Run;
  longTasks: number[];
};

export type BuildResult = FirstVisit & {
  chromium: string;
  emptyPeak?: number;
  reloads?: FirstCall[];
  oneThread?: Run;
  hundred?: Run & { prepareMs: number };
  thousand?: Run;
};

const [RELOADS, LONG_REQUESTS] = [3, 3];
/** For Chromium to finish starting, and for what the runtime fetches in the background, which counts too. */
const SETTLING_MS = 1000;

export function measureBuild(workload: Workload, options: BuildOptions): Promise<BuildResult> {
  const { tools, others, threads } = workload;
  const sample = workload.requests.slice(0, Math.min(options.sample, options.requests));

  function step<T>(name: Step, measure: () => Promise<T>): Promise<T> | undefined {
    if (!options.steps.includes(name)) return undefined;
    console.error(`${options.name}: ${name}`);
    return measure();
  }

  async function runSample(visit: Visit, tools: CaseTool[]): Promise<Run> {
    await visit.call('useTools', tools);
    await visit.call('prepareMs');
    await visit.call('plan', workload.opener.text);
    return { answers: await visit.planAll(sample), peak: await visit.peakMemory() };
  }

  return withSite(options.dist, async (site) => {
    const opening = { hub: site.hub, threads };
    const onHost = <T>(threads: number, work: (visit: Visit) => Promise<T>): Promise<T> =>
      site.visit((visit) => visit.call('open', { ...opening, threads }).then(() => work(visit)));

    const emptyPeak = await site.visit((visit) => visit.call('startIdleWorker').then(() => visit.peakMemory()));
    await sleep(SETTLING_MS);
    console.error(`${options.name}: first visit, then warm requests`);
    const firstVisit = await site.visit((visit) => measureFirstVisit(site, visit, workload, options));
    const reloads = await step('reloads', async () => {
      const calls: FirstCall[] = [];
      for (const { text } of sample.slice(0, RELOADS))
        calls.push(await site.visit((visit) => visit.call('firstCall', opening, tools, text)));
      return calls;
    });
    const oneThread = await step('one-thread', () => onHost(1, (visit) => runSample(visit, tools)));
    const hundred = await step('100-tools', () =>
      onHost(threads, async (visit) => {
        // Without the usual tools, for which a build may have stored what it computed.
        await visit.call('useTools', others);
        return { prepareMs: await visit.call('prepareMs'), ...(await runSample(visit, crowdOf(workload, 100))) };
      }),
    );
    const thousand = await step('1000-tools', () =>
      onHost(threads, (visit) => runSample(visit, crowdOf(workload, 1000))),
    );
    return { ...firstVisit, chromium: site.chromium, emptyPeak, reloads, oneThread, hundred, thousand };
  });
}

async function measureFirstVisit(
  site: Site,
  visit: Visit,
  workload: Workload,
  options: BuildOptions,
): Promise<FirstVisit> {
  const { tools, threads, opener, requests } = workload;
  const first = await visit.call('firstCall', { hub: site.hub, threads }, tools, opener.text);
  await sleep(SETTLING_MS);
  const traffic = site.traffic();
  await visit.call('prepareMs');
  const warm = { answers: await visit.planAll(requests.slice(0, options.requests)), peak: await visit.peakMemory() };
  const longOnes = Array.from({ length: LONG_REQUESTS }, (_, index) => ({ text: longRequest(workload, index) }));
  const long = options.steps.includes('long')
    ? { answers: await visit.planAll(longOnes), peak: await visit.peakMemory() }
    : undefined;
  return { first, traffic, warm, long, longTasks: await visit.call('takeLongTasks') };
}
