// `npm run bench`. docs/performance.md has the method, and how to set the peers up.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../core/errors.ts';
import { ROOT } from '../../scripts/build/common.ts';
import { measureLlama, measureTransformers } from './peers.ts';
import { type Results, report } from './report.ts';
import { measureSayso } from './sayso.ts';
import { readWorkload } from './workload.ts';

const PARTS = ['sayso', 'llama', 'transformers'] as const;
type Part = (typeof PARTS)[number];

type Flags = Record<'threads' | 'requests' | 'sample' | 'peerRequests', number> &
  Partial<Record<'peer' | 'onnx' | 'llamaServer' | 'gguf', string>> & {
    only?: Part[];
    quick?: boolean;
    keep?: boolean;
    results: string;
  };

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, at least 1.');
}

function path(text: string): string {
  if (existsSync(text)) return resolve(text);
  throw new InvalidArgumentError('There is no such file or folder.');
}

function parts(text: string): Part[] {
  const names = text.split(',') as Part[];
  if (names.every((name) => PARTS.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from ${PARTS.join(', ')}.`);
}

async function run(casesFile: string, flags: Flags): Promise<void> {
  const { threads, requests, sample, peerRequests, peer, onnx, llamaServer, gguf } = flags;
  const chosen = flags.only ?? (flags.quick ? ['sayso'] : PARTS);
  const llama = llamaServer && gguf ? { program: llamaServer, model: gguf, requests: sample } : undefined;
  const transformers = peer && onnx ? { folder: peer, model: onnx, requests: peerRequests } : undefined;
  const alone = 'To time Sayso alone, pass --only sayso.';
  if (chosen.includes('llama') && !llama) throw new Error(`llama.cpp needs --llama-server and --gguf. ${alone}`);
  if (chosen.includes('transformers') && !transformers)
    throw new Error(`Transformers.js needs --peer and --onnx. ${alone}`);

  const workload = await readWorkload(casesFile, threads);
  const cases = `${basename(dirname(casesFile))}/${basename(casesFile)}`;
  const setting = `${cpus()[0].model.trim()}, ${threads} threads, the ${workload.tools.length} tools of ${cases}`;
  const results: Results = flags.keep ? JSON.parse(await readFile(flags.results, 'utf8')) : { setting };
  if (results.setting !== setting)
    throw new Error(`${flags.results} was measured on "${results.setting}", not "${setting}".`);
  if (loadavg()[0] > 1)
    console.error(`The load average is ${loadavg()[0].toFixed(1)}. Other work will skew the times.`);

  await mkdir(dirname(flags.results), { recursive: true });
  async function record<Name extends Part>(part: Name, result: Results[Name]): Promise<void> {
    results[part] = result;
    await writeFile(flags.results, JSON.stringify(results));
  }
  if (chosen.includes('sayso')) {
    const options = { requests: flags.quick ? sample : requests, sample, variations: !flags.quick };
    await record('sayso', await measureSayso(workload, options));
  }
  if (chosen.includes('llama') && llama) await record('llama', await measureLlama(workload, llama));
  if (chosen.includes('transformers') && transformers) {
    await record('transformers', await measureTransformers(workload, transformers));
  }
  console.log(report(results, workload));
}

const command = new Command('npm run bench --')
  .description('time Sayso beside Transformers.js and native llama.cpp, and print Markdown tables')
  .argument('<cases>', 'JSON Lines of requests that share their tools', path)
  .option('--peer <dir>', "the Transformers.js peer's folder, with bench.mjs and its node_modules", path)
  .option('--onnx <dir>', "the default model, as the peer's export-onnx.py writes it", path)
  .option('--llama-server <file>', "llama.cpp's server program", path)
  .option('--gguf <file>', 'the default model as Q8_0', path)
  .option('--only <parts>', `some of ${PARTS.join(',')}`, parts)
  .option('--quick', 'Sayso alone, on the sample only, with no reloads, single thread or extra tools')
  .option('--keep', 'keep the results of the parts that this run leaves out')
  .option('--results <file>', 'where every timing is written', join(ROOT, 'build/speed.json'))
  .option('--threads <n>', 'for every system', count, Math.min(availableParallelism(), 4))
  .option('--requests <n>', 'for Sayso', count, 300)
  .option('--sample <n>', "for llama.cpp, and for Sayso's variations", count, 20)
  .option('--peer-requests <n>', 'for Transformers.js', count, 5)
  .action(run);

await command.parseAsync().catch((error) => command.error(messageOf(error)));
