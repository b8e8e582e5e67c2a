// What a message does to the step before it, given how the reader took it.

import { expect, test } from 'vitest';
import { followingOn } from '../../worker/planner/conversation/follow.ts';
import { formOf } from '../../worker/planner/slots.ts';
import { withoutIncluded } from '../../worker/planner/steps.ts';
import { Utterance } from '../../worker/planner/utterance.ts';
import { object, step } from '../agent/support.ts';

const text = { type: 'string' };
const tools = [
  ['sort', 'read_only', object({ by: text, order: { enum: ['up', 'down'] } }, ['by'])],
  ['count', 'read_only', object({ owner: text }, [])],
  ['show', 'read_only', object({ owner: text }, [])],
  ['move', 'state_changing', object({ from: text, to: text })],
  ['buy', 'state_changing', object({ items: { type: 'array', items: text } })],
].map(([name, effect, parameters]) => ({ name, description: '', effect, parameters }));
const session = { tools, forms: tools.map(formOf) };

function follow(message, kind, steps, last, isProposed?) {
  const readings = tools.map((tool) => ({ scene: { tool, form: {} }, chance: 0.2 }));
  const heard = { utterance: new Utterance(message), windows: [{ kind, cuts: [] }], readings };
  return followingOn(session, heard, steps, last, isProposed).map(({ call, replaces }) => [
    call.tool,
    call.arguments,
    replaces,
  ]);
}
const moved = { ...step('move a to b', 'move', { from: 'a', to: 'b' }), receipt: 'r1' };

test('a correction replaces the run before it, and a follow-up does not', () => {
  const again = [step('move a to b', 'move', { from: 'a', to: 'c' })];
  expect(follow('no, c', 'correction', again, moved)).toEqual([['move', { from: 'a', to: 'c' }, 'r1']]);
  expect(follow('and c', 'follow_up', again, moved)).toEqual([['move', { from: 'a', to: 'c' }, undefined]]);
  const afresh = [step('no, move it to c', 'move', { to: 'c' }, { parameters: ['from'] })];
  expect(follow('no, move it to c', 'correction', afresh, moved)).toEqual([['move', { from: 'a', to: 'c' }, 'r1']]);
});

test('"other way round" swaps a pair, or flips a side from wherever it is', () => {
  expect(follow('other way round', 'correction', [], moved)).toEqual([['move', { from: 'b', to: 'a' }, 'r1']]);
  const sorted = (order) => step('sort', 'sort', { by: 'age', order });
  expect(follow('reverse it', 'correction', [sorted('down')], sorted('down'))[0][1]).toEqual({
    by: 'age',
    order: 'up',
  });
  expect(follow('that is wrong', 'correction', [], moved)).toEqual([]);
});

test('"those" gives another read the arguments of the last, and never gives them to an action', () => {
  const counted = step('count for Li', 'count', { owner: 'Li' });
  expect(follow('show those', 'request', [step('show those', 'show', {})], counted)).toEqual([
    ['show', { owner: 'Li' }, undefined],
  ]);
  expect(follow('show all', 'request', [step('show all', 'show', {})], counted)[0][1]).toEqual({});
  expect(follow('buy those', 'request', [step('buy those', 'buy', {})], counted)[0][1]).toEqual({});
});

test('a follow-up to a proposal adds to it', () => {
  const buying = (item) => step('buy figs', 'buy', { items: [item] });
  expect(follow('nuts too', 'follow_up', [buying('nuts')], buying('figs'), true)[0][1]).toEqual({
    items: ['figs', 'nuts'],
  });
  expect(follow('nuts too', 'follow_up', [buying('nuts')], buying('figs'), false)[0][1]).toEqual({ items: ['nuts'] });
});

test('a clause that only adds to the one before it makes no second call', () => {
  const message = 'sort by age, down, then by name';
  const steps = [{ by: 'age' }, { by: 'age', order: 'down' }, { by: 'name' }].map((args) =>
    step(message, 'sort', args),
  );
  expect(withoutIncluded(steps).map(({ call }) => call.arguments)).toEqual([
    { by: 'age', order: 'down' },
    { by: 'name' },
  ]);
});
