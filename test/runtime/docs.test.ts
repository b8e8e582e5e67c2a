import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { built, ROOT } from '../support/build.ts';
import { CHECKS, typeErrors } from './type-check.ts';

const names = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const pages = names
  .filter((name) => name.endsWith('.md') && existsSync(join(ROOT, name)))
  .map((name) => ({ name, text: readFileSync(join(ROOT, name), 'utf8') }));

beforeAll(() => built({ types: true }));

test.each(Object.keys(CHECKS))('every %s sample passes the type checker, and a wrong one would not', (language) => {
  const text = `\n~~~${language}\nimport { Host } from 'sayso';\n~~~\n~~~${language}\nHost.open({ threads: '2' });\n~~~`;
  const errors = typeErrors([...pages, { name: 'wrong', text: text.replaceAll('~', '`') }], language);
  expect(errors).toEqual([expect.stringMatching(/^wrong.*\(6,13\).*TS2322/)]);
});
