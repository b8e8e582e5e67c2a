import { expect, test, vi } from 'vitest';
import { checkCall, gateAnswer, openGate } from '../../core/gate/agent.ts';
import { policies } from '../../core/gate/index.ts';
import { forbid, policyOf, rule } from './support.ts';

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

test("a tool's result is evidence for the answer", async () => {
  const calls = [{ tool: 'order', result: { orderId: 'A1842', refundStatus: 'approved', amount: 42.5 } }];
  const ask = (text) => gateAnswer(openGate(policies.support), text, { prompt: 'Where is my money?', calls });
  expect((await ask('Your refund of $42.50 for order A1842 is approved.')).report.status).toBe('passed');
  expect((await ask('Your refund of $99 is approved.')).kind).toBe('blocked');
});

test('a report says what was blocked or repaired, without the text that was held back', async () => {
  const gate = openGate({ policy: policyOf(forbid('zebra', { id: 'animals', description: 'No animals.' })) });
  const blocked = await gateAnswer(gate, 'A zebra.', turn);
  const repaired = await gateAnswer(gate, 'Here is the list. A zebra.', turn);
  expect(blocked.report).toMatchObject({ status: 'blocked', findings: [{ constraint: 'animals', repaired: false }] });
  expect(repaired).toMatchObject({
    text: 'Here is the list.',
    report: { status: 'repaired', findings: [{ repaired: true }] },
  });
  expect(JSON.stringify([blocked, repaired])).not.toContain('zebra');
});
