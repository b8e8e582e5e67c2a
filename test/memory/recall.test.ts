import { beforeAll, expect, test } from 'vitest';
import { add, avec, invalid, newMemory, tableProvider, texts } from './support.ts';

const memory = newMemory();
const currentAvec = avec(0.8, 0.2, 0.9, 0.7);
const day = (n) => `2026-01-0${n}T00:00:00Z`;

beforeAll(async () => {
  await memory.registerProvider(tableProvider({ near: [0.6, 0.8], opposed: [-3, 0], wide: [1, 0, 0], zero: [0, 0] }));
  const vectors = { sessionId: 'vectors', modelAvec: currentAvec };
  await add(memory, 'near', { ...vectors, modelAvec: avec(0.6, 0.4, 0.9, 0.7) });
  for (const name of ['opposed', 'wide', 'zero', 'bare']) await add(memory, name, vectors);

  await add(memory, 'Night train booked', { sessionId: 'words', timestamp: day(1), content: { to: 'Vienna' } });
  await add(memory, 'Plans', { sessionId: 'words', timestamp: day(2), content: { a: 'the night train to Vienna' } });
  await add(memory, 'Train strike', { sessionId: 'words', timestamp: day(3) });
  await add(memory, 'Groceries', { sessionId: 'words', timestamp: day(4), modelAvec: currentAvec, rho: 0.1 });
});

async function scores(sessionId, request) {
  const { nodes, scores } = await memory.recall({ scope: { sessionIds: [sessionId] }, ...request });
  return Object.fromEntries(nodes.map(({ text }, index) => [text, scores[index]]));
}
const words = (request) => memory.recallWithExplain({ scope: { sessionIds: ['words'] }, currentAvec, ...request });

test('the score is 0.7 resonance and 0.3 meaning, and a vector that cannot be compared counts as 0.5', async () => {
  const ranked = await scores('vectors', { currentAvec, queryEmbedding: [2, 0] });
  expect(ranked).toEqual({ near: expect.closeTo(0.87, 5), wide: 0.85, zero: 0.85, bare: 0.85, opposed: 0.7 });
  expect(Object.values(ranked)).toEqual(Object.values(ranked).sort().reverse());
});

test('without a state every node resonates, and without a vector alpha plays no part', async () => {
  expect((await scores('vectors', {})).near).toBe(1);
  expect((await scores('vectors', { currentAvec, queryEmbedding: [] })).near).toBeCloseTo(0.9, 5);
});

test('the path names the evidence, and explain reports the weights in force', async () => {
  const explain = (recall) => memory.explain({ recall });
  expect(await explain({})).toMatchObject({ retrievalPath: 'resonance_only', scoring: { semanticWeight: 0 } });
  expect((await explain({ queryEmbedding: [1, 0] })).retrievalPath).toBe('hybrid');
  expect(await explain({ queryEmbedding: [1, 0], scoring: { alpha: -1, beta: 7 } })).toEqual({
    retrievalPath: 'semantic_only',
    fallbackTriggered: false,
    fallbackReason: null,
    stages: [
      { stage: 'primary_retrieval', count: 9 },
      { stage: 'after_common_filter', count: 9 },
    ],
    scoring: {
      resonanceWeight: 1,
      semanticWeight: 1,
      lexicalWeight: 0,
      alpha: 0,
      beta: 1,
      fallbackPolicy: 'on_empty',
      strictness: 'balanced',
    },
  });
});

test('words earn 3 in the summary, 2 in the session and 1 in the content, and a whole phrase 8 or 4', async () => {
  const scoring = { resonanceWeight: 0, lexicalWeight: 1, fallbackPolicy: 'never' };
  const points = async (queryText, best) =>
    Object.entries(await scores('words', { queryText, scoring })).map(([text, l]) => `${text} ${Math.round(l * best)}`);
  expect(await points('NIGHT train', 14)).toEqual([
    'Night train booked 14',
    'Plans 6',
    'Train strike 3',
    'Groceries 0',
  ]);
  expect((await points('words of a strike', 5)).slice(0, 2)).toEqual(['Train strike 5', 'Groceries 2']);
  expect(await scores('words', { queryText: 'stability', scoring })).toMatchObject({ Plans: 0 });
  expect(await scores('words', { queryText: ' the ', scoring })).toMatchObject({ Plans: 1, Groceries: 0 });
});

test.each([
  ['precision', ['Night train booked']],
  ['balanced', ['Night train booked', 'Plans']],
  ['recall', ['Night train booked', 'Train strike', 'Plans']],
])('with no vectors, the matches by %s replace the ranking', async (strictness, expected) => {
  const { recall } = await words({ queryText: 'who booked the night train?', scoring: { strictness } });
  expect([recall.retrievalPath, texts(recall.nodes)]).toEqual(['lexical_fallback', expected]);
});

test('each fallback policy', async () => {
  const ask = (fallbackPolicy, queryText = 'strike') => words({ queryText, scoring: { fallbackPolicy } });
  expect((await ask('never')).recall.nodes[0].text).toBe('Groceries');
  expect(texts((await ask('always')).recall.nodes)).toEqual(['Train strike', 'Groceries', 'Plans', expect.any(String)]);
  expect(await ask('on_empty', 'zebra')).toMatchObject({
    recall: { retrieved: 4, retrievalPath: 'resonance_only' },
    explain: { fallbackTriggered: true, fallbackReason: expect.stringMatching(/^fallback_policy=on_empty/) },
  });
  expect((await ask('always', '  ')).explain.fallbackTriggered).toBe(false);
  const withVector = (queryEmbedding) => memory.recall({ queryText: 'strike', queryEmbedding });
  expect((await withVector([1, 0])).retrievalPath).toBe('hybrid');
  expect((await withVector([1, 0, 0, 0])).retrievalPath).toBe('lexical_fallback');
});

test('filters apply before the cap, and the stages count them', async () => {
  const { recall, explain } = await words({ queryText: 'train', filter: { rho: { min: 0.5 } }, page: { limit: 1 } });
  expect(recall).toMatchObject({ retrieved: 1, hasMore: true, psiRange: { min: 2, max: 2, average: 2 } });
  expect(explain.stages.map(({ stage, count }) => `${stage} ${count}`)).toEqual([
    'primary_retrieval 4',
    'after_common_filter 3',
    'fallback_retrieval 4',
    'fallback_after_common_filter 3',
    'lexical_filter 3',
  ]);
  expect((await memory.recall({ scope: { tiers: [] } })).psiRange).toEqual({ min: 0, max: 0, average: 0 });
});

test.each([
  [{ currentAvec: avec(2, 0, 0, 0) }, /stability must be a number from 0 to 1/],
  [{ queryEmbedding: [1, Number.POSITIVE_INFINITY] }, /finite numbers/],
  [{ scoring: { strictness: 'loose' } }, /one of precision, balanced, recall/],
])('recall refuses %j', (request, message) => expect(memory.recall(request)).rejects.toMatchObject(invalid(message)));
