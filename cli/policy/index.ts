import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf, SaysoError } from '../../core/errors.ts';
import type { RunRequest } from '../../core/gate/types.ts';
import { runPolicy, validatePolicy } from '../../node/gate.ts';
import { readRecords, readText } from '../eval/records.ts';
import { compare, scoreCases } from './cases.ts';
import { readCases, readJson, readPolicy } from './files.ts';
import { formatComparison, formatGallery, formatRun, formatScores, formatTuning, formatValidation } from './format.ts';
import { aixTuning, validateGallery } from './gallery.ts';
import { type HookFlags, withHooks } from './hooks.ts';
import { scaffold } from './scaffold.ts';

/** What a command found: the report for `--json`, the same for a person, and whether all is well. */
type Finding = { report: unknown; lines: string[]; ok: boolean };
type RunFlags = HookFlags &
  Partial<Record<'prompt' | 'promptFile' | 'candidate' | 'candidateFile' | 'evidence' | 'params' | 'cases', string>> & {
    maxRounds?: number;
  };

const [NOT_OK, BAD_INPUT] = [1, 2];
const POLICY = 'a policy file, or one of travel, meal, support and research';

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
    return Number(text);
  };
}

function finish<Flags>(command: Command, act: (argument: string, flags: Flags) => Promise<Finding>): Command {
  return command
    .option('--json', 'print the report as JSON')
    .exitOverride(({ exitCode }) => process.exit(exitCode && BAD_INPUT))
    .action(async (argument: string, flags: Flags & { json?: boolean }) => {
      try {
        const { report, lines, ok } = await act(argument, flags);
        // An answer may come from anywhere, and must not steer the terminal.
        console.log(flags.json ? JSON.stringify(report, null, 2) : lines.join('\n').replace(/(?![\n\t])\p{Cc}/gu, ''));
        process.exitCode = ok ? 0 : NOT_OK;
      } catch (error) {
        console.error(`sayso: ${messageOf(error)}`);
        process.exitCode = BAD_INPUT;
      }
    });
}

function withHookFlags(command: Command): Command {
  return command
    .option('--model [model]', 'write and repair with the local model: the default, a hub id or a folder')
    .option('--hub <url>', 'where hub ids are fetched from')
    .option('--max-tokens <n>', 'the longest answer that the model may write', wholeNumber(1))
    .option('--no-examine', 'check by the rules alone, as a page does by default')
    .option('--hooks <module>', 'a module that exports any of generate, judge, verifiers, retrieve, review and params');
}

async function run(name: string | undefined, flags: RunFlags): Promise<Finding> {
  const options = {
    maxRounds: flags.maxRounds,
    ...(flags.params && { params: await readJson(flags.params) }),
    ...(flags.evidence && { evidence: (await readRecords(flags.evidence)).map(({ record }) => record) }),
  } as Partial<RunRequest>;
  if (flags.cases) {
    const cases = await readCases(flags.cases, name, true);
    const report = await withHooks(flags, (helpers) => scoreCases(cases, { ...helpers, ...options }));
    return { report, lines: formatScores(report), ok: report.wrong.length === 0 };
  }
  const textOf = async (text?: string, file?: string): Promise<string | undefined> =>
    file ? (await readText(file)).trim() : text;
  const [prompt, candidate] = [
    await textOf(flags.prompt, flags.promptFile),
    await textOf(flags.candidate, flags.candidateFile),
  ];
  if (name === undefined || prompt === undefined) {
    throw new SaysoError('invalid_argument', 'Name a policy and pass --prompt or --prompt-file, or pass --cases.');
  }
  if (candidate === undefined && !flags.model && !flags.hooks) {
    throw new SaysoError('invalid_argument', 'Pass --candidate to check an answer, or --model to write one.');
  }
  const policy = await readPolicy(name);
  const report = await withHooks(flags, (helpers) => runPolicy({ ...helpers, ...options, policy, prompt, candidate }));
  return { report, lines: formatRun(report), ok: report.final_answer !== null };
}

export function policyCommand(): Command {
  const policy = new Command('policy')
    .description('write, check and try the policies that gate answers and calls')
    .addHelpText('after', '\nExit status: 0 valid or passed, 1 not valid or blocked, 2 the input could not be used.');

  finish(
    policy.command('validate').description("list a policy's errors and warnings").argument('<policy>', POLICY),
    async (name) => {
      const report = validatePolicy(await readPolicy(name));
      return { report, lines: formatValidation(name, report), ok: report.valid };
    },
  );

  finish<Parameters<typeof scaffold>[1]>(
    policy
      .command('scaffold')
      .description('write a working policy to adapt, with an example')
      .argument('<domain>', 'what the policy is for, such as "insurance quotes"')
      .option('--out <folder>', 'where to write', '.')
      .option('--force', 'overwrite existing files')
      .option('--dry-run', 'only list the files'),
    async (domain, flags) => {
      const report = await scaffold(domain, flags);
      return {
        report,
        lines: report.files.map((file) => `${report.written ? 'Wrote' : 'Would write'} ${file}`),
        ok: true,
      };
    },
  );

  finish(
    withHookFlags(
      policy
        .command('run')
        .description('check and repair one answer, or score a file of labelled cases')
        .argument('[policy]', POLICY)
        .addOption(new Option('--prompt <text>', 'the request').conflicts('promptFile'))
        .option('--prompt-file <file>', 'the request, from a file')
        .addOption(new Option('--candidate <text>', 'the answer to check').conflicts('candidateFile'))
        .option('--candidate-file <file>', 'the answer, from a file')
        .addOption(
          new Option('--cases <file>', 'JSON Lines of {policy, prompt, candidate, pass}').conflicts([
            'prompt',
            'promptFile',
            'candidate',
            'candidateFile',
          ]),
        )
        .option('--evidence <file>', 'a JSON list, or JSON Lines, of {source_id, text}')
        .option('--params <file>', "a JSON object of checks' parameters, by constraint id")
        .option('--max-rounds <n>', 'rounds of repair (default: 2)', wholeNumber(0)),
    ),
    run,
  );

  finish<HookFlags & { policy?: string }>(
    withHookFlags(
      policy
        .command('compare')
        .description('answer a set of prompts with and without the gate')
        .argument('<prompts>', 'JSON Lines of {policy, prompt}, each with an optional candidate')
        .option('--policy <policy>', 'for the lines that name none'),
    ),
    async (path, flags) => {
      const cases = await readCases(path, flags.policy, false);
      const report = await withHooks(flags, (helpers) => compare(cases, helpers));
      return { report, lines: formatComparison(report), ok: true };
    },
  );

  finish<HookFlags & { runExamples?: boolean }>(
    withHookFlags(
      policy
        .command('validate-gallery')
        .description('check a gallery and the policies that it lists')
        .argument('<gallery>', 'a gallery file')
        .option('--run-examples', 'also run each executable example'),
    ),
    async (path, flags) => {
      const report = await (flags.runExamples
        ? withHooks(flags, (helpers) => validateGallery(path, helpers))
        : validateGallery(path));
      return { report, lines: formatGallery(path, report), ok: report.valid };
    },
  );

  finish(
    policy
      .command('aix-tuning')
      .description("hold each of a gallery's policies to its risk tier")
      .argument('<gallery>', 'a gallery file'),
    async (path) => {
      const report = await aixTuning(path);
      return { report, lines: formatTuning(report), ok: report.valid };
    },
  );
  return policy;
}
