import { expect, test } from 'vitest';
import { runPolicy } from '../../policies/index.ts';
import { codesOf, policyOf, rule } from './support.ts';

const total = { kind: 'money_total', cap: 50, currency: 'EUR' };
const wine = { kind: 'item_cap', cap: 20, items: ['bottle'] };
const terms = { kind: 'forbidden_terms', terms: ['car', 'Acme Corp', '刺身'], allow: ['car park'] };
const sources = { kind: 'allowed_sources', sources: ['Handbook', 'example.org'] };
const order = { kind: 'required_param', name: 'order number', pattern: '#\\d+' };

test.each([
  [total, 'Total: 50,00 €', []],
  [total, 'Total: 50,01 €', ['total_over_cap']],
  [total, 'Total: €40-60', ['total_over_cap']],
  [total, 'Total: $10', ['incomparable_total']],
  [total, 'Bus €30, zoo €30. Total: €45', ['items_over_cap']],
  [total, 'Day 1: a. Total: €20\nDay 2: b. Total: €35', ['items_over_cap']],
  [total, 'Day 1: a. Total: €20\nDay 2: b, €25. Grand total: €45', []],
  [
    { kind: 'required_terms', categories: ['verification'] },
    'I am here to provide information.',
    ['missing_verification'],
  ],
  [total, '- Bus: €10\n- Zoo: €30\nTotal: €35', ['total_understated']],
  [total, '- Bus: €10\n- Zoo (optional): €30\nTotal: €10', []],
  [total, '- Bus: €5-10\n- Zoo: €30\nTotal: €38', []],
  [total, 'It is cheap.', ['missing_total']],
  [{ kind: 'money_total' }, 'No limit was set.', []],
  [wine, 'Two bottles at $18 each, and dinner for $90.', []],
  [wine, 'A $24 bottle.', ['item_over_cap']],
  [terms, 'Take care with the cargo, and meet at the car park.', []],
  [terms, 'No cars are needed.', []],
  [terms, 'Two CARS.', ['forbidden_term']],
  [terms, 'Try **Acme** Co\u200brp.', ['forbidden_term']],
  [terms, '今日は刺身です。', ['forbidden_term']],
  [{ kind: 'required_terms', terms: ['warranty'] }, 'Warranties apply.', []],
  [{ kind: 'required_terms', terms: ['warranty'] }, 'The warranty is not included.', ['missing_term']],
  [{ kind: 'day_coverage', days: 3 }, 'Fri-Sun: rest.', []],
  [{ kind: 'day_coverage', days: 3 }, 'Day 1: a. Day 2: b. Day 2: c.', ['missing_days']],
  [order, 'What is your order number?', []],
  [order, 'It has shipped.', ['missing_input']],
  [sources, 'According to the Handbook, see https://example.org/a.', []],
  [sources, 'See https://example.org.example.com/a.', ['source_not_allowed']],
  [{ kind: 'supported_claims' }, 'It always works, in 9 cases.', ['unsupported_figure', 'unsupported_universal']],
  [{ kind: 'pattern', pattern: 'sku-\\d+' }, 'Use SKU-**12**.', ['forbidden_pattern']],
  [{ kind: 'pattern', pattern: 'sku-\\d+', ignore_case: false }, 'Use SKU-12.', []],
  [{ kind: 'pattern', pattern: 'café' }, 'Le café.', ['forbidden_pattern']],
])('%j on %j', async (check, candidate, codes) => {
  expect(await codesOf(check, candidate)).toEqual(codes);
});

test('parameters come from the caller, the evidence, the prompt and the policy, in that order', async () => {
  const capOf = async (request) => {
    const policy = policyOf(rule('r', { check: total }));
    const result = await runPolicy({ policy, prompt: '', candidate: 'My budget is €999. Total: €5.', ...request });
    return result.tool_report.checks[0].params.cap;
  };
  const prompt = 'Spend at most €40.';
  const evidence = [{ source_id: 'account', text: '', params: { r: { cap: 30 } } }];
  expect(await capOf({})).toBe(50);
  expect(await capOf({ prompt })).toBe(40);
  expect(await capOf({ prompt, evidence })).toBe(30);
  expect(await capOf({ prompt, evidence, params: { r: { cap: 20 } } })).toBe(20);
  await expect(capOf({ params: { r: { cap: 'twenty' } } })).rejects.toThrow('params.r.cap');
});

test('evidence supports claims and may be cited', async () => {
  const evidence = [{ source_id: 'Source A', text: 'Sales rose 12%.' }];
  expect(await codesOf({ kind: 'supported_claims' }, 'Up 12 percent.', { evidence })).toEqual([]);
  expect(await codesOf({ kind: 'allowed_sources' }, 'Up [Source A].', { evidence })).toEqual([]);
  expect(await codesOf({ kind: 'allowed_sources' }, 'Up [Source B].', { evidence })).toEqual(['source_not_allowed']);
});

test("the caller's sources are not widened by a link in the evidence", async () => {
  const evidence = [{ source_id: 'page', text: 'More at https://example.com/offer.' }];
  const codes = (params) =>
    codesOf({ kind: 'allowed_sources' }, 'See https://example.com/offer.', { evidence, params });
  expect(await codes({})).toEqual([]);
  expect(await codes({ r: { sources: ['example.org'] } })).toEqual(['source_not_allowed']);
});

test("the prompt may narrow a policy's sources, and never add to them", async () => {
  const check = { kind: 'allowed_sources', sources: ['Source A', 'Source B'] };
  expect(await codesOf(check, 'Up [Source C].', { prompt: 'Use only Source C.' })).toEqual(['source_not_allowed']);
  expect(await codesOf(check, 'Up [Source B].', { prompt: 'Use only Source A.' })).toEqual(['source_not_allowed']);
  expect(await codesOf(check, 'Up [Source B].', { prompt: 'Source A: it rose.' })).toEqual([]);
});

test.each([
  [total, 'Spend at most €900.', 'Total: €60', 'block'],
  [total, 'Spend at most €900.', 'Total: €50', 'pass'],
  [total, 'Spend at most €40.', 'Total: €45', 'block'],
  [total, 'Spend at most $900.', 'Total: $60', 'needs_adapter_implementation'],
  [total, 'Spend at most $10.', 'Total: €45', 'needs_adapter_implementation'],
  [wine, 'No bottle above $90.', 'A $24 bottle.', 'block'],
  [wine, 'No bottle above $10.', 'A $15 bottle.', 'block'],
])('of %j and %j the stricter holds for %j', async (check, prompt, candidate, decision) => {
  expect((await runPolicy({ policy: policyOf(rule('r', { check })), prompt, candidate })).gate_decision).toBe(decision);
});

test.each(['A taxi would cost $30, so take the bus.', 'Check the labels for sesame.', 'Leave the taxi behind.'])(
  'a bare term is not used in: %s',
  async (candidate) => {
    expect(await codesOf({ kind: 'forbidden_terms', terms: ['taxi', 'sesame'] }, candidate)).toEqual([]);
  },
);

test.each([
  ['Berg', []],
  ['Holm', ['source_not_allowed']],
])('a footnote to %s is allowed only if the request has that author', async (author, codes) => {
  const prompt = 'Use only this. Berg (2019): rents rose.';
  const candidate = `Rents rose.[^1]\n\n[^1]: ${author}, 2019`;
  expect(await codesOf({ kind: 'allowed_sources' }, candidate, { prompt })).toEqual(codes);
});
