import { describe, expect, test, vi } from 'vitest';
import { policies } from '../../policies/index.ts';
import { library } from '../../policies/library.ts';
import { checkCall, gateAnswer, openGate as open } from '../../worker/agent/gate.ts';
import { forbid, policyOf, rule } from './support.ts';

const openGate = (option) => open(library, option);
const turn = { prompt: 'Pay it.', calls: [] };
const onCalls = (check, rest = {}) =>
  openGate(policyOf(rule('r', { check, applies_to: 'tool_call', tools: ['pay'], ...rest })));
const amount = { kind: 'argument', name: 'amount', min: 1, max: 100 };

test.each([
  [amount, { amount: 100 }, 'pass'],
  [amount, { amount: 100.01 }, 'blocked'],
  [amount, { amount: '5' }, 'blocked'],
  [amount, { amount: [5, 0] }, 'blocked'],
  [amount, {}, 'pass'],
  [{ kind: 'argument', name: '/to/country', allowed: ['FR'] }, { to: { country: 'FR' } }, 'pass'],
  [{ kind: 'argument', name: '/to/country', allowed: ['FR'] }, { to: { country: 'DE' } }, 'blocked'],
  [{ kind: 'argument', name: 'to', pattern: '@example\\.org$' }, { to: 'a@example.org' }, 'pass'],
  [{ kind: 'argument', name: 'to', pattern: '@example\\.org$' }, { to: 'a@example.org\n@example.com' }, 'blocked'],
  [{ kind: 'required_param', name: 'memo' }, { memo: '' }, 'blocked'],
  [
    { kind: 'pattern', presets: ['card'] },
    { memo: { text: 'Hello there. Use 4111 1111 1111 1111. Thanks.' } },
    'blocked',
  ],
])('%j on the call %j', async (check, args, kind) => {
  const generate = vi.fn();
  expect((await checkCall(onCalls(check), { tool: 'pay', arguments: args }, { ...turn, generate })).kind).toBe(kind);
  expect(generate).not.toHaveBeenCalled();
});

test('a constraint on calls leaves other tools and answers alone, and may ask', async () => {
  const gate = onCalls(amount, { on_fail: 'ask' });
  expect(await checkCall(gate, { tool: 'pay', arguments: { amount: 500 } }, turn)).toMatchObject({
    kind: 'question',
    text: '"amount" must be a number, at most 100.',
    parameters: ['amount'],
  });
  expect((await checkCall(gate, { tool: 'quote', arguments: { amount: 500 } }, turn)).kind).toBe('pass');
  expect(await gateAnswer(gate, 'Paid.', turn)).toMatchObject({ kind: 'answer', text: 'Paid.' });
});

test.each([
  [{ tool: 'shop.pay', originalName: 'pay' }, 'blocked'],
  [{ tool: 'Pay' }, 'blocked'],
  [{ tool: 'shop.repay', originalName: 'repay' }, 'pass'],
])('a rule for "pay" meets %j: %s', async (names, kind) => {
  expect((await checkCall(onCalls(amount), { ...names, arguments: { amount: 5000 } }, turn)).kind).toBe(kind);
});

describe('a rule on an argument', () => {
  const number = { type: 'number' };
  const line = { type: 'object', properties: { price: number } };
  const parameters = {
    type: 'object',
    properties: {
      amount: number,
      lines: { type: 'array', items: { $ref: '#/$defs/line' } },
      extra: { type: 'object' },
    },
    anyOf: [{ properties: { tip: number } }],
    $defs: { line },
  };
  const call = { tool: 'pay', parameters, arguments: { amount: 5, extra: { fee: 1 } } };
  const verdictOn = (name, rest) => checkCall(onCalls({ kind: 'argument', name, max: 100 }, rest), call, turn);

  test.each(['amount', 'tip', '/lines/0/price', '/extra/fee', '/extra/other'])('may name %s', async (name) => {
    expect((await verdictOn(name)).kind).toBe('pass');
  });

  test.each(['Amount', 'sum', '/amount/value', '/lines/price', '/lines/0/cost', '/extra/Fee', 'constructor'])(
    'blocks the tool that has no %s, and asks the visitor nothing',
    async (name) => {
      expect(await verdictOn(name, { on_fail: 'ask' })).toMatchObject({
        kind: 'blocked',
        reason: expect.stringContaining(`The tool "pay" has no argument "${name}".`),
      });
    },
  );

  test('for every tool blocks only where it nearly fits', async () => {
    expect((await verdictOn('minutes', { tools: undefined })).kind).toBe('pass');
    expect((await verdictOn('Amount', { tools: undefined })).reason).toContain('Did the policy mean "amount"?');
  });

  test('blocks nothing if it is soft', async () => {
    expect((await verdictOn('Amount', { hard: false })).kind).toBe('pass');
  });
});

test("a tool's result is evidence for the answer", async () => {
  const calls = [{ tool: 'order', result: { orderId: 'A1842', refundStatus: 'approved', amount: 42.5 } }];
  const ask = (text) => gateAnswer(openGate(policies.support), text, { prompt: 'Where is my money?', calls });
  expect((await ask('Your refund of $42.50 for order A1842 is approved.')).report.status).toBe('passed');
  expect((await ask('Your refund of $99 is approved.')).kind).toBe('blocked');
});

test('a false value in a result denies its name', async () => {
  const calls = [{ tool: 'order', result: { parcel: { insured: false } } }];
  const ask = async (text) => (await gateAnswer(openGate(policies.support), text, { prompt: 'Is it?', calls })).kind;
  expect(await ask('Your parcel is not insured.')).toBe('answer');
  expect(await ask('Your parcel is insured.')).toBe('blocked');
});

test('a report says what was blocked or repaired, without the text that was held back', async () => {
  const gate = openGate({ policy: policyOf(forbid('zebra', { id: 'animals', description: 'No animals.' })) });
  const blocked = await gateAnswer(gate, 'A zebra.', turn);
  const repaired = await gateAnswer(gate, 'Here is the list. A zebra.', {
    ...turn,
    generate: async () => 'Here is the list.',
  });
  expect(blocked.report).toMatchObject({ status: 'blocked', findings: [{ constraint: 'animals', repaired: false }] });
  expect(repaired).toMatchObject({
    text: 'Here is the list.',
    report: { status: 'repaired', findings: [{ repaired: true }] },
  });
  expect(JSON.stringify([blocked, repaired])).not.toContain('zebra');
});
