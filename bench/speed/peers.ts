// Other runtimes, which have the writer's language model write each call. That is what a page would do without the reader.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/build/common.ts';
import { chromiumPath } from '../../test/support/browser.ts';
import { serve } from '../../test/support/server.ts';
import { type Answer, medianSpeed, RAW, type RawSpeed, type Request, type Workload } from './workload.ts';

/** `answers` reuse the cached prefix of all tools. */
export type PeerResult = { version: string; answers: Answer[]; raw: RawSpeed };

type TransformersReport = {
  library: string;
  prefillTokensPerSecond: number;
  decodeTokensPerSecond: number;
  cached: { runs: { seconds: number; calls: { name: string }[] }[] };
};

type Timings = { cache_n: number; prompt_n: number; prompt_per_second: number; predicted_per_second: number };
type Completion = { content: string; timings: Timings };

/** As in the Transformers.js peer's script. */
const MOST_NEW_TOKENS = 64;
const START_DEADLINE_MS = 60_000;

/** Runs peer/bench.mjs, which times stock Transformers.js in a Chromium worker. */
export async function measureTransformers(
  workload: Workload,
  { model, requests }: { model: string; requests: number },
): Promise<PeerResult> {
  console.error('Transformers.js: the prefix of all tools takes minutes');
  const casesFile = join(ROOT, 'build/speed-cases.jsonl');
  const cases = workload.requests.map(({ text }) => ({
    messages: [{ role: 'user', content: text }],
    tools: workload.tools,
  }));
  await mkdir(dirname(casesFile), { recursive: true });
  await writeFile(casesFile, cases.map((each) => JSON.stringify(each)).join('\n'));
  const flags = {
    model,
    dtype: 'fp32',
    threads: workload.threads,
    plain: 0,
    cached: requests,
    cases: casesFile,
    chromium: chromiumPath(),
  };
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, 'bench/speed/peer/bench.mjs'), ...args]);
  const report: TransformersReport = JSON.parse(stdout);
  return {
    version: report.library,
    answers: report.cached.runs.map(({ seconds, calls }) => ({ ms: seconds * 1000, tool: calls[0]?.name })),
    raw: { prefill: report.prefillTokensPerSecond, decode: report.decodeTokensPerSecond },
  };
}

/** Starts `llama-server` on loopback, and has it write each call as JSON under the model's own chat template. */
export async function measureLlama(
  workload: Workload,
  { program, model, requests }: { program: string; model: string; requests: number },
): Promise<PeerResult> {
  console.error('llama.cpp');
  const { stderr } = await promisify(execFile)(program, ['--version']);
  const vacated = await serve({});
  await vacated.close();
  const flags = {
    model,
    host: '127.0.0.1',
    port: vacated.port,
    threads: workload.threads,
    'ctx-size': 4096,
    parallel: 1,
    // On by default, but on a CPU it nearly halves the speed of decoding after a long prefix.
    'flash-attn': 'off',
  };
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);

  const start = performance.now();
  const server = spawn(program, [...args, '--jinja', '--device', 'none'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  let log = '';
  server.stderr.on('data', (text) => {
    log = (log + text).slice(-2000);
  });
  try {
    while (!(await fetch(`${vacated.origin}/health`).catch(() => undefined))?.ok) {
      const gaveUp = server.exitCode !== null || performance.now() - start > START_DEADLINE_MS;
      if (gaveUp) throw new Error(`${program} did not start.\n${log}`);
      await setTimeout(20);
    }
    await askLlama(vacated.origin, workload, workload.opener);
    const answers: Answer[] = [];
    for (const request of workload.requests.slice(0, requests)) {
      answers.push(await askLlama(vacated.origin, workload, request));
    }
    const version = /version: (.*)/.exec(stderr)?.[1] ?? '';
    return { version, answers, raw: await rawSpeedOfLlama(vacated.origin) };
  } finally {
    server.kill();
    await exited;
  }
}

async function askLlama(origin: string, { tools, opener }: Workload, { text }: Request): Promise<Answer> {
  const { prompt } = await post<{ prompt: string }>(`${origin}/apply-template`, {
    messages: [{ role: 'user', content: text }],
    tools: tools.map(({ name, description, parameters }) => ({
      type: 'function',
      function: { name, description, parameters },
    })),
  });
  const start = performance.now();
  const settings = { prompt, temperature: 0, n_predict: MOST_NEW_TOKENS, cache_prompt: true };
  const { content, timings } = await post<Completion>(`${origin}/completion`, settings);
  if (text !== opener.text && !(timings.cache_n > timings.prompt_n)) {
    throw new Error('llama.cpp did not reuse its prefix, so the comparison would be unfair.');
  }
  return { ms: performance.now() - start, tool: /\{"name": "([^"]+)"/.exec(content)?.[1] };
}

async function rawSpeedOfLlama(origin: string): Promise<RawSpeed> {
  const prompt = Array.from({ length: RAW.prefill }, (_, index) => 1000 + index);
  const settings = { prompt, temperature: 0, n_predict: RAW.decode + 1, ignore_eos: true, cache_prompt: false };
  const rounds: RawSpeed[] = [];
  for (let round = 0; round < RAW.rounds; round++) {
    const { timings } = await post<Completion>(`${origin}/completion`, settings);
    rounds.push({ prefill: timings.prompt_per_second, decode: timings.predicted_per_second });
  }
  return medianSpeed(rounds);
}

async function post<T>(url: string, body: object): Promise<T> {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}
