// With the real embedder.
import { afterAll, expect, test } from 'vitest';
import { RELEVANT } from '../../core/memory/index.ts';
import { loadEmbedder } from '../support/models.ts';
import { fixture, newMemory } from './support.ts';

const embedder = await loadEmbedder();
afterAll(() => embedder.close());

test('everyday questions rank their fact first, and relevance tells them from those that nothing answers', async () => {
  const { facts, unanswerable } = JSON.parse(fixture('everyday.json'));
  const memory = newMemory({ embedder });
  await memory.remember(facts.map(([text]) => ({ text })));
  const ask = async (text) => (await memory.search({ text })).results;
  const isRelevant = ({ relevance }) => relevance >= RELEVANT;

  const firsts = [];
  for (const [fact, ...questions] of facts) {
    for (const question of questions) {
      firsts.push((await ask(question))[0]);
      expect(firsts.at(-1).text, question).toBe(fact);
    }
  }
  expect(firsts.filter(isRelevant).length / firsts.length).toBeGreaterThan(0.8);

  const misled = [];
  for (const question of unanswerable) if ((await ask(question)).some(isRelevant)) misled.push(question);
  expect(misled.length / unanswerable.length, misled.join(' ')).toBeLessThan(0.1);
});

test('a fact at the end of a long note is found by its meaning', async () => {
  const memory = newMemory({ embedder });
  const long = `${'The quarterly budget was reviewed and approved. '.repeat(40)}\nOur puppy needs his vaccination.`;
  await memory.remember([long, 'The dentist is on Monday'].map((text, index) => ({ text, sessionId: `${index}` })));
  const [{ text, why }] = (await memory.search({ text: 'dog vet' })).results;
  expect([text, why.matched]).toEqual([long, []]);
});
