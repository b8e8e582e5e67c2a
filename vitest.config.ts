import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{test,web}/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    exclude: ['test/slow/**'],
    env: { SAYSO_NO_WRITER: '1' },
    hookTimeout: 180_000,
    testTimeout: 60_000,
    fileParallelism: false,
  },
});
