// `npm run bench:features`: every feature through each interface, at two sizes. docs/performance.md has the method.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { abortable } from '../../core/abortable.ts';
import { messageOf } from '../../core/errors.ts';
import { built } from '../../test/support/build.ts';
import { cachedModel, MINILM, startHub } from '../../test/support/hub.ts';
import { duration, table } from '../markdown.ts';
import { Clients, INTERFACES, type Interface } from './interfaces.ts';
import { Session, type Setting } from './session.ts';
import { TRIALS, type Trial } from './trials.ts';

type Flags = { through: Interface[]; scale: string; cpu?: boolean };

const GROWTH = 10;
const DEADLINE_MS = 60_000;
const ALL = Object.keys(INTERFACES) as Interface[];
const clients = new Clients();

const mean = (values: number[] = []): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** A cell for each of the trial's rows. One that fails says so, and leaves the rest to run. */
async function measure(trial: Trial, sizes: number[], setting: Setting): Promise<string[]> {
  const means: number[][] = [];
  const scale = sizes[0] / trial.small;
  for (const size of sizes) {
    const client = await clients.start(setting.through);
    const session = new Session(client, setting);
    try {
      await abortable(trial.run(session, size), AbortSignal.timeout(DEADLINE_MS * scale));
    } catch (error) {
      console.error(`${trial.rows[0]}, ${size} ${trial.unit}, ${setting.through}: ${messageOf(error)}`);
      process.exitCode = 1;
      return trial.rows.map(() => 'failed');
    } finally {
      await session.end();
    }
    means.push(trial.rows.map((row) => mean(session.samples.get(row))));
  }
  const [small, large] = means;
  return small.map((ms, row) => `${duration(ms)} → ${duration(large[row])} (${(large[row] / ms).toFixed(1)}×)`);
}

async function run(filters: string[], { through: chosen, scale, cpu }: Flags): Promise<void> {
  const isWanted = (row: string): boolean =>
    filters.length === 0 || filters.some((filter) => row.toLowerCase().includes(filter.toLowerCase()));
  const trials = TRIALS.filter(
    ({ rows, through }) => rows.some(isWanted) && chosen.some((one) => through.includes(one)),
  );
  if (trials.length === 0)
    throw new Error(`No row fits. The rows are:\n${TRIALS.flatMap(({ rows }) => rows).join('\n')}`);
  if (!/^[1-9]\d*$/.test(scale)) throw new Error('--scale must be a whole number, at least 1.');
  if (cpu && process.platform !== 'linux') throw new Error('--cpu needs Linux.');

  const load = loadavg()[0].toFixed(1);
  await built();
  if (trials.some(({ rows }) => rows[0].startsWith('Memory'))) await cachedModel(MINILM);
  const [hub, folder] = [await startHub(), mkdtempSync(join(tmpdir(), 'sayso-features-'))];
  const lines: string[][] = [];
  try {
    for (const trial of trials) {
      console.error(trial.rows.join('; '));
      const sizes = [1, GROWTH].map((factor) => trial.small * factor * Number(scale));
      const columns: string[][] = [];
      for (const through of ALL) {
        const isRun = chosen.includes(through) && trial.through.includes(through);
        columns.push(isRun ? await measure(trial, sizes, { through, folder, hub: hub.url, cpu }) : []);
      }
      const input = `${sizes.map((size) => size.toLocaleString('en')).join(' → ')} ${trial.unit}`;
      lines.push(...trial.rows.map((row, index) => [row, input, ...columns.map((cells) => cells[index])]));
    }
  } finally {
    await Promise.all([clients.close(), hub.close()]);
    rmSync(folder, { recursive: true });
  }
  const machine = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, load average ${load}`;
  console.log(
    `${cpu ? 'Processor time of all threads' : 'Elapsed time'}. ${machine}, Node ${process.versions.node}.\n`,
  );
  const rows = lines.filter(([row]) => isWanted(row));
  console.log(table(['Feature', 'Input', ...Object.values(INTERFACES)], rows));
}

const command = new Command('npm run bench:features --')
  .description('time each feature through each interface, on two sizes of input, and print a Markdown table')
  .argument('[rows...]', 'only the rows whose names hold one of these texts')
  .addOption(new Option('--through <interfaces...>', 'only these columns').choices(ALL).default(ALL))
  .option('--scale <n>', 'multiply both sizes', '1')
  .option('--cpu', "processor time in place of the clock's, for a busy machine")
  .action(run);

await command.parseAsync().catch((error) => command.error(messageOf(error)));
