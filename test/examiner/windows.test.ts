import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPassage } from '../../core/text/passage.ts';
import { Pieces } from '../../worker/examiner/pieces.ts';
import { windowsOf } from '../../worker/examiner/windows.ts';

const VOCABULARY = ['[PAD]', '[CLS]', '[SEP]', '[UNK]', '▁//', '▁', '.', '▁otters', ...'abcdefghijklmnopqrstuvwxyz'];
const pieces = new Pieces(VOCABULARY);
const windows = (known, answer) => [...windowsOf(pieces, readPassage(known), readPassage(answer))];

test('every character of an answer is read once, in windows that the network can take', () => {
  const text = fc.string({
    unit: fc.constantFrom('ab', 'c ', '. ', '\n', 'é', '😀', '[SEP]'),
    maxLength: 900,
    size: 'max',
  });
  const property = fc.property(text, text, (known, answer) => {
    const all = windows(known, answer);
    const { text: read } = readPassage(answer);
    const parts = all.flatMap(({ sentences }) => sentences.flat().map(({ start, end }) => read.slice(start, end)));
    expect(parts.join('')).toBe(read.replace(/\s/g, ''));
    for (const { ids } of all) {
      expect(ids.length).toBeLessThanOrEqual(512);
      expect(ids.filter((id) => id === pieces.closing)).toHaveLength(2);
    }
  });
  fc.assert(property, { seed: 16, numRuns: 60 });
});

test('of a long source, the sentence that bears on the answer is kept', () => {
  const filler = 'the river is wide and slow. '.repeat(200);
  const [{ ids }] = windows(`${filler}some otters came back. ${filler}`, 'no otters are left.');
  expect(ids.slice(0, ids.indexOf(pieces.closing))).toContain(VOCABULARY.indexOf('▁otters'));
});
