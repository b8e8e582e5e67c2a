import { type FileHandle, open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../core/errors.ts';
import { Host, type HostOptions } from '../../node/index.ts';
import type { Case } from './cases.ts';
import { type Conversation, hold } from './conversations.ts';
import { loadCases } from './load.ts';
import { refuse } from './records.ts';
import { formatReport, reportOn } from './report.ts';
import { evaluate, type Result, type Subject } from './run.ts';
import { plan, register } from './subject.ts';

export type ModelFlags = Pick<HostOptions, 'model' | 'embedder' | 'hub' | 'threads'>;
type Flags = ModelFlags & {
  tools: string[];
  now?: string;
  category?: string;
  every: number;
  out?: string;
  json?: boolean;
};
export type OpenSubject = (flags: ModelFlags) => Promise<Subject & { close(): Promise<void> }>;

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

/** A terminal gets one line that is rewritten. A log gets a line now and then. */
function showProgress(text: string, isMilestone: boolean): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  else if (isMilestone) process.stderr.write(`${text}\n`);
}

export const openInNode: OpenSubject = async (flags) => {
  const host = await Host.open({
    ...flags,
    onProgress: ({ stage, loaded, total }) => showProgress(`${stage} ${Math.round((100 * loaded) / total)}%`, false),
  });
  return {
    async agent(options) {
      const agent = await host.agent(options);
      return {
        register: (tool) => register(agent, tool),
        plan: (one) => plan(agent, one),
        hold: (turns) => hold(agent, turns),
        close: () => agent.close(),
      };
    },
    close: () => host.close(),
  };
};

export function evalCommand(openSubject: OpenSubject = openInNode): Command {
  return new Command('eval')
    .description('measure how often requests become the right calls')
    .argument('<cases>', 'a JSON Lines file of requests or conversations, each with the calls that it should give')
    .option(
      '--tools <file>',
      'tools to offer in every case, as JSON or a module; may be repeated',
      (a, all: string[]) => [...all, a],
      [],
    )
    .option('--now <time>', 'the clock, in RFC 3339, for cases that set none')
    .option('--category <name>', 'run only the cases of this category')
    .option('--every <n>', 'run only every nth case, starting with the first', positiveInteger, 1)
    .option('--out <predictions>', 'write each prediction to this file, one a line')
    .option('--json', 'print the report as JSON')
    .option('--model <model>', 'a hub id, or the URL or path of a folder')
    .option('--embedder <model>', 'another embedder than the default')
    .option('--hub <url>', 'where hub ids are fetched from')
    .option('--threads <n>', 'how many threads the model runs on', positiveInteger)
    .action(async (path: string, flags: Flags) => {
      const report = reportOn(await run(path, flags, openSubject));
      console.log(flags.json ? JSON.stringify(report, null, 2) : formatReport(report));
    });
}

async function selectCases(path: string, { tools, now, category, every }: Flags): Promise<(Case | Conversation)[]> {
  const all = await loadCases(path, tools, now);
  const cases = all.filter((one) => category === undefined || one.category === category);
  if (cases.length === 0) refuse(path, `no case has the category "${category}"`);
  return cases.filter((_, i) => i % every === 0);
}

function openOutput(out: string, inputs: string[]): Promise<FileHandle> {
  if (inputs.some((input) => resolve(input) === resolve(out)))
    refuse(out, 'the predictions would overwrite this input');
  return open(out, 'w').catch((error) => refuse(out, `the predictions cannot be written here (${messageOf(error)})`));
}

async function run(path: string, flags: Flags, openSubject: OpenSubject): Promise<Result[]> {
  const { model, embedder, hub, threads, out, tools } = flags;
  const cases = await selectCases(path, flags);
  const output = out === undefined ? undefined : await openOutput(out, [path, ...tools]);
  const host = await openSubject({ model, embedder, hub, threads });
  const results: Result[] = [];
  const total = cases.reduce((sum, one) => sum + ('turns' in one ? one.turns.length : 1), 0);
  try {
    for await (const result of evaluate(host, cases)) {
      results.push(result);
      // Written as they come, so that a run that is stopped loses nothing.
      if (result.plan) await output?.write(`${JSON.stringify(predictionOf(result))}\n`);
      const right = results.filter(({ fault }) => !fault).length;
      showProgress(`${results.length}/${total} cases, ${right} right`, results.length % 25 === 0);
    }
  } finally {
    showProgress('', false);
    await Promise.all([host.close(), output?.close()]);
  }
  return results;
}

function predictionOf({ case: { id }, plan }: Result): object {
  const calls = plan?.calls.map(({ tool, labels, ...call }) => ({ name: tool, ...call }));
  const missing = plan?.missing && { name: plan.missing.tool, parameters: plan.missing.parameters };
  return { id, calls, missing };
}
