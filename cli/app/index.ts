import { readdir, readFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { audit } from '../../web/apps/onboarding/audit.ts';
import { evidenceReport } from '../../web/apps/onboarding/evidence.ts';
import { qualify } from '../../web/apps/onboarding/qualify.ts';
import { benchCommand } from './bench/index.ts';
import { bundleFile, publish, readJson, readText } from './files.ts';
import { generateCommand } from './generate.ts';
import { probeCommand } from './probe.ts';

export function appCommand(): Command {
  return new Command('app')
    .description('Onboard an application, and benchmark the adapters.')
    .hook('preAction', exitOnSignals)
    .addCommand(qualifyCommand())
    .addCommand(generateCommand())
    .addCommand(auditCommand())
    .addCommand(probeCommand())
    .addCommand(evidenceCommand())
    .addCommand(benchCommand());
}

/** An exit ends the browser and the server. Playwright alone would close the browser and let a run go on failing. */
function exitOnSignals(): void {
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

function qualifyCommand(): Command {
  return new Command('qualify')
    .description('Say whether a profile gives a way to read state and a way to change it. Exits with 1 if not.')
    .argument('<profile>')
    .option('--out <file>', 'also write the report here')
    .action(async (path: string, { out }: { out?: string }) => {
      const report = qualify(await readJson(path));
      await publish(report, out);
      if (!report.eligible) process.exitCode = 1;
    });
}

function auditCommand(): Command {
  return new Command('audit')
    .description('Check a bundle without running it. Exits with 1 on any error.')
    .argument('<bundle>', 'extension.json, or its folder')
    .option('--out <file>', 'also write the report here')
    .action(async (path: string, { out }: { out?: string }) => {
      const report = audit(await readText(bundleFile(path)));
      await publish(report, out);
      if (!report.ok) process.exitCode = 1;
    });
}

function evidenceCommand(): Command {
  return new Command('evidence-report')
    .description('Tie a profile, its bundle and the probes together. Fails unless all of it holds.')
    .argument('<bundle>', 'the folder that generate wrote')
    .requiredOption('--profile <file>', 'the profile that was reviewed')
    .requiredOption('--page <report...>', 'reports of probes in the page, in order')
    .requiredOption('--isolated <report...>', 'reports of probes in the isolated frame, in order')
    .option('--out <file>', 'also write the report here')
    .action(async (path: string, flags: { profile: string; page: string[]; isolated: string[]; out?: string }) => {
      const folder = dirname(bundleFile(path));
      const names = (await readdir(folder, { withFileTypes: true })).flatMap((entry) =>
        entry.isFile() ? [entry.name] : [],
      );
      const files = await Promise.all(names.map(async (name) => [name, await readFile(join(folder, name))]));
      const report = evidenceReport({
        profile: await readJson(flags.profile),
        files: Object.fromEntries(files),
        host: await Promise.all(flags.page.map(readJson)),
        docker: await Promise.all(flags.isolated.map(readJson)),
      });
      await publish(report, flags.out);
    });
}
