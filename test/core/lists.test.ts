import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ListReceiver, ListSender } from '../../core/lists.ts';

function connected() {
  const [sender, receiver, updates] = [new ListSender(), new ListReceiver(), []];
  const send = (list) =>
    receiver.receive(async (known) => updates[updates.push(structuredClone(sender.update(list, known))) - 1]);
  return { send, updates };
}

test('whatever was sent before, a list arrives as JSON would carry it', async () => {
  const fields = fc.dictionary(
    fc.constantFrom('a', 'b'),
    fc.constantFrom(1, 2, 'x', null, undefined, [1], [], {}, new Date(0)),
  );
  const thing = fc.record(
    { value: fc.constantFrom(1, 2, 3, 4, [1]), label: fc.constantFrom('p', 'q'), fields },
    { requiredKeys: ['value'] },
  );
  const lists = fc.array(fc.array(fc.oneof({ weight: 9, arbitrary: thing }, fc.constant(null)), { maxLength: 6 }), {
    minLength: 12,
    maxLength: 20,
  });
  async function check(all) {
    const { send } = connected();
    for (const list of all) expect(await send(list)).toEqual(JSON.parse(JSON.stringify(list)));
    expect(await Promise.all(all.map(send))).toEqual(JSON.parse(JSON.stringify(all)));
  }
  await fc.assert(fc.asyncProperty(lists, check), { seed: 1, numRuns: 150 });
});

test('only what has changed is sent, even if the page changes its objects in place', async () => {
  const { send, updates } = connected();
  const list = Array.from({ length: 500 }, (_, value) => ({ value, label: `Thing ${value}`, fields: { n: 0 } }));
  const first = await send(list);
  await send([{ value: 'a', label: 'Another list' }]);
  expect(await send(list)).toBe(first);
  list[200].fields.n = 1;
  list.splice(10, 1);
  const second = await send(list);
  expect(second).toEqual(list);
  expect(second[0]).toBe(first[0]);
  expect(JSON.stringify(updates.at(-1)).length).toBeLessThan(250);
});
