import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { atPointer } from '../../../core/json.ts';
import { applyEdits, fieldsOf, quotesOf } from './fields.ts';

const call = (args, rest = {}) => ({ tool: 't', arguments: args, sources: {}, labels: {}, ungrounded: [], ...rest });
const anyArguments = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }));

function countLeaves(value) {
  const children = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return children.length > 0 ? children.reduce((sum, child) => sum + countLeaves(child), 0) : 1;
}

test('every value in the arguments gets a row, and an edit changes that value alone', () => {
  const property = fc.property(anyArguments, fc.nat(), (args, pick) => {
    const fields = fieldsOf(call(args));
    expect(fields.length).toBe(Object.keys(args).length > 0 ? countLeaves(args) : 0);
    const chosen = fields[pick % fields.length];
    const edited = applyEdits(args, new Map(chosen ? [[chosen.pointer, 'new']] : []));
    for (const field of fields)
      expect(atPointer(edited, field.pointer)).toEqual(field === chosen ? 'new' : field.value);
  });
  fc.assert(property, { seed: 1 });
});

test('nested values take their names from the schema, and their source from the nearest parent', () => {
  const schema = z.object({
    guests: z.array(z.object({ fullName: z.string(), age: z.int().min(0).nullable() })),
    vegan: z.boolean().optional().meta({ title: 'Vegan menu' }),
  });
  const guests = [{ fullName: 'Ines', age: 30 }, { fullName: 'Ola' }];
  const sources = { '/guests': { from: 'memory' }, '/guests/1/fullName': { from: 'person' } };
  const fields = fieldsOf(call({ guests }, { sources, ungrounded: ['/guests/0'] }), z.toJSONSchema(schema));
  expect(fields.map(({ name, source, ungrounded }) => [name, source?.from, ungrounded])).toEqual([
    ['Guests · 1 · Full name', 'memory', true],
    ['Guests · 1 · Age', 'memory', true],
    ['Guests · 2 · Full name', 'person', false],
    ['Vegan menu', undefined, false],
  ]);
  expect(fields[1].schema).toMatchObject({ type: 'integer', minimum: 0 });
});

test('clearing list items closes the gaps', () => {
  const edits = new Map([
    ['/items/0', undefined],
    ['/items/2', 'figs'],
  ]);
  expect(applyEdits({ items: ['eggs', 'basil', 'fogs'] }, edits)).toEqual({ items: ['basil', 'figs'] });
});

test('quotes keep messages in order, merge overlaps and shorten long gaps', () => {
  const span = (message, start, end) => ({ from: 'request', message, start, end });
  const long = `${'😀'.repeat(300)}Oslo`;
  const quotes = quotesOf([span('to New York', 7, 11), span('to New York', 3, 8), undefined, span(long, 600, 604)]);
  const marked = quotes.map((runs) => runs.map(({ text, marked }) => (marked ? `[${text}]` : text)).join(''));
  expect(marked).toEqual(['to [New Y][ork]', `${'😀'.repeat(80)} … ${'😀'.repeat(80)}[Oslo]`]);
});
