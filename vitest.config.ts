import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['{test,web}/**/*.test.ts'], testTimeout: 60_000, fileParallelism: false },
});
