import { defineConfig } from 'vitest/config';

/** These replace a module, which other files must not see. The rest share a process, so that each module loads once. */
const MOCKING = ['test/planner/{marks,things}.test.ts'];

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    env: { SAYSO_NO_WRITER: '1' },
    maxWorkers: 2,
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
