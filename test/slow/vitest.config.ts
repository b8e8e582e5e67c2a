import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.ts';

export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/slow/*.test.ts'],
    exclude: [],
    env: {},
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
