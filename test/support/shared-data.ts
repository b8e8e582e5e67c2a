import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, test } from 'vitest';
import { ROOT } from '../../scripts/build/common.ts';

const DATA = resolve(ROOT, process.env.SAYSO_DATA ?? '../shared/data');

/** Tests on other people's data, which lies beside the clone. Without it they are skipped, and say so. */
export function withSharedData(name: string, title: string, tests: (folder: string) => unknown): void {
  const folder = join(DATA, name);
  if (existsSync(folder)) return void describe(title, async () => void (await tests(folder)));
  // The console of a file whose tests are all skipped is not always shown.
  process.stderr.write(
    `Skipped: ${title}, as ${folder} does not exist. See "Other people's data" in docs/architecture.md.\n`,
  );
  test.skip(title, () => {});
}
