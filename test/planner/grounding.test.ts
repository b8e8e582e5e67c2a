import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkQuotes } from '../../bench/accuracy/support.ts';
import { readCases, readTools } from '../../cli/eval/cases.ts';
import { atPointer } from '../../core/json.ts';
import { validate } from '../../core/schema/index.ts';
import { createPlanner } from '../../worker/planner/index.ts';
import { erraticNetwork } from './erratic.ts';

const clock = { now: new Date('2025-03-12T10:00:00Z'), timeZone: 'UTC', locale: 'en-US' };
const network = erraticNetwork();
const writer = { compose: async () => undefined, complete: async () => undefined };
const planner = createPlanner({ reader: async () => network }, writer);
const own = await readTools('bench/accuracy/data/home/tools.json');
const others = [
  'test/fixtures/schema/mcp-tools.jsonl',
  'bench/accuracy/data/work/tools.json',
  'bench/accuracy/data/services/tools.json',
];
const tools = [...own, ...(await Promise.all(others.map((file) => readTools(file)))).flat()];
const cases = await readCases('bench/accuracy/data/home/cases.jsonl', own);
const oddities = [
  '"',
  '“',
  '\n',
  '😀',
  '東京',
  '[SEP]',
  '[1, 2]',
  '{"a": 1}',
  '\\',
  '__proto__',
  '-4',
  '3/4',
  'e\u0301',
];
const words = fc.constantFrom(...cases.flatMap(({ request }) => request.split(' ')));
const requests = fc
  .array(
    fc.oneof(
      { arbitrary: words, weight: 6 },
      fc.constantFrom(...oddities),
      fc.string({ unit: 'grapheme', maxLength: 3 }),
    ),
    { minLength: 1, maxLength: 14, size: 'max' },
  )
  .map((parts) => parts.join(' '));

test('whatever the model says, a call passes its schema and quotes only what the request holds', async () => {
  let quoted = 0;
  await fc.assert(
    fc.asyncProperty(requests, fc.constantFrom(...tools), fc.boolean(), async (message, tool, isNamed) => {
      const { steps } = await planner.plan({ tools: [tool], clock, message, tool: isNamed ? tool.name : undefined });
      for (const { call } of steps) {
        const findings = checkQuotes(call, message);
        quoted += findings.length;
        expect(findings.filter(({ verdict }) => verdict === 'unsupported')).toEqual([]);
        const problems = 'parameters' in call ? [] : validate(tool.parameters, call.arguments);
        // A number out of range is left for the agent to object to.
        expect(problems.filter(({ path }) => typeof atPointer(call.arguments, path) !== 'number')).toEqual([]);
      }
    }),
    { seed: 4, numRuns: 300 },
  );
  expect(quoted).toBeGreaterThan(200);
});

test('the check of quotes can fail', () => {
  const sources = { '/city': { from: 'request', message: 'in Oslo', start: 3, end: 7 } };
  expect(checkQuotes({ arguments: { city: 'Paris' }, sources })[0].verdict).toBe('unsupported');
  expect(checkQuotes({ arguments: { city: 7 }, sources })[0].verdict).toBe('unsupported');
});

test('a draft that is being typed reaches none of the page’s callbacks', async () => {
  const asked = [];
  const choices = { title: async (query) => (asked.push(query) ? [{ value: 'a', label: 'Milk' }] : []) };
  const request = {
    tools: [{ ...own.find(({ name }) => name === 'delete_note'), choices }],
    clock,
    message: 'the milk one',
    tool: 'delete_note',
  };
  await planner.anticipate(request);
  expect(asked).toEqual([]);
  await planner.plan(request);
  expect(asked).toContain('');
});
