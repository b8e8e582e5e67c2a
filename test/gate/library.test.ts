import { expect, test } from 'vitest';
import { runGate } from '../../core/gate/run/loop.ts';
import { policies } from '../../policies/index.ts';
import { library } from '../../policies/library.ts';
import { forbid, policyOf, rule } from './support.ts';

const firstName = ({ names }) => Object.values(names)[0][0];
const withLoader = (load) => ({
  ...library,
  packs: library.packs.map((pack) => ({ ...pack, load: () => load(pack) })),
});
const request = { prompt: 'A vegan day in Rome.', candidate: 'Rice.' };

test.each(library.packs.map((pack) => [firstName(pack), pack]))(
  'the pack of %s holds what it names',
  async (_, pack) => {
    const held = Object.entries((await pack.load()).default).map(([slot, rules]) => [slot, Object.keys(rules)]);
    expect(Object.fromEntries(held)).toEqual(pack.names);
  },
);

test.each([
  ['terms and patterns', policyOf(forbid('taxi'), rule('r', { check: { kind: 'pattern', pattern: 'x' } })), []],
  ['one food', policyOf(rule('r', { check: { kind: 'forbidden_terms', categories: ['egg'] } })), ['wheat']],
  ['travel', policies.travel, ['item_cap', 'money_total']],
  ['meals', policies.meal, ['money_total', 'wheat']],
  ['research', policies.research, ['allowed_sources', 'supported_claims']],
])('a policy of %s loads only its own packs', async (_, policy, packs) => {
  const loaded = new Set();
  const watched = withLoader((pack) => {
    loaded.add(firstName(pack));
    return pack.load();
  });
  await runGate(watched, { ...request, policy });
  expect([...loaded].sort()).toEqual(packs);
});

test('a pack that cannot be fetched holds the answer back', async () => {
  const offline = withLoader(() => Promise.reject(new TypeError('Failed to fetch')));
  expect(await runGate(offline, { ...request, policy: policies.meal })).toMatchObject({
    final_answer: null,
    recommended_action: 'defer',
    message: expect.stringContaining('could not be loaded'),
  });
});
