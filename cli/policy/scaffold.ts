import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import { STARTER_EXAMPLE, starterPolicy } from '../../policies/starter.ts';

export type Scaffolded = { slug: string; files: string[]; written: boolean };

function slugOf(domain: string): string {
  return (
    domain
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '_')
      .replace(/^_|_$/g, '') || 'new_domain'
  );
}

function readme(base: string): string {
  return `# ${base}

\`${base}.json\` is a working policy to adapt. Its checks want a date, figures that the request supports, and a total
within the budget.

\`\`\`sh
npx sayso policy validate ${base}.json
npx sayso policy run ${base}.json --prompt-file ${base}_prompt.txt --candidate-file ${base}_bad_candidate.txt
\`\`\`

The second command blocks the bad candidate. Add \`--model\` to let the local model try a repair.

1. Say what the policy is for in \`domain\` and \`failure_modes\`.
2. Change each constraint's \`verifier.check\`. An editor that reads \`$schema\` lists the parameters.
3. Collect good and bad answers in a case file, and run them with \`sayso policy run --cases\`.
`;
}

export async function scaffold(
  domain: string,
  flags: { out: string; force?: boolean; dryRun?: boolean },
): Promise<Scaffolded> {
  const slug = slugOf(domain);
  const base = `${slug}_adapter`;
  const policy = { $schema: './node_modules/sayso/dist/policy.schema.json', ...starterPolicy(slug) };
  const contents = new Map([
    [join(flags.out, `${base}.json`), `${JSON.stringify(policy, null, 2)}\n`],
    [join(flags.out, `${base}_prompt.txt`), `${STARTER_EXAMPLE.prompt}\n`],
    [join(flags.out, `${base}_bad_candidate.txt`), `${STARTER_EXAMPLE.candidate}\n`],
    [join(flags.out, `${base}_README.md`), readme(base)],
  ]);
  const files = [...contents.keys()];
  if (flags.dryRun) return { slug, files, written: false };
  const taken = flags.force ? [] : files.filter((file) => existsSync(file));
  if (taken.length > 0) {
    throw new SaysoError('invalid_argument', `Nothing was written. Pass --force to overwrite ${taken.join(', ')}.`);
  }
  await mkdir(flags.out, { recursive: true });
  for (const [file, text] of contents) await writeFile(file, text);
  return { slug, files, written: true };
}
