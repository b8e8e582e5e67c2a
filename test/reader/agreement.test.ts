import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Reader } from '../../worker/reader/index.ts';
import { MESSAGE_KINDS } from '../../worker/reader/types.ts';
import { shippedNetwork } from '../support/reader.ts';

// Written by train/train.py with the weights: what PyTorch decides, in floats, about apps that training never saw.
const lessons = readFileSync('test/fixtures/reader/decisions.jsonl', 'utf8').trim().split('\n').map(JSON.parse);

test('the shipped weights decide as PyTorch does, 99 times in 100', { timeout: 120_000 }, async () => {
  const network = await shippedNetwork();
  const reader = new Reader(network);
  const agreed = [];
  for (const { forms, offered, messages, decisions } of lessons) {
    for (const [i, { text, mentions }] of messages.entries()) {
      const { kind, tool, own, spans = [] } = decisions[i];
      const hearing = await reader.hear(text, mentions, forms, {});
      agreed.push(hearing.kind === MESSAGE_KINDS[kind]);
      if (tool === undefined) continue;
      const met = await reader.meet(hearing, await reader.nearest(hearing, forms.slice(0, offered), {}), {});
      const [best] = met.toSorted((a, b) => b.odds - a.odds);
      agreed.push((best.odds > 0 ? forms.indexOf(best.form) : -1) === tool);
      for (const [at, span] of spans.entries()) {
        const { meeting, form } = met.find((one) => one.form === forms[own]);
        const [pointed] = meeting.pointings(form.fields[at], 0);
        agreed.push(pointed?.first === span?.[0] && pointed?.last === span?.[1]);
      }
    }
  }
  await network.close();
  const count = agreed.filter(Boolean).length;
  console.log(`${count} of ${agreed.length} decisions agree`);
  expect(agreed.length).toBeGreaterThan(1000);
  expect(count / agreed.length).toBeGreaterThanOrEqual(0.99);
});
