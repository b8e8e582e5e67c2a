import { describe, expect, test, vi } from 'vitest';
import { generateNotes, wordEmbedder } from '../../bench/memory/generator.ts';
import { SaysoError } from '../../core/errors.ts';
import { EXAMPLES_SESSION } from '../../core/memory/index.ts';
import { postable } from '../../core/memory/request.ts';
import { openMemory } from '../../worker/memory/index.ts';
import { add, allPages, invalid, newMemory, tableProvider, texts } from './support.ts';

const timestamp = '2026-03-10T12:00:00Z';
const apart = (...notes) => notes.map((text) => ({ text, sessionId: text, timestamp }));
const found = async (memory, text, rest) => texts((await memory.search({ text, ...rest })).results);

describe('remember', () => {
  test('a note is a strictly valid, embedded node that keeps its text', async () => {
    const memory = newMemory({ embedder: wordEmbedder(8) });
    const text = ` "Quoted" ⟩ {brace} <b>\r\n${'long '.repeat(300)}`;
    const stored = await memory.remember({ text });
    const [node] = (await memory.find()).nodes;
    expect(stored).toEqual({ nodeId: node.nodeId, syncKey: node.syncKey, status: 'created' });
    expect(node).toMatchObject({ text, sessionId: 'default', embeddingModel: 'word-sum' });
    expect(await memory.parseSttp({ sttp: node.raw, profile: 'strict_typed_ir' })).toMatchObject({ diagnostics: [] });
  });

  test('notes with one timestamp keep their order, and repeating the call duplicates nothing', async () => {
    const memory = newMemory();
    const notes = Array.from({ length: 70 }, (_, index) => ({ text: `note ${index}`, timestamp }));
    const first = await Promise.all([memory.remember(notes.slice(0, 30)), memory.remember(notes.slice(30, 35))]);
    const again = await memory.remember(notes);
    expect(again.slice(0, 35)).toEqual(first.flat().map((stored) => ({ ...stored, status: 'duplicate' })));
    for (const direction of ['asc', 'desc']) {
      expect(texts(await allPages(memory.find, { sort: { direction } }, 9))).toEqual(texts(notes));
    }
  });

  test('a note among earlier ones goes after those of its own timestamp', async () => {
    const memory = newMemory();
    const at = (day, ...names) => names.map((text) => ({ text, timestamp: `2026-03-0${day}T12:00:00Z` }));
    await memory.remember([...at(1, 'a', 'b'), ...at(3, 'e', 'f')]);
    await memory.remember([...at(4, 'h'), ...at(3, 'g'), ...at(2, 'd'), ...at(1, 'c')]);
    expect(texts(await allPages(memory.find, { sort: { direction: 'asc' } }))).toEqual([...'abcdefgh']);
  });

  test('a list reports progress, and cancelling keeps exactly what was reported', async () => {
    const [memory, controller] = [newMemory(), new AbortController()];
    const onProgress = vi.fn(() => controller.abort('stop'));
    await expect(memory.remember(generateNotes(120), { signal: controller.signal, onProgress })).rejects.toBe('stop');
    expect(onProgress.mock.calls).toEqual([[{ stage: 'remember', loaded: 50, total: 120 }]]);
    expect(await allPages(memory.find)).toHaveLength(50);
  });

  test.each([
    [{ text: ' ' }, invalid(/notes\[1\].text must be a string that is not blank/)],
    ['Just text', invalid(/notes\[1\] must be an object/)],
    [{ text: 'a', timestamp: '10/03/2026' }, invalid(/RFC 3339/)],
    [{ text: 'é'.repeat(2 ** 19 + 1) }, { code: 'limit' }],
  ])('bad note %# fails its whole list', async (note, error) => {
    const memory = newMemory();
    await expect(memory.remember([{ text: 'fine' }, note])).rejects.toMatchObject(error);
    expect((await memory.find()).nodes).toEqual([]);
  });

  test('while the embedder cannot load, notes are stored and found by their words', async () => {
    const embedder = vi.fn(() => Promise.reject(new SaysoError('download', 'Offline.')));
    const memory = openMemory({ origin: 'https://offline.test', embedder });
    await memory.remember(apart('I parked on level 3', 'The bins go out on Tuesday'));
    expect(embedder).toHaveBeenCalledTimes(1);
    expect(await found(memory, 'where is my parking space?')).toEqual(['I parked on level 3']);
    embedder.mockResolvedValue(wordEmbedder(8));
    expect((await memory.transform()).updated).toBe(2);
  });
});

describe('search', () => {
  test.each([
    ['what did I buy?', 'I bought a bicycle'],
    ['ines', 'Inês is my sister'],
    ['我的猫叫什么', '我的猫叫小白'],
    ['鍵はどこ', '予備の鍵は植木鉢の下です'],
    ['แมว', 'ฉันมีแมวสองตัว'],
    ['МОСКВА', 'Москва далеко'],
    ['constructor', 'The constructor comes on Monday'],
  ])('"%s" finds "%s" without an embedder', async (query, note) => {
    const memory = newMemory();
    await memory.remember(apart('Lunch is at noon', '明天下午开会', note, 'The boiler is broken'));
    expect(await found(memory, query)).toEqual([note]);
  });

  test('a turn borrows from its neighbours in the session, and the reasons add up', async () => {
    const memory = newMemory();
    const turns = ['Ana: Where did you go on holiday?', 'Rui: Madeira, for a week.'];
    await memory.remember([...turns.map((text) => ({ text, timestamp })), ...apart('Rui: Something else.')]);
    const { results } = await memory.search({ text: 'holidays' });
    expect(results).toMatchObject(turns.map((text) => ({ text, timestamp, sessionId: 'default' })));
    expect(results.map(({ why }) => why.matched)).toEqual([['holidays'], []]);
    for (const { score, why } of results) expect(why.words + why.meaning + why.context + why.date).toBeCloseTo(score);
  });

  test('a date in the query favours notes of that time', async () => {
    const memory = newMemory();
    await memory.remember([
      { text: 'Ran five miles', timestamp },
      { text: 'Ran nine miles', timestamp: '2026-06-01T12:00:00Z' },
    ]);
    expect((await found(memory, 'how far did I run?'))[0]).toBe('Ran nine miles');
    expect((await found(memory, 'how far did I run in March 2026?'))[0]).toBe('Ran five miles');
  });

  test('scope and filter apply before the limit, and STTP nodes are found by their content', async () => {
    const memory = newMemory();
    await memory.remember(apart('train train train'));
    await add(memory, 'Booking', { sessionId: 'trip', content: { by: 'night train to Vienna' }, rho: 0.3 });
    for (const selection of [{ scope: { sessionIds: ['trip'] } }, { filter: { rho: { max: 0.5 } } }]) {
      expect(await found(memory, 'train', { ...selection, limit: 1 })).toEqual(['Booking']);
    }
    expect(await found(memory, 'train', { filter: { textContains: 'vienna' } })).toEqual(['Booking']);
    expect(await found(memory, ' ')).toEqual([]);
    await expect(memory.search({ text: 'a'.repeat(8001) })).rejects.toMatchObject({ code: 'limit' });
  });

  test('a vector is compared only with a query embedded by its own model', async () => {
    const [memory, second] = [newMemory(), new AbortController()];
    await memory.registerProvider(tableProvider({ query: [1, 0], a1: [1, 0], a2: [0, 1] }, { id: 'a' }));
    await memory.remember(apart('a1', 'a2', 'a3', 'b1', 'b2'));
    await memory.registerProvider(tableProvider({ query: [0, 1], b1: [0, 1], b2: [1, 0] }, { id: 'b' }), second);
    await memory.transform({ providerId: 'b' });
    expect((await found(memory, 'query', { limit: 2 })).sort()).toEqual(['a1', 'b1']);
    second.abort();
    expect(await found(memory, 'query')).toEqual(['a1', 'a2']);
  });
});

describe('forget', () => {
  test('each selector deletes what it names, and a dry run only counts', async () => {
    const memory = newMemory({ embedder: wordEmbedder(8) });
    const [a, b] = await memory.remember(apart('fig a', 'fig b', 'fig c', 'fig d', 'fig e'));
    expect(await found(memory, 'fig')).toHaveLength(5);
    const deleted = async (request) => (await memory.forget(request)).deleted;
    expect(await deleted({ all: true, dryRun: true })).toBe(5);
    expect(await deleted({ nodeIds: [] })).toBe(0);
    expect(await deleted({ nodeIds: [a.nodeId], scope: { sessionIds: ['fig b'] } })).toBe(0);
    expect(await deleted({ nodeIds: [a.nodeId, a.nodeId, 'unknown'] })).toBe(1);
    expect(await deleted({ syncKeys: [b.syncKey] })).toBe(1);
    expect(await deleted({ filter: { textContains: 'fig c' } })).toBe(1);
    expect((await found(memory, 'fig')).sort()).toEqual(['fig d', 'fig e']);
    expect(await (await memory.export()).text()).not.toMatch(/fig [abc]/);
    expect(await deleted({ all: true })).toBe(2);
    expect(await found(memory, 'fig')).toEqual([]);
  });

  test.each([undefined, {}, { scope: {} }, { filter: { textContains: ' ', psi: {} } }, { all: false }])(
    '%j selects nothing, which is an error',
    (request) => expect(newMemory().forget(request)).rejects.toMatchObject(invalid(/needs a selector/)),
  );

  test('a condition that JSON would drop on the way to the worker is refused', () => {
    expect(() => postable({ scope: { toUtc: new Date('soon') } })).toThrow(/toUtc is Invalid Date/);
    expect(() => postable({ filter: { rho: { max: Number.NaN } } })).toThrow(/max is NaN/);
    expect(postable({ queryEmbedding: Float32Array.of(1, 0.5), page: null })).toEqual({
      queryEmbedding: [1, 0.5],
      page: null,
    });
  });

  test('a learned wording is replaced by a correction, hidden from search, and undone by forgetting', async () => {
    const memory = newMemory();
    await memory.learn({ tool: 'add_note', text: 'Egg me in ten' });
    await memory.learn({ tool: 'set_timer', text: 'egg me  in ten' });
    expect(await memory.examples()).toEqual([{ tool: 'set_timer', text: 'egg me  in ten' }]);
    expect(await found(memory, 'egg')).toEqual([]);
    await memory.again().forget({ scope: { sessionIds: [EXAMPLES_SESSION] } });
    expect(await memory.examples()).toEqual([]);
  });
});

describe('a second tab', () => {
  test('ranks as a fresh one does after any mix of writes', async () => {
    const writer = newMemory({ embedder: wordEmbedder(8) });
    const reader = writer.again();
    const notes = generateNotes(560);
    const query = { text: 'who booked the night train?', limit: 30 };
    for (const step of [
      () => writer.remember(notes),
      () => writer.forget({ scope: { toUtc: notes[9].timestamp } }),
      () => writer.transform({ operation: 'reindex_embeddings', maxNodes: 9 }),
      // More removals than the ledger lists.
      () => writer.forget({ scope: { toUtc: notes[530].timestamp } }),
      () => writer.forget({ all: true }).then(() => writer.remember(notes.slice(0, 40))),
    ]) {
      await step();
      const [caughtUp, fresh] = [await reader.search(query), await writer.again().search(query)];
      expect(texts(caughtUp.results)).toEqual(texts(fresh.results));
      expect(caughtUp.results.length).toBeGreaterThan(20);
    }
  });

  test('is told of a change, but not of a write that changes nothing', async () => {
    const memory = newMemory();
    const watcher = memory.again();
    await memory.remember(apart('first'));
    const { revision: since } = await watcher.waitForChange();
    const waiting = watcher.waitForChange({ since });
    await memory.remember(apart('first'));
    await memory.remember(apart('second'));
    const { revision } = await waiting;
    expect(revision).not.toBe(since);
    expect(await memory.waitForChange()).toEqual({ revision });
    const signal = AbortSignal.timeout(20);
    await expect(watcher.waitForChange({ since: revision }, { signal })).rejects.toThrow(/timeout/);
    const closing = expect(watcher.waitForChange({ since: revision })).rejects.toMatchObject({ code: 'closed' });
    await watcher.close();
    await closing;
  });
});
