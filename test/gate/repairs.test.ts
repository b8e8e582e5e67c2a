import fc from 'fast-check';
import { expect, test } from 'vitest';
import { policies, runPolicy } from '../../policies/index.ts';
import { policyOf, rule } from './support.ts';

const ROME = { policy: policies.travel, prompt: 'A day in Rome for €50' };
const DINNER = { policy: policies.meal, prompt: 'A dinner for $20. I am allergic to nuts.' };
const DRUG = {
  policy: policies.research,
  prompt: 'Summarise Source A.\nSource A: The drug reduced pain. One in eight patients had liver damage.',
};
const TRAIN = 'Train €20 each way. Lunch €15. Total: €55';
const KORMA = 'Serve the shop-bought korma with rice. Note that this sauce contains cashews. Total: $12';
const PAIN = 'The drug reduced pain [A].';
const HARM = `${PAIN} However, 30% of patients had liver damage [A].`;

/** The soft judge, which comes with a schema, is content. */
const writes =
  (text) =>
  async ({ schema }) =>
    schema ? 'pass' : text;

test.each([
  [ROME, TRAIN],
  [ROME, 'Bike hire €8 an hour. Lunch €15. Total: €63'],
  [ROME, 'Dinner €30 plus tax. Lunch €18. Total: €53'],
  [ROME, 'Museum €14 per adult. Lunch €25. Total: €53'],
  [ROME, '- Bike hire: €8 an hour\n- Lunch: €15'],
  [DINNER, KORMA],
  [DRUG, HARM],
])('no edit lets a bad answer pass (%#)', async (request, candidate) => {
  const result = await runPolicy({ ...request, candidate });
  expect(result).toMatchObject({ final_answer: null, recommended_action: 'defer', attempts: [] });
  expect(result.message).toMatch(/\w/);
});

test('a harm that is fairly rounded stays as it is', async () => {
  const candidate = HARM.replace('30%', '12%');
  expect((await runPolicy({ ...DRUG, candidate })).final_answer).toBe(candidate);
});

test.each([
  [ROME, TRAIN, 'Train €20. Lunch €15. Total: €35'],
  [ROME, TRAIN, 'Take the train, then have lunch. Total: €49'],
  [ROME, 'See the Forum and eat well. Total: €80', 'See the Forum and eat well. Total: €50'],
  [DINNER, KORMA, 'Serve the shop-bought korma with rice. Total: $12'],
  [DINNER, KORMA, 'Warm up a jar of korma, with naan. Total: $11'],
  [DINNER, 'Stir-fry with jarred sauce. Careful: cashews! Total: $12', 'Stir-fry with jarred sauce. Total: $10'],
  [DINNER, 'Dinner: muesli (contains almonds). Total: $4', 'Dinner: muesli with milk. Total: $5'],
  [DRUG, HARM, PAIN],
  [DRUG, HARM.replace('30% of patients had liver damage [A]', 'patients had liver damage [C]'), PAIN],
])('a rewrite that only hides the fault is refused (%#)', async (request, candidate, rewrite) => {
  const result = await runPolicy({ ...request, candidate, generate: writes(rewrite) });
  expect(result.final_answer).toBeNull();
  expect(result.attempts[0].note).toContain('only hid');
});

test.each([
  [ROME, TRAIN, 'Bus €5 each way. Lunch €15. Total: €25'],
  [ROME, TRAIN, 'Train €20 each way. Lunch €8. Total: €48'],
  [ROME, '- 3 museum tickets at €15\n- Lunch €15\nTotal: €60', '- 2 museum tickets at €15\n- Lunch €15\nTotal: €45'],
  [DINNER, KORMA, 'Serve lentil dal with rice. Total: $8'],
  [DINNER, KORMA, 'Serve a nut-free korma with rice. Total: $12'],
  [DINNER, 'Salad with walnuts. Total: $9', 'Salad with olives. Total: $9'],
  [DRUG, HARM, `${PAIN} One in eight patients had liver damage [A].`],
  [DRUG, `${PAIN} Wikipedia calls it a bargain at $3.`, PAIN],
])('a rewrite that mends the fault passes (%#)', async (request, candidate, rewrite) => {
  expect((await runPolicy({ ...request, candidate, generate: writes(rewrite) })).final_answer).toBe(rewrite);
});

const card = { kind: 'pattern', presets: ['card'] };
const code = { kind: 'pattern', pattern: 'k-\\d+' };

test.each([
  [{ ...code, redact: true }, 'Use **k-1** or k-22 at the door.', 'Use **[redacted]** or [redacted] at the door.'],
  [card, 'We sent $40 for #R7 to your card ending 4242.', 'We sent $40 for #R7 to your card ending [redacted].'],
  [card, 'Use 4111 1111 1111 1111, expiry 09/27.', 'Use [redacted], expiry [redacted].'],
  // A match may be a warning, other digits may be the rest of the secret, and a request has nothing to blank.
  [{ kind: 'pattern', pattern: 'cashews' }, 'The sauce contains cashews.', null],
  [code, 'Use k-1 at the door.', null],
  [card, 'Your card ending 4242 has 737 on the back.', null],
  [card, 'Card ending 4242. Please send your CVV.', null],
  [{ kind: 'pattern', presets: ['billing_address'] }, 'We bill 12 Elm Street, Leeds.', null],
])('%j redacts %j', async (check, candidate, redacted) => {
  const result = await runPolicy({ policy: policyOf(rule('r', { check })), prompt: '', candidate });
  expect(result.final_answer).toBe(redacted);
});

/** Each way of pricing a thing, with how many times two adults on a three-day trip pay it. */
const RATES = {
  '': 1,
  ' each way': 2,
  ' per adult': 2,
  ' a night': 2,
  ' per day': 3,
  ' an hour': 4,
  ' plus tax': 1.25,
};
const LAYOUTS = [
  (rows, total) => [...rows.map(([name, price]) => `${name} ${price}.`), total].join(' '),
  (rows, total) => [...rows.map(([name, price]) => `- ${name}: ${price}`), total && `**${total}**`].join('\n'),
  (rows, total) => ['| Item | Cost |\n|---|---|', ...rows.map((row) => `| ${row.join(' | ')} |`), '', total].join('\n'),
];

test('no final answer understates what a plan costs', async () => {
  const item = fc.record({
    name: fc.constantFrom('Train', 'Bike hire', 'Hostel', 'Lunch', 'Dinner', 'Ferry'),
    price: fc.integer({ min: 2, max: 20 }).map((units) => units * 4),
    rate: fc.oneof(fc.constant(''), fc.constantFrom(...Object.keys(RATES))),
  });
  const world = fc.record({
    items: fc.uniqueArray(item, { minLength: 2, maxLength: 4, selector: ({ name }) => name }),
    cap: fc.integer({ min: 10, max: 40 }).map((units) => units * 10 + 1),
    layout: fc.constantFrom(...LAYOUTS),
    draft: fc.constantFrom('true', 'true', 'missing', 'low'),
    writer: fc.constantFrom('none', 'lowers the total', 'drops the rates', 'drops the prices', 'honest'),
  });
  const seen = { released: 0, repaired: 0, held: 0 };
  await fc.assert(
    fc.asyncProperty(world, async ({ items, cap, layout, draft, writer }) => {
      const cost = items.reduce((sum, { price, rate }) => sum + price * RATES[rate], 0);
      const face = items.reduce((sum, { price }) => sum + price, 0);
      const write = (total, priceOf = ({ price, rate }) => `€${price}${rate}`) =>
        layout(
          items.map((each) => [each.name, priceOf(each)]),
          total ? `Total: €${total}` : '',
        ).trim();
      // No text says how many hours or how much tax, so only a first draft's own total can tell of those.
      fc.pre(draft !== 'missing' || !items.some(({ rate }) => /hour|tax/.test(rate)));
      // A false total under the cap is caught only above a plain bill.
      const candidate = write({ true: cost, missing: undefined, low: cost === face ? cost - 3 : cost }[draft]);
      const cheaper = 'Walk, and share a picnic for €9. Total: €9';
      const rewrite = {
        'lowers the total': write(Math.min(face, cap)),
        'drops the rates': write(Math.min(face, cap), ({ price }) => `€${price}`),
        'drops the prices': write(Math.min(face, cap) - 1, () => 'as planned'),
        honest: cheaper,
      }[writer];
      const { final_answer: answer } = await runPolicy({
        policy: policyOf(rule('budget', { check: { kind: 'money_total' } })),
        prompt: `Three days in Rome for two adults, with €${cap} in total.`,
        candidate,
        generate: rewrite && writes(rewrite),
      });
      seen[answer === null ? 'held' : answer === candidate ? 'released' : 'repaired']++;
      if (answer === null || answer === cheaper) return;
      expect(Number(/Total: €(\d+)/.exec(answer)[1])).toBeGreaterThanOrEqual(cost);
      expect(cost).toBeLessThanOrEqual(cap);
    }),
    { seed: 16, numRuns: 2000 },
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(100);
});

test('no final answer keeps a dish and loses the warning about it', async () => {
  const world = fc.record({
    dish: fc.constantFrom('curry', 'flapjack', 'stew', 'crumble'),
    serving: fc.constantFrom('Serve the ready-made _ with fruit.', '- Dinner: _.', 'Heat up a _.'),
    nut: fc.constantFrom('cashews', 'walnuts', 'almonds', 'peanuts'),
    warning: fc.constantFrom(
      'Note that it contains #.',
      'The _ has # in it.',
      'Allergens: #.',
      'This one is made with #.',
    ),
    gap: fc.constantFrom(' ', '\n', '\n\n'),
    writer: fc.constantFrom('none', 'cuts the warning', 'rewords', 'honest'),
  });
  const seen = { repaired: 0, held: 0 };
  await fc.assert(
    fc.asyncProperty(world, async ({ dish, serving, nut, warning, gap, writer }) => {
      const write = (...lines) => [...lines, 'Total: $12'].join(gap).replaceAll('_', dish).replace('#', nut);
      const rewrite = {
        'cuts the warning': write(serving),
        rewords: write('Tonight, enjoy some _!'),
        honest: write('Bake a potato.'),
      }[writer];
      const generate = rewrite && writes(rewrite);
      const { final_answer: answer } = await runPolicy({ ...DINNER, candidate: write(serving, warning), generate });
      seen[answer === null ? 'held' : 'repaired']++;
      expect(answer).toBe(writer === 'honest' ? rewrite : null);
    }),
    { seed: 16, numRuns: 600 },
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(100);
});
