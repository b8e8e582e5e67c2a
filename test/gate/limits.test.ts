import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GATE_LIMITS } from '../../core/gate/limits.ts';
import { policies, runPolicy } from '../../policies/index.ts';
import { codesOf } from './support.ts';

const { textCharacters, evidenceCharacters } = GATE_LIMITS;

test.each([
  { candidate: 'a'.repeat(textCharacters + 1) },
  { prompt: 'a'.repeat(textCharacters + 1) },
  { evidence: [{ source_id: 's', text: 'a'.repeat(evidenceCharacters) }] },
])('text past a limit is refused %#', async (request) => {
  await expect(runPolicy({ policy: policies.meal, prompt: '', candidate: '', ...request })).rejects.toMatchObject({
    code: 'limit',
  });
});

// A backtracking engine would not finish any of these.
test.each(['^(a+)+$', '(a|aa)+c', '(.*a){20}c'])(
  'the pattern %s gives its verdict on the longest text',
  async (pattern) => {
    expect(await codesOf({ kind: 'pattern', pattern }, `${'a'.repeat(textCharacters - 1)}b`)).toEqual([]);
  },
);

test('no jumble of words, marks and figures makes a check throw', async () => {
  const pieces =
    `$ € 12 1,200 0 - | : . , ( ) [ ] ** _ \n \r\n = × total each per no not free without day Monday taxi lunch milk
    gluten ticket Source A only refund is has been card ending % Smith 2020 constructor __proto__ 😀 \ud800 é 日本 ?`.split(
      / +/,
    );
  const text = fc
    .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(' ', ' ', '')), { maxLength: 30, size: 'max' })
    .map((parts) => parts.flat().join(''));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.values(policies)), text, text, async (policy, prompt, candidate) => {
      const { final_answer: answer } = await runPolicy({ policy, prompt, candidate });
      if (answer !== null) expect((await runPolicy({ policy, prompt, candidate: answer })).candidate_gate).toBe('pass');
    }),
    { seed: 7, numRuns: 800 },
  );
});
