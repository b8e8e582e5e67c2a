import { expect, test } from 'vitest';
import { createWriter } from '../../worker/writer/index.ts';
import { wishfulEngine } from './support.ts';

const tool = {
  name: 'send_mail',
  description: 'Send an email.',
  parameters: {
    $defs: { text: { type: 'string', description: 'What to say.' } },
    allOf: [{ properties: { to: { type: 'string' }, body: { $ref: '#/$defs/text' } } }],
  },
};

/** The fake model wishes to write `wish` after the last colon of what it is given. */
function writerWishing(wish: string) {
  const purposes: string[] = [];
  const engine = wishfulEngine(() => {
    const [lead] = engine.batches;
    return lead.slice(lead.lastIndexOf('{"name": "send_mail"')) + wish;
  });
  const withWriter = (purpose, work) => {
    purposes.push(purpose);
    return work(engine);
  };
  return { writer: createWriter({ withWriter }), engine, purposes };
}

test('compose continues a call that holds the known values, under the instructions', async () => {
  const { writer, engine, purposes } = writerWishing(' "Thank you, Li."}}');
  const request = { tool, parameter: 'body', request: 'Thank Li', instructions: 'Be brief.' };
  expect(await writer.compose({ ...request, arguments: { to: 'Li', body: 'old' } })).toBe('Thank you, Li.');
  expect(engine.batches[0]).toMatch(/Be brief.*What to say.*Thank Li.*"arguments": \{"to": "Li", "body":$/s);
  expect([purposes, engine.live.size]).toEqual([['compose'], 0]);
});

test('compose never writes an empty text, and names a parameter that the tool lacks', async () => {
  const { writer } = writerWishing(' ""}}');
  const request = { tool, arguments: {}, request: 'Thank Li' };
  expect(await writer.compose({ ...request, parameter: 'body' })).not.toBe('');
  await expect(writer.compose({ ...request, parameter: 'text' })).rejects.toThrow('no parameter "text"');
});

test.each([
  ['location', 'The city and state, e.g. Austin, TX', 'Boston', 'Boston, MA', 'Boston, MA'],
  ['location', 'The city and state, e.g. Austin, TX', 'Boston', 'Boston', undefined],
  ['stock_symbol', '', 'Apple', 'AAPL', 'AAPL'],
])('complete gives the %s that "%s" asks for', async (name, description, value, wish, expected) => {
  const { writer, purposes } = writerWishing(` "${wish}"}}`);
  expect(await writer.complete({ tool, name, description, value, request: value })).toBe(expected);
  expect(purposes).toEqual(['model']);
});

test.each([
  ['city', 'The city.', 'Boston'],
  ['location', 'The city and state.', 'Boston, MA'],
  ['ticker', '', 'BRK.B'],
])('complete leaves the model alone for the %s "%s"', async (name, description, value) => {
  const { writer, purposes } = writerWishing('');
  expect([await writer.complete({ tool, name, description, value, request: value }), purposes]).toEqual([
    undefined,
    [],
  ]);
});
