// `npm run bench`. docs/performance.md has the method, and how to set up an earlier build and the peers.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../core/errors.ts';
import { ROOT } from '../../scripts/build/common.ts';
import { built } from '../../test/support/build.ts';
import { cachedModel, GRANITE, MINILM } from '../../test/support/hub.ts';
import { measureBuild, STEPS, type Step } from './build.ts';
import { measureLlama, measureTransformers } from './peers.ts';
import { type Results, report } from './report.ts';
import { readWorkload, type Workload } from './workload.ts';
import { measureWriter } from './writer.ts';

type Part = Exclude<keyof Results, 'setting'>;
type Measurers = { [Name in Part]?: () => Promise<Results[Name]> };

type Flags = Record<'threads' | 'requests' | 'sample' | 'againstRequests' | 'peerRequests', number> &
  Partial<Record<'tools' | 'others' | 'against' | 'onnx' | 'llamaServer' | 'gguf', string>> & {
    only?: Part[];
    skip?: Step[];
    writer?: boolean;
    keep?: boolean;
    results: string;
  };

const NEEDS: Record<Part, string> = {
  current: 'nothing',
  earlier: '--against',
  writer: '--writer',
  llama: '--llama-server and --gguf',
  transformers: '--onnx',
};
const PARTS = Object.keys(NEEDS) as Part[];
/** The other steps would take a build that plans with the language model many minutes. */
const EARLIER_STEPS: Step[] = ['reloads', '100-tools'];
const OWN_CASES = join(ROOT, 'bench/accuracy/data/home');

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, at least 1.');
}

function path(text: string): string {
  if (existsSync(text)) return resolve(text);
  throw new InvalidArgumentError('There is no such file or folder.');
}

function dist(text: string): string {
  if (existsSync(join(path(text), 'sayso.js'))) return resolve(text);
  throw new InvalidArgumentError("It has no sayso.js. Name the dist/ that a checkout's `npm run build` wrote.");
}

function someOf<Name extends string>(all: readonly Name[]): (text: string) => Name[] {
  return (text) => {
    const names = text.split(',') as Name[];
    if (names.every((name) => all.includes(name))) return names;
    throw new InvalidArgumentError(`Choose from ${all.join(', ')}.`);
  };
}

/** The parts that the flags allow. */
function measurersFor(workload: Workload, flags: Flags): Measurers {
  const { requests, sample, against, onnx, llamaServer, gguf } = flags;
  const steps = STEPS.filter((step) => !flags.skip?.includes(step));
  const all: Measurers = {
    current: async () => measureBuild(workload, { name: 'This build', dist: await built(), requests, sample, steps }),
  };
  if (against) {
    all.earlier = async () => {
      // Fetched now, so that the download that is timed is from this machine.
      for (const model of [GRANITE, MINILM]) await cachedModel(model);
      const fewer = { requests: flags.againstRequests, steps: steps.filter((step) => EARLIER_STEPS.includes(step)) };
      return measureBuild(workload, { name: 'Earlier build', dist: against, sample, ...fewer });
    };
  }
  if (flags.writer) all.writer = async () => measureWriter(await built(), workload.threads);
  if (llamaServer && gguf)
    all.llama = () => measureLlama(workload, { program: llamaServer, model: gguf, requests: sample });
  if (onnx) all.transformers = () => measureTransformers(workload, { model: onnx, requests: flags.peerRequests });
  return all;
}

async function readResults(file: string, setting: string): Promise<Results> {
  if (!existsSync(file)) throw new Error(`There is nothing to keep, as ${file} does not exist.`);
  const results: Results = JSON.parse(await readFile(file, 'utf8'));
  if (results.setting !== setting) throw new Error(`${file} was measured on "${results.setting}", not "${setting}".`);
  return results;
}

async function run(given: string | undefined, flags: Flags): Promise<void> {
  const casesFile = given ?? join(OWN_CASES, 'cases.jsonl');
  const toolsFile = flags.tools ?? (given ? undefined : join(OWN_CASES, 'tools.json'));
  const workload = await readWorkload(casesFile, { ...flags, tools: toolsFile });
  const measurers = measurersFor(workload, flags);
  const chosen = flags.only ?? PARTS.filter((part) => measurers[part]);
  const unready = chosen.find((part) => !measurers[part]);
  if (unready) throw new Error(`The part "${unready}" needs ${NEEDS[unready]}.`);

  const cases = `${basename(dirname(casesFile))}/${basename(casesFile)}`;
  const setting = `${cpus()[0].model.trim()}, ${flags.threads} threads, the requests of ${cases}`;
  const results = flags.keep ? await readResults(flags.results, setting) : { setting };
  if (loadavg()[0] > 1)
    console.error(`The load average is ${loadavg()[0].toFixed(1)}. Other work will skew the times.`);

  await mkdir(dirname(flags.results), { recursive: true });
  for (const part of chosen) {
    Object.assign(results, { [part]: await measurers[part]?.() });
    await writeFile(flags.results, JSON.stringify(results));
  }
  console.log(report(results, workload));
}

const command = new Command('npm run bench --')
  .description("measure this checkout's size and speed in Chromium, beside an earlier build, and print Markdown tables")
  .argument('[cases]', 'cases that share their tools, as `sayso eval` reads them (default: our own for the home)', path)
  .option('--tools <file>', 'the tools, if the cases do not list them', path)
  .option('--others <file>', 'tools to crowd those with, such as real MCP servers’ (default: our own)', path)
  .option('--against <dist>', "an earlier build's dist/", dist)
  .option('--writer', "also the writer's raw speed")
  .option('--llama-server <file>', "llama.cpp's server program", path)
  .option('--gguf <file>', "the writer's model as Q8_0", path)
  .option('--onnx <dir>', "for Transformers.js: the writer's model, as bench/speed/peer/export-onnx.py writes it", path)
  .option('--only <parts>', `some of ${PARTS.join(',')}`, someOf(PARTS))
  .option('--skip <steps>', `some of ${STEPS.join(',')}`, someOf(STEPS))
  .option('--keep', 'keep the results of the parts that this run leaves out')
  .option('--results <file>', 'where every timing is written', join(ROOT, 'build/speed.json'))
  .option('--threads <n>', 'for every system', count, Math.min(availableParallelism(), 4))
  .option('--requests <n>', 'warm requests for this build', count, 300)
  .option('--against-requests <n>', 'warm requests for the earlier build', count, 60)
  .option('--sample <n>', 'requests for each step, and for llama.cpp', count, 30)
  .option('--peer-requests <n>', 'for Transformers.js', count, 5)
  .action(run);

await command.parseAsync().catch((error) => command.error(messageOf(error)));
