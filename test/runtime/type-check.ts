import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/build.ts';
import { modulesOf, samplesOf } from './samples.ts';

const ELEMENTS = "import 'sayso/elements';";
export const CHECKS = {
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

/** The folder is inside the package, so 'sayso' resolves through its exports to the built types. */
export function typeErrors(checked: { name: string; text: string }[], language: string) {
  const { options, given, allowed } = CHECKS[language];
  mkdirSync(join(ROOT, 'build/test'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, 'build/test/samples-'));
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
  rmSync(folder, { recursive: true });
  return `${stdout}${stderr}`.split('\n').filter((line) => /^\S/.test(line) && !allowed?.test(line));
}
