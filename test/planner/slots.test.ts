import { expect, test } from 'vitest';
import { formOf } from '../../worker/planner/slots.ts';

const SIZES = [{ const: 's', title: 'Small' }, { enum: ['l'], title: 'Large' }, { const: 'x' }];

test.each([
  [{ title: 'Cup size', oneOf: SIZES }, 'Cup size'],
  [{ title: 'Cup size', type: 'array', items: { title: 'One size', anyOf: SIZES } }, 'Cup size'],
  [{ title: 'Cup size', $ref: '#/$defs/size' }, 'Cup size'],
  [{ oneOf: SIZES }, ''],
])('options keep their own titles, and the parameter its own, in %j', (size, description) => {
  const parameters = { type: 'object', properties: { size }, $defs: { size: { title: 'Size', oneOf: SIZES } } };
  const [slot] = formOf({ name: 'order', description: '', parameters }).fields;
  expect(slot.description).toBe(description);
  expect(slot.options.map(({ aliases }) => aliases)).toEqual([['Small'], ['Large'], undefined]);
});
