import { dirname, join } from 'node:path';
import { Command, Option } from 'commander';
import * as z from 'zod/mini';
import { refuse } from '../../../web/apps/shared/refuse.ts';
import { conform, filled } from '../../../web/apps/shared/shape.ts';
import { readTask, type Task } from '../../../web/apps/tasks/task.ts';
import { inBrowser } from '../browser.ts';
import { readJson, save } from '../files.ts';
import { type ModelFlags, openHost, withModelFlags } from '../model.ts';
import { findGitea, GITEA_ADVICE, type GiteaServer, startGitea } from './gitea-server.ts';
import { agentParticipant, deterministic, idle, type Participant } from './participants.ts';
import { type BenchResult, benchResult, type TaskResult } from './results.ts';
import { runTask } from './run.ts';
import { documentStage, giteaStage, readInitial, SOFTWARE, type Stage } from './subjects.ts';

interface Flags extends ModelFlags {
  participant: 'deterministic' | 'idle' | 'agent';
  initial?: string;
  software?: string[];
  task?: string[];
  gitea?: string;
  raw?: boolean;
  json?: boolean;
  out?: string;
}

const commaList = (text: string): string[] => text.split(',').map((each) => each.trim());

export function benchCommand(): Command {
  const command = new Command('bench')
    .description("Run tasks in ASIL's format against the built-in adapters, and score the final states.")
    .argument('<index>', 'maps each application to its task ids, which lie in examples/<application>/ beside it')
    .addOption(
      new Option('--participant <name>', 'who acts').choices(['deterministic', 'idle', 'agent']).makeOptionMandatory(),
    )
    .option('--initial <folder>', 'the initial states (default: initial/ beside the index)')
    .option('--software <names>', 'only these applications, separated by commas', commaList)
    .option('--task <ids>', 'only these tasks, separated by commas', commaList)
    .option('--gitea <url>', 'a disposable Gitea, with its token in GITEA_TOKEN (default: start one)')
    .option('--raw', "score the saved bytes or the service's answers too, with another parser")
    .option('--json', 'print the result as JSON')
    .option('--out <file>', 'also write the JSON here');
  return withModelFlags(command).action(async (index: string, flags: Flags) => {
    const result = await bench(index, flags);
    const json = `${JSON.stringify(result, null, 2)}\n`;
    process.stdout.write(flags.json ? json : tableOf(result));
    if (flags.out) await save(flags.out, json);
  });
}

async function readTasks(index: string, flags: Flags): Promise<Task[]> {
  const listed = conform(z.record(z.string(), z.array(filled)), await readJson(index), index);
  const tasks: Task[] = [];
  for (const software of flags.software ?? Object.keys(listed)) {
    if (!Object.hasOwn(listed, software)) refuse(`${index} lists no tasks for "${software}".`);
    if (!SOFTWARE.includes(software))
      refuse(`There is no adapter for ${software}. Choose among ${SOFTWARE.join(', ')} with --software.`);
    for (const id of listed[software].filter((each) => flags.task?.includes(each) ?? true)) {
      const path = join(dirname(index), 'examples', software, `${id}.json`);
      tasks.push({ ...readTask(await readJson(path), path), software });
    }
  }
  return tasks.length > 0 ? tasks : refuse('No task is selected.');
}

async function bench(index: string, flags: Flags): Promise<BenchResult> {
  const tasks = await readTasks(index, flags);
  const names = [...new Set(tasks.map(({ software }) => software))];
  const folder = flags.initial ?? join(dirname(index), 'initial');
  const initial = Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await readInitial(folder, name)])),
  );
  const results = new Map<Task, TaskResult>();

  const server = names.includes('gitea') ? await giteaFor(flags, initial.gitea.context?.owner) : undefined;
  const host = flags.participant === 'agent' ? await openHost(flags) : undefined;
  try {
    await host?.models.load();
    const participant: Participant = host
      ? agentParticipant((options) => host.agent(options))
      : flags.participant === 'idle'
        ? idle
        : deterministic;
    async function runAll(name: string, stage: Stage): Promise<void> {
      for (const task of tasks.filter(({ software }) => software === name)) {
        const result = await runTask(task, stage, participant, Boolean(flags.raw));
        results.set(task, result);
        if (!flags.json) process.stdout.write(lineOf(result));
      }
    }
    if (server) {
      const stage = giteaStage(server, initial.gitea);
      await runAll('gitea', stage);
      // What the last task made would be spared by the next run.
      if (flags.gitea) await stage.open('default');
    }
    const documents = names.filter((name) => name !== 'gitea');
    if (documents.length > 0) {
      await inBrowser(async (page) => {
        for (const name of documents) await runAll(name, documentStage(page, name, initial[name]));
      });
    }
  } finally {
    await Promise.all([host?.close(), server?.close()]);
  }
  return benchResult(
    flags.participant,
    tasks.map((task) => results.get(task) as TaskResult),
  );
}

async function giteaFor({ gitea }: Flags, owner = 'sayso'): Promise<GiteaServer> {
  if (!gitea)
    return startGitea(
      findGitea() ?? refuse(`The Gitea tasks need a server. ${GITEA_ADVICE}\nOr pass --gitea URL.`),
      owner,
    );
  const token =
    process.env.GITEA_TOKEN || refuse(`--gitea needs an access token of the user ${owner}, in GITEA_TOKEN.`);
  return { baseUrl: gitea.replace(/\/+$/, ''), token, close: async () => {} };
}

function lineOf({
  task_id,
  success,
  score,
  error,
  note,
  outcome,
  trajectory,
  unsupported_rules,
  raw_validation,
}: TaskResult): string {
  const remarks = [
    note,
    error ?? trajectory.find((step) => step.error)?.error,
    unsupported_rules.length > 0 && `Unsupported: ${unsupported_rules.join(', ')}.`,
    raw_validation?.agrees === false && 'Raw validation disagrees.',
    !success && outcome && `${outcome} ${JSON.stringify(trajectory.map(({ action }) => action))}`,
  ];
  return `${`${success ? 'pass' : 'FAIL'}  ${task_id.padEnd(18)}${score.toFixed(2)}  ${remarks.filter(Boolean).join(' ')}`.trimEnd()}\n`;
}

function tableOf({ per_software, aggregate }: BenchResult): string {
  const rows = Object.entries({ ...per_software, all: aggregate });
  return `\n${rows.map(([name, { passed, total_tasks }]) => `${name.padEnd(13)}${passed} of ${total_tasks}\n`).join('')}`;
}
