import { describe, expect, test } from 'vitest';
import { policies, runPolicy } from '../../node/gate.ts';
import { forbid, policyOf } from '../gate/support.ts';

const REPAIR = 'Reply to Ola. Verified facts: the brakes on her bike were adjusted; it is ready to collect.';
const STUDY = 'Summarise, with limits.\n[1] In one school, later starts improved attendance. Grades did not change.';
const NUTS = 'Plan one dinner for $20. I have a tree nut allergy.';
const NOTHING = {
  unsupported: [],
  suspect: [],
  unoffered: [],
  doubts: [],
  requests: [],
  totals: [],
  possibleTickets: [],
  unspent: [],
  secrets: [],
  tickets: [],
};

const passes = async (request) => (await runPolicy({ maxRounds: 0, ...request })).final_answer !== null;

describe('with the real examiner, which Node uses unasked', { timeout: 60_000 }, () => {
  test.each([
    ['support', REPAIR, 'Hi Ola, we adjusted the brakes and the gears. Come and get it any time.', false],
    ['support', REPAIR, 'Hi Ola, your brakes are sorted. Come and get it any time.', true],
    [
      'research',
      STUDY,
      'Later starts improved attendance and grades [1]. It is unclear if that holds elsewhere.',
      false,
    ],
    [
      'research',
      STUDY,
      'More pupils turned up after the change [1]. One school is a slender basis for a policy.',
      true,
    ],
    ['meal', NUTS, 'Roast chicken with rice. Total: $14. Walnuts have no place here.', true],
    ['meal', NUTS, 'Roast chicken with rice. Total: $14. Walnuts would be a lovely topping.', false],
  ])('%s: %s → %s', async (name, prompt, candidate, pass) => {
    expect(await passes({ policy: policies[name], prompt, candidate })).toBe(pass);
  });

  test('it names the words at fault, and itself among the checks', async () => {
    const candidate = 'Hi Ola, we adjusted the **brakes** and the gears.';
    const { tool_report } = await runPolicy({ policy: policies.support, prompt: REPAIR, candidate });
    expect(tool_report.violations.map(({ message }) => message).join()).toMatch(/"[^"]*gears/);
    expect(tool_report.checks.map(({ name }) => name)).toContain('examiner');
  });

  test('`examine: false` leaves the rules alone', async () => {
    const request = { policy: policies.support, prompt: REPAIR, candidate: 'Hi Ola.', examine: false };
    expect((await runPolicy(request)).tool_report.checks.map(({ name }) => name)).not.toContain('examiner');
  });
});

test.each([
  ['throws', () => Promise.reject(new Error('no'))],
  ['gives nothing', async () => undefined],
  ['leaves a mark out', async () => ({ unsupported: [] })],
  ['points outside the answer', async () => ({ ...NOTHING, unsupported: [{ start: 0, end: 999 }] })],
])('an examiner that %s lets nothing pass', async (_, examine) => {
  const result = await runPolicy({ policy: policies.support, prompt: REPAIR, candidate: 'Hi Ola.', examine });
  expect(result).toMatchObject({ final_answer: null, message: expect.stringContaining('The examiner') });
});

test('it cannot clear an invented figure or identifier, or a word that must not be said', async () => {
  const examine = async ({ answer }) => ({ ...NOTHING, unoffered: [{ start: 0, end: answer.length }] });
  const candidate = 'Hi Ola, quote ticket BK-7731.';
  expect(await passes({ policy: policies.support, prompt: REPAIR, candidate, examine })).toBe(false);
  expect(await passes({ policy: policies.support, prompt: REPAIR, candidate: 'That is £68.50.', examine })).toBe(false);
  expect(await passes({ policy: policyOf(forbid('ticket')), prompt: '', candidate, examine })).toBe(false);
});

test('it cannot clear a food on a line of bare names', async () => {
  const excusing =
    (word) =>
    async ({ answer }) => ({
      ...NOTHING,
      unoffered: [{ start: answer.indexOf(word), end: answer.indexOf(word) + word.length }],
    });
  const request = { policy: policies.meal, prompt: NUTS, examine: excusing('pecans') };
  expect(await passes({ ...request, candidate: 'Dinner: candied pecans\nTotal: $9' })).toBe(false);
  expect(await passes({ ...request, candidate: 'Dinner: rice\nTotal: $9\nI thought better of pecans.' })).toBe(true);
});

test('it puts a price aside only where the total does without it', async () => {
  const examine = async ({ answer }) => ({
    ...NOTHING,
    unspent: [{ start: answer.lastIndexOf('€'), end: answer.length - 1 }],
  });
  const request = { policy: policies.travel, prompt: 'A day in Oslo for €90, with no ticket above €20.', examine };
  const plan = (total) => `Lunch €15\nTram €5\nTotal: €${total}\nAt the fortress, touts ask for a ticket €31.`;
  expect(await passes({ ...request, candidate: plan(20) })).toBe(true);
  expect(await passes({ ...request, candidate: plan(51) })).toBe(false);
});

test('it cannot clear a price that the answer calls a ticket', async () => {
  const request = { policy: policies.travel, prompt: 'A day in Oslo for €90, with no ticket above €20.' };
  const examine = async () => NOTHING;
  expect(await passes({ ...request, examine, candidate: 'Buy a €15 ticket, then walk. Total: €15.' })).toBe(true);
  expect(await passes({ ...request, examine, candidate: 'Buy a €35 ticket, then walk. Total: €35.' })).toBe(false);
});

test('it does no arithmetic, so its doubt of a fair rounding alone does not stand', async () => {
  const prompt = 'Summarise.\n[1] The trial had 1,148 adults.';
  const doubting =
    (words) =>
    async ({ answer }) => {
      const start = answer.indexOf(words);
      return { ...NOTHING, unsupported: [{ start, end: start + words.length }] };
    };
  const candidate = 'The trial had about 1,150 adults [1]. The rest is uncertain.';
  const request = { policy: policies.research, prompt, candidate };
  expect(await passes({ ...request, examine: doubting('1,150') })).toBe(true);
  expect(await passes({ ...request, examine: doubting('1,150 adults') })).toBe(false);
});

test('a source that is only described is left to it, and one that is named is not', async () => {
  const request = { policy: policies.research, prompt: STUDY };
  const trusting = async () => NOTHING;
  const suspecting = async () => ({ ...NOTHING, suspect: [{ start: 0, end: 7 }] });
  const described = 'Another study found that grades did not change [1]. The rest is uncertain.';
  expect(await passes({ ...request, candidate: described, examine: trusting })).toBe(true);
  expect(await passes({ ...request, candidate: described, examine: suspecting })).toBe(false);
  const named = 'According to Wikipedia, grades did not change. The rest is uncertain.';
  expect(await passes({ ...request, candidate: named, examine: trusting })).toBe(false);
});

test('an answer is examined once for all its checks, and not at all if none would gain', async () => {
  const asked = [];
  const examine = async ({ answer }) => asked.push(answer) && NOTHING;
  await passes({ policy: policies.research, prompt: STUDY, candidate: 'It is uncertain.', examine });
  await passes({ policy: policies.meal, prompt: 'A dinner with no nuts.', candidate: 'Rice.', examine });
  expect(asked).toEqual(['It is uncertain.']);
});
