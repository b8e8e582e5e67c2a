// What the Markdown files link to, and the scripts and paths that they name, exist.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scripts } from '../../package.json';
import { ROOT } from '../../scripts/build/common.ts';

const FENCED = /^ *```[\s\S]*?^ *```/gm;
const OWN_PATH =
  /(?:`|npx tsx )((?:bench|bindings|cli|core|docs|examples|policies|scripts|test|train|wasm|web|worker)\/[\w./-]+)[`\s]/g;

const tracked = execFileSync('git', ['ls-files', '*.md'], { cwd: ROOT, encoding: 'utf8' }).trim().split('\n');
// That fixture quotes the pages of an earlier release.
const pages = tracked.filter((name) => !name.startsWith('test/fixtures/release-'));

const read = (name: string) => readFileSync(join(ROOT, name), 'utf8');
const exists = (name: string) => existsSync(join(ROOT, name));
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);

/** As GitHub makes them. */
const anchorsOf = (text: string) =>
  found(text.replace(FENCED, ''), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function deadEnds(name: string, text: string) {
  const links = found(text.replace(FENCED, '').replace(/`[^`]*`/g, ''), /\]\((?!\w+:)([^)\s]+)/g);
  const leadsSomewhere = (link: string) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(name), path) : name;
    return exists(target) && (!anchor || anchorsOf(read(target)).includes(anchor));
  };
  return [
    ...links.filter((link) => !leadsSomewhere(link)),
    ...found(text, /npm run (?:-\S+ )*([\w:-]+)/g).filter((script) => !(script in scripts)),
    ...found(text, OWN_PATH).filter((path) => !exists(path)),
  ];
}

test.each(pages)('%s has no dead link, script or path', (name) => {
  expect(deadEnds(name, read(name))).toEqual([]);
});

test('each kind of dead end is noticed', () => {
  const text = '[a](api.md#host) [b](api.md#none) [c](none.md) [d](#none) `npm run none` `core/none.ts` `core/json.ts`';
  expect(deadEnds('docs/api.md', text)).toEqual(['api.md#none', 'none.md', '#none', 'none', 'core/none.ts']);
});
