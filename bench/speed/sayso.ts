import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pack } from '../../cli/pack.ts';
import { buildKernels, compile } from '../../scripts/build-kernels.ts';
import { launch } from '../../test/support/browser.ts';
import { built, bundle } from '../../test/support/build.ts';
import { cachedModel, GRANITE, MINILM, startHub } from '../../test/support/hub.ts';
import { serve } from '../../test/support/server.ts';
import { parseConfig } from '../../worker/engine/config.ts';
import { nodePlatform } from '../../worker/engine/wasm/node.ts';
import { layoutOf } from '../../worker/engine/weights/layout.ts';
import { sumOf } from '../../worker/store/files.ts';
import { shardsOf } from '../../worker/store/storage/manifest.ts';
import { type Memory, type Profile, Visit } from './visit.ts';
import { type Answer, RAW, type RawSpeed, readOtherTools, type ToolSpec, type Workload } from './workload.ts';

/** `products` is a second's multiply-adds in the layers' matrices, during prefill. */
type Speed = RawSpeed & { products: number };

export type Warm = {
  chromium: string;
  simd: string;
  /** Multiply-adds a second of one thread's dot instructions alone. */
  simdPeak: number;
  /** The page's script, before any model work. */
  script: { ms: number; longTasks: number[] };
  downloadMs: number;
  first: { loadMs: number; requestMs: number };
  prepareMs: number;
  answers: Answer[];
  profile: Profile;
  roundTripMs: number;
  raw: Speed;
  longTasks: number[];
  /** After conversion, then after each request. Empty where it cannot be read. */
  memory: Memory[];
};

export type Variations = {
  afterReload: Answer[];
  oneThread: { answers: Answer[]; raw: Speed };
  crowded: { tools: number; prepareMs: number; answers: Answer[]; memory?: Memory };
  packedBytes: number;
};

export type SaysoResult = Warm & { variations?: Variations };
export type SaysoOptions = { requests: number; sample: number; variations: boolean };

type Opened = [visit: Visit, ms: number, script: Warm['script']];
type Open = (changes?: { threads?: number; tools?: ToolSpec[] }) => Promise<Opened>;

const RELOADS = 5;

/** The built package in Chromium, on a new profile and a host that sends no special headers. */
export async function measureSayso(workload: Workload, options: SaysoOptions): Promise<SaysoResult> {
  const routes = { '/sayso/': await built(), '/': await bundle('bench/speed/page.ts') };
  // Fetched now, so that the download that is timed is from this machine.
  for (const model of [GRANITE, MINILM]) await cachedModel(model);
  const [hub, server, browser] = await Promise.all([startHub(), serve(routes), launch({ args: ['--disable-gpu'] })]);
  const open: Open = async (changes) => {
    const visit = await Visit.begin(browser, server.origin);
    const { threads, tools } = { ...workload, ...changes };
    const script = { ms: await visit.call('importMs'), longTasks: await visit.call('takeLongTasks') };
    return [visit, script.ms + (await visit.call('open', { hub: hub.url, threads, tools })), script];
  };
  try {
    const warm = await measureWarm(open, workload, options.requests);
    const sample = { ...workload, requests: workload.requests.slice(0, Math.min(options.sample, options.requests)) };
    const variations = options.variations ? await measureVariations(open, sample) : undefined;
    return { ...warm, chromium: browser.browser()?.version() ?? '', variations };
  } finally {
    await browser.close();
    await Promise.all([hub.close(), server.close()]);
  }
}

async function measureWarm(open: Open, workload: Workload, count: number): Promise<Omit<Warm, 'chromium'>> {
  console.error('Sayso: download and conversion');
  const [download, downloadMs, script] = await open({ tools: [] });
  const memory = [await download.memory()];
  const longTasks = await download.call('takeLongTasks');
  await download.end();

  console.error('Sayso: first request, then warm ones');
  const [visit, loadMs] = await open();
  const first = { loadMs, requestMs: (await visit.call('plan', workload.opener.text)).ms };
  const prepareMs = await visit.call('prepare');
  const [answers, profile] = await visit.profile(async () => {
    const answers: Answer[] = [];
    for (const { text } of workload.requests.slice(0, count)) {
      answers.push(await visit.call('plan', text));
      memory.push(await visit.memory());
    }
    return answers;
  });
  const roundTripMs = await visit.call('roundTripMs');
  const raw = await speedOf(visit);
  longTasks.push(...(await visit.call('takeLongTasks')));

  const simd = await visit.simd();
  const binary = [...(await compile('wasm/peak.ts', { relaxed: simd !== 'plain', shared: false }))];
  const simdPeak = await visit.call('simdPeak', { binary, wide: simd === 'wide' });
  await visit.end();
  const times = { script, downloadMs, first, prepareMs, roundTripMs };
  return { simd, simdPeak, ...times, answers, profile, raw, longTasks, memory: memory.filter((each) => !!each) };
}

async function measureVariations(open: Open, { requests, opener, tools }: Workload): Promise<Variations> {
  console.error('Sayso: reloads');
  const afterReload: Answer[] = [];
  for (const { text } of requests.slice(0, RELOADS)) {
    const [visit] = await open();
    afterReload.push(await visit.call('plan', text));
    await visit.end();
  }

  async function prepared(changes: Parameters<Open>[0]): Promise<[Visit, number]> {
    const [visit] = await open(changes);
    await visit.call('plan', opener.text);
    return [visit, await visit.call('prepare')];
  }

  console.error('Sayso: one thread');
  const [alone] = await prepared({ threads: 1 });
  const oneThread = { answers: await alone.planAll(requests), raw: await speedOf(alone) };
  await alone.end();

  console.error('Sayso: many tools');
  const many = [...tools, ...(await readOtherTools())];
  const [crowd, prepareMs] = await prepared({ tools: many });
  const crowded = {
    tools: many.length,
    prepareMs,
    answers: await crowd.planAll(requests),
    memory: await crowd.memory(),
  };
  await crowd.end();
  return { afterReload, oneThread, crowded, packedBytes: await packedBytes() };
}

async function speedOf(visit: Visit): Promise<Speed> {
  const { matrixMs, ...speed } = await visit.rawSpeed();
  const config = parseConfig(JSON.parse(await readFile(join(await cachedModel(GRANITE), 'config.json'), 'utf8')));
  const tensors = layoutOf(config).layers.flatMap((layer) => Object.values(layer).flat());
  const weights = sumOf(tensors, ({ shape }) => (shape.length === 2 ? shape[0] * shape[1] : 0));
  return { ...speed, products: (weights * RAW.prefill * 1000) / matrixMs };
}

/** The language model's share of a pack, tokenizer included. */
async function packedBytes(): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'sayso-pack-'));
  try {
    const sources = { model: await cachedModel(GRANITE), embedder: await cachedModel(MINILM) };
    const { manifest } = await pack(sources, folder, nodePlatform(await buildKernels()));
    return sumOf(shardsOf(manifest.model), ({ bytes }) => bytes);
  } finally {
    await rm(folder, { recursive: true });
  }
}
