import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { scripts } from '../../package.json';
import { built, ROOT } from '../support/build.ts';
import { modulesOf, samplesOf } from './samples.ts';

const ELEMENTS = "import 'sayso/elements';";
const CHECKS = {
  ts: {
    options: {},
    // What a sample may use without declaring it.
    given: `${ELEMENTS}
      declare global {
        const Host: typeof import('sayso').Host;
        const host: import('sayso').Host;
        const agent: import('sayso').Agent;
        const assistant: import('sayso/elements').SaysoAgent;
        const signal: AbortSignal;
      }`,
  },
  // These may be fragments with undeclared names, and cannot say that an argument is a number.
  js: {
    options: { allowJs: true, checkJs: true, strict: false },
    given: ELEMENTS,
    allowed: /Cannot find name|arithmetic operation/,
  },
};

const names = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const pages = names
  .filter((name) => name.endsWith('.md') && existsSync(join(ROOT, name)))
  .map((name) => ({ name, text: readFileSync(join(ROOT, name), 'utf8') }));

beforeAll(() => built({ types: true }));

/** The folder is inside the package, so 'sayso' resolves through its exports to the built types. */
function typeErrors(checked: typeof pages, language: string) {
  const { options, given, allowed } = CHECKS[language];
  const folder = join(ROOT, 'build/test/samples', language);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const modules = checked.flatMap(({ name, text }) =>
    modulesOf(
      name,
      samplesOf(text).filter((sample) => sample.language === language),
    ),
  );
  const compilerOptions = { verbatimModuleSyntax: false, types: ['node'], ...options };
  const config = { extends: join(ROOT, 'tsconfig.json'), compilerOptions, include: ['*'], exclude: [] };
  for (const [file, text] of [...modules, ['given.d.ts', given], ['tsconfig.json', JSON.stringify(config)]]) {
    writeFileSync(join(folder, file), text);
  }
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout, stderr } = spawnSync(process.execPath, [tsc, '--pretty', 'false'], { cwd: folder, encoding: 'utf8' });
  return `${stdout}${stderr}`.split('\n').filter((line) => /^\S/.test(line) && !allowed?.test(line));
}

test.each(Object.keys(CHECKS))('every %s sample passes the type checker, and a wrong one would not', (language) => {
  const text = `\n~~~${language}\nimport { Host } from 'sayso';\n~~~\n~~~${language}\nHost.open({ threads: '2' });\n~~~`;
  const errors = typeErrors([...pages, { name: 'wrong', text: text.replaceAll('~', '`') }], language);
  expect(errors).toEqual([expect.stringMatching(/^wrong.*\(6,13\).*TS2322/)]);
});

test.each(pages)('$name links to files, and names commands, that exist', ({ name, text }) => {
  const links = [...text.replace(/```[\s\S]*?```|`[^`]*`/g, '').matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g)].map(
    (link) => link[1],
  );
  expect(links.filter((link) => !existsSync(join(ROOT, dirname(name), link)))).toEqual([]);
  const commands = [...text.matchAll(/npm run (?:-\S+ )*([\w:-]+)/g)].map((command) => command[1]);
  expect(commands.filter((command) => !(command in scripts))).toEqual([]);
});
