import { cpSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { filesIn } from '../../node/runtime-files.ts';

/**
 * A copy of the built site that a browser takes for its next release, without a second build: another build id,
 * other names for its scripts, and "Release two" in its title.
 */
export function nextRelease(site: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-release-'));
  cpSync(site, folder, { recursive: true });
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const files = filesIn(folder).filter((file) => /\.(js|html)$/.test(file));
  const scripts = files.map((file) => basename(file)).filter((name) => /-[\w-]{8}\.js$/.test(name));
  const changes = new Map([
    ...scripts.map((name) => [name, name.replace(/.{3}\.js$/, 'two.js')] as const),
    [/"release":"[^"]+-(\w+)"/.exec(read('runtime/frame.html'))[1], '22222222'],
    [/\b[0-9a-f]{16}\b/.exec(read('sw.js'))[0], 'release-two'],
    ['<title>', '<title>Release two: '],
  ]);
  for (const file of files) {
    const path = join(folder, file);
    writeFileSync(
      path,
      [...changes].reduce((text, [before, after]) => text.replaceAll(before, after), read(file)),
    );
    renameSync(path, join(dirname(path), changes.get(basename(file)) ?? basename(file)));
  }
  return folder;
}
