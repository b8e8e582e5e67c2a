import { beforeAll, expect, test } from 'vitest';
import { compare, sameBits } from './support.ts';

export const BUILDS = ['relaxed', 'wide', 'plain'].flatMap((simd) => [1, 2].map((threads) => ({ simd, threads })));

/** `bounds` are on log-probabilities of the reference's eight likeliest tokens, and on KL divergence from it. */
export function agreesInEveryBuild({ open, builds, bounds }) {
  let subject: Awaited<ReturnType<typeof open>>;
  let first: Float32Array[] | undefined;
  beforeAll(async () => {
    subject = await open();
  }, 600_000);

  test.each(builds)(
    'agrees with the reference in $simd SIMD on $threads thread(s)',
    async (build) => {
      const model = await subject.load(build);
      expect(model).toMatchObject(build);
      const logprobs = await subject.follow(model).finally(() => model.close());

      const errors = compare(logprobs, subject.tops);
      expect(errors.wrongTopTokens).toBe(0);
      for (const [name, bound] of Object.entries(bounds)) expect(errors[name], name).toBeLessThan(bound);
      first ??= logprobs;
      expect(sameBits(logprobs, first), 'every build gives the same bits').toBe(true);
    },
    180_000,
  );
}
