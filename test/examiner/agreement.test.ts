import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readPassage } from '../../core/text/passage.ts';
import { score } from '../../worker/examiner/index.ts';
import { shippedNetwork } from '../support/reader.ts';

// Written by train/train_examiner.py with the weights: PyTorch's odds, in floats, on scenes that training never saw.
const examples = readFileSync('test/fixtures/examiner/odds.jsonl', 'utf8').trim().split('\n').map(JSON.parse);

test('the shipped weights give the odds that PyTorch does', { timeout: 60_000 }, async () => {
  const network = await shippedNetwork('examiner');
  const gaps = [];
  for (const { known, answer, odds } of examples) {
    const pieces = (await score(network, readPassage(known), readPassage(answer))).flat();
    const ours = pieces.flatMap((piece) => piece.odds);
    gaps.push(...odds.map((each, at) => Math.abs(each - ours[at])));
  }
  await network.close();
  expect(gaps.length).toBeGreaterThan(5000);
  expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeLessThan(0.2);
  expect(gaps.filter((gap) => gap > 1).length / gaps.length).toBeLessThan(0.01);
});
