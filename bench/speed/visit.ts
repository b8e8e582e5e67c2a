import { readdir, readFile } from 'node:fs/promises';
import type { BrowserContext, Page, Worker } from 'playwright-core';
import { sendFile } from '../../cli/static-files.ts';
import { launch } from '../../test/support/browser.ts';
import { bundle } from '../../test/support/build.ts';
import { startHub } from '../../test/support/hub.ts';
import { type Handler, serve } from '../../test/support/server.ts';
import { sumOf } from '../../worker/engine/files.ts';
import type * as Lib from './page.ts';
import type { Answer, Request } from './workload.ts';

/** Bytes of the runtime folder and of a hub, and the names of any other hosts that were tried. */
export type Traffic = { own: number; hub: number; otherHosts: string[] };

export interface Site {
  chromium: string;
  hub: string;
  /** Loads the page for as long as `work` takes. Only what is stored carries over between visits. */
  visit<T>(work: (visit: Visit) => Promise<T>): Promise<T>;
  traffic(): Traffic;
}

// A global of the page.
declare const lib: typeof Lib;

const PACKAGE_PATH = '/sayso/';

/** A build on a static host that sends no special headers, a hub on loopback, and Chromium on a new profile. */
export async function withSite<T>(dist: string, work: (site: Site) => Promise<T>): Promise<T> {
  let own = 0;
  const sendAndCount: Handler = async (request, response) => {
    const { socket } = request;
    const { pathname } = new URL(request.url ?? '', 'http://site');
    const before = socket.bytesWritten;
    await sendFile(dist, pathname.slice(PACKAGE_PATH.length), request, response);
    own += socket.bytesWritten - before;
  };
  const routes = { [PACKAGE_PATH]: sendAndCount, '/': await bundle('bench/speed/page.ts') };
  const [hub, server, browser] = await Promise.all([startHub(), serve(routes), launch({ args: ['--disable-gpu'] })]);
  const otherHosts = new Set<string>();
  browser.on('request', (request) => {
    const { origin, host } = new URL(request.url());
    if (host && ![server.origin, hub.url].includes(origin)) otherHosts.add(host);
  });
  try {
    return await work({
      chromium: browser.browser()?.version() ?? '',
      hub: hub.url,
      async visit(work) {
        const page = await browser.newPage();
        await page.goto(server.origin);
        const visit = new Visit(page);
        const result = await work(visit);
        await visit.call('close');
        await page.close();
        return result;
      },
      traffic: () => ({ own, hub: sumOf(hub.requests, ({ sent }) => sent), otherHosts: [...otherHosts] }),
    });
  } finally {
    await browser.close();
    await Promise.all([hub.close(), server.close()]);
  }
}

/** One load of the benchmark's page. */
export class Visit {
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  /** Runs a function of page.ts. */
  call<Name extends keyof typeof Lib>(name: Name, ...input: Parameters<(typeof Lib)[Name]>) {
    // As text, or unpacking the tools would be a long task of the benchmark's own making.
    const sent = [name, JSON.stringify(input)] as [keyof typeof Lib, string];
    const result = this.#page.evaluate(([name, input]) => Reflect.apply(lib[name], undefined, JSON.parse(input)), sent);
    return result as ReturnType<(typeof Lib)[Name]>;
  }

  async planAll(requests: Request[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (const { text } of requests) answers.push(await this.call('plan', text));
    return answers;
  }

  /** In bytes, the highest resident size so far of the processes that hold a worker. Linux only. */
  async peakMemory(): Promise<number | undefined> {
    if (process.platform !== 'linux') return undefined;
    const peaks = await Promise.all((await renderersOf(this.#page.context())).map(peakIfItHasWorker));
    if (!peaks.some(Boolean)) throw new Error("None of Chromium's processes seems to hold a worker.");
    return sumOf(peaks, (bytes) => bytes);
  }

  worker(): Worker {
    const worker = this.#page.workers().findLast((each) => !each.url().endsWith('/thread.js'));
    if (!worker) throw new Error("Sayso's worker is not running.");
    return worker;
  }
}

async function renderersOf(context: BrowserContext): Promise<number[]> {
  const session = await context.browser()?.newBrowserCDPSession();
  if (!session) return [];
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  return processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
}

async function peakIfItHasWorker(processId: number): Promise<number> {
  // A spare renderer, or a thread, may end at any moment.
  const read = (file: string): Promise<string> => readFile(`/proc/${processId}/${file}`, 'utf8').catch(() => '');
  const threads = await readdir(`/proc/${processId}/task`).catch(() => []);
  const names = await Promise.all(threads.map((thread) => read(`task/${thread}/comm`)));
  if (!names.some((name) => name.startsWith('DedicatedWorker'))) return 0;
  return Number(/VmHWM:\s*(\d+)/.exec(await read('status'))?.[1] ?? 0) * 1024;
}
