import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { generateNotes } from '../../bench/memory/generator.ts';
import { add, allPages, avec, fixture, generatedMemory, invalid, newMemory, tableProvider, texts } from './support.ts';

const memory = await generatedMemory(120);
const everything = (await memory.find({ page: { limit: 200 } })).nodes;

function selections() {
  const optional = (model) => fc.record(model, { requiredKeys: [] });
  const often = (arbitrary) => fc.option(arbitrary, { freq: 2, nil: undefined });
  const time = often(fc.constantFrom(...everything.map(({ timestamp }) => timestamp)));
  const sessions = [...new Set(everything.map(({ sessionId }) => sessionId.toUpperCase()))];
  const tenth = fc.nat(10).map((n) => n / 10);
  return optional({
    scope: optional({
      sessionIds: often(fc.subarray(sessions)),
      tiers: often(fc.subarray(['raw', 'daily', 'weekly'])),
      fromUtc: time,
      toUtc: time,
    }),
    filter: optional({
      rho: often(optional({ min: tenth, max: tenth })),
      textContains: often(fc.constantFrom('THE', ' ines ', 'Krakó', '')),
    }),
  });
}

/** The contract, written the slow and obvious way. */
function matching({ scope = {}, filter = {} }) {
  const { sessionIds, tiers, fromUtc = '0', toUtc = '9' } = scope;
  const { rho: { min = 0, max = 1 } = {}, textContains = '' } = filter;
  return everything.filter(
    (node) =>
      (sessionIds?.includes(node.sessionId.toUpperCase()) ?? true) &&
      (tiers?.includes(node.tier) ?? true) &&
      node.timestamp >= fromUtc &&
      node.timestamp <= toUtc &&
      node.rho >= min &&
      node.rho <= max &&
      node.raw.toLowerCase().includes(textContains.trim().toLowerCase()),
  );
}

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const ids = (nodes) => nodes.map(({ nodeId }) => nodeId);
const limits = fc.integer({ min: 3, max: 40 });

test('paging find returns every match exactly once, in order', async () => {
  const sorts = fc.record({
    field: fc.constantFrom('timestamp', 'updated_at', 'psi', 'rho', 'kappa'),
    direction: fc.constantFrom('asc', 'desc'),
  });
  let paged = 0;
  const property = fc.asyncProperty(selections(), sorts, limits, async (selection, sort, limit) => {
    const key = sort.field === 'updated_at' ? 'updatedAt' : sort.field;
    const expected = matching(selection).sort(
      (a, b) =>
        compare(a[key], b[key]) * (sort.direction === 'asc' ? 1 : -1) ||
        compare(b.timestamp, a.timestamp) ||
        compare(a.syncKey, b.syncKey),
    );
    if (expected.length > limit) paged++;
    expect(ids(await allPages(memory.find, { ...selection, sort }, limit))).toEqual(ids(expected));
  });
  await fc.assert(property, { seed: 6, numRuns: 100 });
  expect(paged).toBeGreaterThan(20);
});

test('paging recall returns every match exactly once, in the order of one long page', async () => {
  const property = fc.asyncProperty(selections(), limits, async (selection, limit) => {
    const scoring = { fallbackPolicy: 'always' };
    const request = { ...selection, currentAvec: avec(0.5, 0.2, 0.9, 0.1), queryText: 'Ines booked', scoring };
    const paged = ids(await allPages(memory.recall, request, limit));
    expect(paged).toEqual(ids(await allPages(memory.recall, request)));
    expect(paged.sort()).toEqual(ids(matching(selection)).sort());
  });
  await fc.assert(property, { seed: 6, numRuns: 30 });
});

test('writes between pages neither repeat nor skip a node', async () => {
  const memory = newMemory();
  const [, second] = await memory.remember([...'abcd'].map((text) => ({ text, timestamp: '2026-01-01T00:00:00Z' })));
  const { nextCursor: cursor, nodes } = await memory.find({ page: { limit: 2 } });
  await memory.forget({ nodeIds: [second.nodeId] });
  await memory.remember({ text: 'newer' });
  expect(texts([...nodes, ...(await memory.find({ page: { cursor } })).nodes])).toEqual([...'abcd']);
});

test('a page reads about a page of the store', async () => {
  const memory = newMemory();
  const notes = generateNotes(600);
  await memory.remember(notes);
  const { nextCursor: cursor } = await memory.find({ page: { limit: 200 } });
  const reads = [vi.spyOn(IDBIndex.prototype, 'getAll'), vi.spyOn(IDBObjectStore.prototype, 'getAll')];
  for (const request of [
    {},
    { page: { cursor } },
    { sort: { field: 'rho' } },
    { sort: { field: 'updated_at', direction: 'asc' } },
    { scope: { sessionIds: [notes[0].sessionId] } },
    { scope: { toUtc: notes[50].timestamp } },
  ]) {
    vi.clearAllMocks();
    expect((await memory.find({ ...request, page: { ...request.page, limit: 5 } })).retrieved).toBe(5);
    const read = reads.flatMap(({ mock }) => mock.results.flatMap(({ value }) => value.result)).length;
    expect(read).toBeGreaterThan(5);
    expect(read).toBeLessThan(25);
  }
  vi.restoreAllMocks();
});

test('limits clamp, and a cursor works only for its own request', async () => {
  const sizes = [undefined, 0, -4].map(async (limit) => (await memory.find({ page: { limit } })).retrieved);
  expect(await Promise.all(sizes)).toEqual([50, 1, 1]);
  const page = { cursor: (await memory.find()).nextCursor };
  await expect(memory.find({ page, sort: { direction: 'asc' } })).rejects.toMatchObject(invalid(/another request/));
  await expect(memory.recall({ page })).rejects.toMatchObject(invalid(/another request/));
  for (const cursor of ['', '???', btoa('[1]'), page.cursor.slice(0, 40)]) {
    await expect(memory.find({ page: { cursor } })).rejects.toMatchObject(invalid(/page.cursor must be/));
  }
});

test.each([
  [{ sort: { field: 'size' } }, /sort.field must be one of timestamp/],
  [{ scope: { tiers: ['hourly'] } }, /scope.tiers/],
  [{ scope: { fromUtc: 'yesterday' } }, /fromUtc must be an RFC 3339 time/],
  [{ scope: { sessionId: 'a' } }, /no field "sessionId"/],
  [{ filter: { psi: { min: Number.NaN } } }, /psi.min must be a finite number/],
  ['all', /must be an object/],
])('find refuses %j', (request, message) => expect(memory.find(request)).rejects.toMatchObject(invalid(message)));

test('tenants, models and text ignore case', async () => {
  const memory = newMemory();
  await memory.registerProvider(tableProvider({ École: [1, 0] }, { model: 'Tiny' }));
  await add(memory, 'École', { sessionId: 'tenant:Acme::session:one' });
  await add(memory, 'plain', { sessionId: 'tenant:acme' });
  const found = async (request) => texts((await memory.find(request)).nodes);
  expect(await found({ scope: { tenantId: 'ACME' } })).toEqual(['École']);
  expect(await found({ scope: { tenantId: 'default' } })).toEqual(['plain']);
  expect(await found({ filter: { embeddingModel: 'tiny' } })).toEqual(['École']);
  expect(await found({ filter: { hasEmbedding: false } })).toEqual(['plain']);
  expect(await found({ filter: { textContains: 'éCOLE' } })).toEqual(['École']);
  expect(await found({ filter: { textContains: 'session:ONE' } })).toEqual(['École']);
  const [node] = (await memory.find({ filter: { hasEmbedding: true } })).nodes;
  expect(node).toMatchObject({ embeddingModel: 'Tiny', embeddingDimensions: 2, embeddedAt: expect.any(String) });
  expect(node).not.toHaveProperty('embedding');
});

test('ingest keeps the text as given, and knows a node by its session and sync key', async () => {
  const memory = newMemory();
  const sttp = fixture('sttp/plain.sttp');
  const first = await memory.ingest({ sttp, sessionId: 'mine' });
  expect(first).toMatchObject({
    status: 'created',
    valid: true,
    psi: 2.25,
    syncKey: expect.stringMatching(/^\w{64}$/),
  });
  expect((await memory.find()).nodes).toMatchObject([{ raw: sttp, sessionId: 'mine', nodeId: first.nodeId }]);
  const status = async (request) => (await memory.ingest({ sttp, sessionId: 'mine', ...request })).status;
  expect(await status({})).toBe('duplicate');
  expect(await status({ sttp: `\uFEFF${sttp.replaceAll('\n', '\r\n')}` })).toBe('duplicate');
  expect(await status({ sessionId: 'yours' })).toBe('created');
  expect(await status({ sttp: sttp.replace('0.88', '0.5'), syncKey: first.syncKey })).toBe('updated');
  expect((await memory.find({ scope: { sessionIds: ['mine'] } })).nodes).toMatchObject([{ rho: 0.5 }]);
});

test('in any profile, ingest demands four ordered layers, a tier and legal depth', async () => {
  const memory = newMemory();
  const good = fixture('sttp/plain.sttp');
  const loose = good.replace('task(.9)', 'task');
  for (const [sttp, reason, profile] of [
    [good.replace(/◈.*\n/, ''), /content layer.*is missing/],
    [good.trim().split('\n').reverse().join('\n'), /out of order/],
    [good.replace(' tier: raw', ' tier: hourly'), /^Line 2, .*tier must be one of/],
    [good.replace('"sow the runner beans"', '{a(1):{a(1):{a(1):{a(1):{a(1):1}}}}}'), /brace depth/],
    [loose, /name\(confidence\)/, 'strict'],
  ]) {
    const expected = { valid: false, validationError: expect.stringMatching(reason) };
    expect(await memory.ingest({ sttp, sessionId: 's', profile })).toMatchObject(expected);
  }
  expect((await memory.find()).nodes).toEqual([]);
  expect(await memory.ingest({ sttp: loose, sessionId: 's' })).toMatchObject({ valid: true });
});
