import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Command } from 'commander';
import { auditedBundle } from '../../web/apps/onboarding/audit.ts';
import { type ProbeOptions, permittedAction } from '../../web/apps/onboarding/probe.ts';
import { variablesOf } from '../../web/apps/onboarding/transports.ts';
import type { Bundle } from '../../web/apps/onboarding/types.ts';
import type { Action } from '../../web/apps/protocol.ts';
import { refuse } from '../../web/apps/shared/refuse.ts';
import { inBrowser, unwrapped } from './browser.ts';
import { bundleFile, publish, readJson, readText } from './files.ts';

interface Flags {
  isolated?: boolean;
  action?: string;
  allowActions?: boolean;
  env?: string[];
  documents?: string;
  functions?: string;
  out?: string;
}

export function probeCommand(): Command {
  return new Command('probe')
    .description('Audit a bundle, then observe through it in Chromium. It acts only when told to twice.')
    .argument('<bundle>', 'extension.json, or its folder')
    .option('--isolated', 'run in a sandboxed frame, not in the page')
    .option('--action <file>', 'an action to carry out; needs --allow-actions')
    .option('--allow-actions', 'permit the action, which changes the real application')
    .option('--env <name...>', 'environment variables that the bundle may read')
    .option('--documents <folder>', 'the folder that json_file paths lie in')
    .option('--functions <module>', 'an ES module whose exports are the page functions')
    .option('--out <file>', 'also write the report here')
    .action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const { allowActions, isolated = false, functions } = flags;
  const action = permittedAction({
    action: flags.action ? ((await readJson(flags.action)) as Action) : undefined,
    allowActions,
  });
  const text = await readText(bundleFile(path));
  const bundle = auditedBundle(text);
  const options = {
    action,
    allowActions,
    variables: variablesFor(bundle, flags),
    documents: await documentsFor(bundle, flags),
  };

  const report = await inBrowser(
    async ({ page, apps }) => {
      const url = functions && JSON.stringify(`/functions/${encodeURIComponent(basename(functions))}`);
      const module = await page
        .evaluateHandle<ProbeOptions['functions']>(url ? `import(${url})` : '({})')
        .catch(unwrapped);
      return apps
        .evaluate(
          ({ probe, probeIsolated }, given) =>
            (given.isolated ? probeIsolated : probe)(given.text, {
              ...JSON.parse(given.options),
              functions: given.module,
            }),
          { isolated, text, options: JSON.stringify(options), module },
        )
        .catch(unwrapped);
    },
    functions ? { functions: dirname(resolve(functions)) } : {},
  );
  await publish(report, flags.out);
}

/** A bundle chooses both the variables and where they are sent, so it gets only those that are named here. */
function variablesFor({ profile }: Bundle, { env = [] }: Flags): Record<string, string> {
  const unnamed = variablesOf(profile).find((name) => !env.includes(name));
  if (unnamed) refuse(`The bundle sends the variable ${unnamed} in a header. Allow that with --env ${unnamed}.`);
  const override = profile.runtime.base_url_env;
  if (process.env[override] && !env.includes(override)) {
    refuse(
      `${override} is set, and would replace the bundle's base URL. Allow that with --env ${override}, or unset it.`,
    );
  }
  return Object.fromEntries(env.map((name) => [name, process.env[name] || refuse(`The variable ${name} is not set.`)]));
}

async function documentsFor({ plan }: Bundle, flags: Flags): Promise<Record<string, string>> {
  const documents: Record<string, string> = {};
  for (const { probe } of plan.observation_views) {
    if (probe.transport !== 'json_file') continue;
    const folder = flags.documents ?? refuse(`The bundle reads ${probe.path}. Grant its folder with --documents.`);
    const file = join(folder, probe.path);
    documents[probe.path] = await readText(file);
    if (!realpathSync(file).startsWith(realpathSync(folder) + sep))
      refuse(`${file} is a link that leads out of ${folder}.`);
  }
  return documents;
}
