import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { ARTIFACTS, type Assembly, assemble, GENERATION_REPORT } from '../../web/apps/onboarding/assemble.ts';
import { toText } from '../../web/apps/onboarding/canonical.ts';
import { planWithModel } from '../../web/apps/onboarding/model-plan.ts';
import { fromOpenApi } from '../../web/apps/onboarding/openapi.ts';
import { httpUrl } from '../../web/apps/shared/http.ts';
import { refuse } from '../../web/apps/shared/refuse.ts';
import { publish, readJson, readText, save } from './files.ts';
import { type ModelFlags, openHost, withModelFlags } from './model.ts';

interface Flags extends ModelFlags {
  out: string;
  force?: boolean;
  plan?: string;
  openapi?: string;
  endpoint?: string[];
  id?: string;
  baseUrl?: string;
  baseUrlEnv?: string;
  allowHost?: string[];
  header?: string[];
}

const PROFILE = 'profile.json';

export function generateCommand(): Command {
  const command = new Command('generate')
    .description('Assemble an adapter bundle: from a profile and a plan, a profile and the local model, or OpenAPI.')
    .argument('[profile]', 'a profile; leave it out with --openapi')
    .requiredOption('--out <folder>', 'where the bundle goes')
    .option('--force', 'overwrite a bundle that is there')
    .option('--plan <file>', 'a reviewed plan, in place of the model')
    .option('--openapi <file>', 'an OpenAPI 3 or Swagger 2 document, in JSON or YAML')
    .option('--endpoint <endpoint...>', 'with --openapi: "METHOD /path" of each endpoint to use')
    .option('--id <software_id>', "with --openapi: starts the tools' names")
    .option('--base-url <url>', "with --openapi: the service's origin")
    .option('--base-url-env <name>', 'with --openapi: a variable that overrides it')
    .option('--allow-host <host...>', "with --openapi: hosts that may be reached (default: the base URL's)")
    .option('--header <header...>', `with --openapi: such as 'Authorization: token \${ENV:TOKEN}'`);
  return withModelFlags(command).action(generate);
}

async function generate(profile: string | undefined, flags: Flags): Promise<void> {
  if (Boolean(profile) === Boolean(flags.openapi)) refuse('Give either a profile or --openapi.');
  if (flags.openapi && flags.plan) refuse('--openapi makes its own plan. Leave --plan out.');
  const names = [...ARTIFACTS, GENERATION_REPORT, ...(flags.openapi ? [PROFILE] : [])];
  const taken = names.map((name) => join(flags.out, name)).find(existsSync);
  if (taken && !flags.force) refuse(`${taken} exists already. Pass --force to overwrite it.`);

  const { files, report } = profile ? await fromProfile(await readJson(profile), flags) : await fromDocument(flags);
  for (const [name, text] of Object.entries(files)) await save(join(flags.out, name), text);
  await publish(report);
}

async function fromProfile(profile: unknown, flags: Flags): Promise<Assembly> {
  if (flags.plan) return assemble(profile, await readJson(flags.plan));
  const host = await openHost(flags);
  try {
    const { plan, origin } = await planWithModel(profile, host);
    return assemble(profile, plan, origin);
  } finally {
    await host.close();
  }
}

async function fromDocument({
  openapi = '',
  endpoint,
  id,
  baseUrl = '',
  baseUrlEnv = '',
  allowHost,
  header = [],
}: Flags): Promise<Assembly> {
  const headers = header.map(
    (text) => /^([\w-]+):\s*(.*)$/.exec(text)?.slice(1) ?? refuse('Write each --header as "Name: value".'),
  );
  const { profile, plan } = fromOpenApi(await readText(openapi), {
    endpoints: endpoint ?? refuse('Select the endpoints with --endpoint "METHOD /path".'),
    software_id: id,
    runtime: {
      base_url: baseUrl,
      base_url_env: baseUrlEnv,
      allowed_hosts: allowHost ?? [
        httpUrl(baseUrl)?.hostname ?? refuse('Give --base-url, or --base-url-env with --allow-host.'),
      ],
      headers: Object.fromEntries(headers),
    },
  });
  const assembly = assemble(profile, plan, { model: 'openapi' });
  return { ...assembly, files: { ...assembly.files, [PROFILE]: toText(assembly.bundle.profile) } };
}
