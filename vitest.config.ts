import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { filesIn } from './node/runtime-files.ts';

/** These replace or reload modules, which other files must not see. The rest share a process, so that each module loads once. */
const MOCKING = ['test', 'web']
  .flatMap((folder) => filesIn(folder).map((file) => `${folder}/${file}`))
  .filter((file) => file.endsWith('.test.ts') && /vi\.(?:mock|doMock|resetModules)\(/.test(readFileSync(file, 'utf8')));

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    env: { SAYSO_NO_WRITER: '1' },
    // One more than CI has cores, since a browser test often waits.
    maxWorkers: 3,
    hookTimeout: 180_000,
    testTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { include: ['{test,web}/**/*.test.ts'], exclude: ['test/slow/**', ...MOCKING], isolate: false },
      },
      { extends: true, test: { include: MOCKING } },
    ],
  },
});
