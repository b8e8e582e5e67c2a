import { describe, expect, test, vi } from 'vitest';
import { add, avec, invalid, newMemory, tableProvider, texts } from './support.ts';

const day = (n) => `2026-01-0${n}T23:30:00Z`;
const keys = ({ groups }) => groups.map(({ key, nodeCount }) => `${key} ${nodeCount}`);

async function fourNodes() {
  const memory = newMemory();
  await add(memory, 'one', { sessionId: 'b', timestamp: day(1), rho: 0.2, userAvec: avec(1, 0, 1, 0) });
  await add(memory, 'two', { sessionId: 'b', timestamp: day(1), rho: 0.6, userAvec: avec(0, 0, 1, 1) });
  await add(memory, '', { sessionId: 'c', timestamp: day(2), tier: 'daily', content: { text: 'three' } });
  await add(memory, ' ', { sessionId: 'a', timestamp: day(3), content: { text: ' ' } });
  return memory;
}

test('aggregate groups the newest nodes, the largest group first', async () => {
  const memory = await fourNodes();
  await memory.registerProvider(tableProvider({ one: [1] }));
  await memory.transform();
  const bySession = await memory.aggregate({ maxGroups: 0, maxNodes: 0 });
  expect(keys(bySession)).toEqual(['b 2', 'a 1', 'c 1']);
  expect(bySession.groups[0]).toMatchObject({
    embeddingCoverage: 0.5,
    avgUserAvec: { ...avec(0.5, 0, 1, 0.5), psi: 2 },
    rhoStats: { min: 0.2, max: 0.6, average: 0.4 },
  });
  expect(keys(await memory.aggregate({ groupBy: 'tier' }))).toEqual(['raw 3', 'daily 1']);
  expect(keys(await memory.aggregate({ groupBy: 'embedding_model' }))).toEqual(['none 3', 'table 1']);
  const cut = await memory.aggregate({ maxNodes: 2, maxGroups: 1 });
  expect(cut).toMatchObject({ groups: [{ key: 'a' }], totalGroups: 2, scannedNodes: 2, truncated: true });
  const filtered = await memory.aggregate({ maxNodes: 2, filter: { rho: { max: 0.6 } } });
  expect(filtered).toMatchObject({ groups: [{ key: 'b' }], truncated: false });
});

test('the daily rollup keeps the latest days, not the busiest', async () => {
  const rollup = await (await fourNodes()).dailyRollup({ maxDays: 2 });
  expect([keys(rollup), rollup.totalGroups]).toEqual([['2026-01-03 1', '2026-01-02 1'], 3]);
});

test('the schema and the capability bundle list what is accepted', async () => {
  const memory = newMemory();
  expect(await memory.schema()).toEqual({
    schemaVersion: 'locus-sdk.memory.v1',
    sortFields: ['timestamp', 'updated_at', 'psi', 'rho', 'kappa'],
    filterFields: ['has_embedding', 'embedding_model', 'psi', 'rho', 'kappa', 'text_contains'],
    groupByFields: ['session_id', 'tier', 'embedding_model', 'date_day'],
    fallbackPolicies: ['never', 'on_empty', 'always'],
    strictnessModes: ['precision', 'balanced', 'recall'],
    transformOperations: ['embed_backfill', 'reindex_embeddings'],
  });
  expect(await memory.capabilityBundle()).toEqual(await memory.schema());
});

describe('transform', () => {
  const embedded = async (memory) => texts((await memory.find({ filter: { hasEmbedding: true } })).nodes).sort();
  const constant = (embedSemantic = () => [1, 0]) => tableProvider({}, { embedSemantic });

  test('a dry run calls no provider and writes nothing', async () => {
    const [memory, embed] = [await fourNodes(), vi.fn()];
    await memory.registerProvider(constant(embed));
    expect(await memory.transform({ dryRun: true })).toMatchObject({ scanned: 4, selected: 4, updated: 0 });
    expect([embed.mock.calls, await embedded(memory)]).toEqual([[], []]);
  });

  test('errors and empty vectors fail, blank text is skipped, and the run goes on', async () => {
    const memory = await fourNodes();
    await memory.registerProvider(tableProvider({ two: [], three: [1, 0] }));
    const result = await memory.transform({ batchSize: 1 });
    expect(result).toMatchObject({ scanned: 4, selected: 4, updated: 1, skipped: 1, failed: 2, duplicate: 0 });
    expect(result.failures).toContainEqual(expect.stringMatching(/^\w{64}: no vector for one$/));
    expect(await embedded(memory)).toEqual(['three']);
  });

  test('repeated backfills make progress, and a reindex takes all', async () => {
    const memory = await fourNodes();
    await memory.registerProvider(constant());
    const backfill = async () => (await memory.transform({ maxNodes: 1, scope: { sessionIds: ['b'] } })).updated;
    expect([await backfill(), await backfill(), await backfill()]).toEqual([1, 1, 0]);
    await memory.transform({ operation: 'reindex_embeddings', providerId: 'table', model: 'large' });
    const { nodes } = await memory.find({ filter: { embeddingModel: 'large' } });
    expect(nodes.map((node) => node.updatedAt === node.embeddedAt)).toEqual([true, true, true]);
  });

  test('cancelling keeps the batches that were committed', async () => {
    const memory = await fourNodes();
    await memory.registerProvider(constant());
    const controller = new AbortController();
    const onProgress = ({ loaded }) => loaded === 2 && controller.abort('enough');
    await expect(memory.transform({ batchSize: 1 }, { signal: controller.signal, onProgress })).rejects.toBe('enough');
    expect(await embedded(memory)).toEqual(['three']);
  });

  test('a node forgotten while it is embedded does not come back', async () => {
    const memory = await fourNodes();
    await memory.registerProvider(constant(() => memory.forget({ all: true }).then(() => [1])));
    expect(await memory.transform()).toMatchObject({ updated: 0, skipped: 4 });
    expect((await memory.find()).nodes).toEqual([]);
  });

  test('transformThenRecallVerify checks both halves, then runs them in order', async () => {
    const memory = await fourNodes();
    await memory.registerProvider(tableProvider({ one: [1, 0], two: [0, 1], three: [-1, 0] }));
    await expect(memory.transformThenRecallVerify({ recall: { queryText: 7 } })).rejects.toThrow(/queryText/);
    const { transform, recall } = await memory.transformThenRecallVerify({ recall: { queryEmbedding: [0, 1] } });
    expect([transform.updated, recall.nodes[0].text]).toEqual([3, 'two']);
  });
});

describe('buildContentFromText', () => {
  const level = (n) => avec(n, n, n, n);
  const chain = (depth) => ({ role: 'user', text: `at ${depth}`, context: depth > 1 ? [chain(depth - 1)] : [] });
  const psiOf = (entry) => entry['resolved_avec(.95)']?.['psi(.99)'];

  test('a state comes from the item, else its role, else the global one, and is never inherited', async () => {
    const text = 'The night train leaves at nine. ';
    const items = [
      { role: 'user', text, avecOverride: level(1), context: [{ role: 'user', text }] },
      { role: 'document', text },
    ];
    const options = { roleAvec: { user: level(0.5) }, globalAvec: level(0.25) };
    const { content, ...counts } = await newMemory().buildContentFromText({ items, options });
    const [first, second] = [content['entry_0(.95)'], content['entry_1(.95)']];
    expect([first, first['context(.88)']['context_0(.90)'], second].map(psiOf)).toEqual([4, 2, 1]);
    expect(counts).toEqual({ resolvedAvecCount: 3, unresolvedAvecCount: 0, requiresLlmAvec: false });
    expect(second).toMatchObject({
      'role(.99)': 'document',
      'text(.70)': text,
      'anchor_topic(.86)': 'night train leaves',
      'key_points(.82)': ['The night train leaves at nine'],
    });
  });

  test('five levels can be stored, and a sixth is refused', async () => {
    const memory = newMemory();
    const build = (item, rest) =>
      memory.buildContentFromText({ items: [item], options: { globalAvec: level(1), ...rest } });
    const { content } = await build(chain(5));
    expect(Object.keys(content['entry_0(.95)']['context(.88)']).at(-1)).toBe('context_0_0_0_0(.90)');
    const sttp = await memory.writeSttp({ content });
    expect(await memory.ingest({ sttp, sessionId: 's', profile: 'strict_typed_ir' })).toMatchObject({ valid: true });
    await expect(build(chain(6), { maxRecursionDepth: 9 })).rejects.toMatchObject(invalid(/depth 6/));
    await expect(build(chain(2), { maxRecursionDepth: 1 })).rejects.toMatchObject(invalid(/depth 2/));
  });

  test('items without a state are an error, or go to a scorer if that is allowed', async () => {
    const memory = newMemory();
    const items = [chain(2)];
    await expect(memory.buildContentFromText({ items })).rejects.toMatchObject(invalid(/No AVEC for 2/));
    const scoreAvec = ({ text }) => level(text === 'at 2' ? 0.75 : 1.5);
    await memory.registerProvider({ id: 'judge', capabilities: ['avec_scoring'], scoreAvec });
    const built = await memory.buildContentFromText({ items, options: { allowLlmAvecFallback: true } });
    expect(built).toMatchObject({ resolvedAvecCount: 1, unresolvedAvecCount: 1, requiresLlmAvec: true });
    expect(psiOf(built.content['entry_0(.95)'])).toBe(3);
  });
});

describe('providers', () => {
  async function registry() {
    const memory = newMemory();
    await memory.registerProvider({ id: 'judge', capabilities: ['avec_scoring'], scoreAvec: () => avec(1, 1, 0, 0) });
    for (const id of ['z', 'a']) await memory.registerProvider(tableProvider({ x: [1] }, { id }));
    return memory;
  }

  test.each([
    ['required', 'a', 'a'],
    ['required', undefined, /needs a providerId/],
    ['required', 'judge', /does not offer semantic_embedding/],
    ['preferred', 'a', 'a'],
    ['preferred', 'judge', 'z'],
    ['preferred', 'unknown', 'z'],
    ['auto', 'unknown', /No provider is called "unknown"/],
    ['auto', undefined, 'z'],
  ])('the policy %s with %s gives %s', async (policy, providerId, expected) => {
    const result = (await registry()).embed({ text: 'x', policy, providerId });
    if (expected instanceof RegExp) await expect(result).rejects.toMatchObject(invalid(expected));
    else expect((await result).providerId).toBe(expected);
  });

  test('routing fills what a request leaves out', async () => {
    const memory = await registry();
    await memory.routeProviders({ defaultProviderId: 'a', providers: { a: { semanticModel: 'small' } } });
    expect(await memory.embed({ text: 'x' })).toEqual({ vector: [1], providerId: 'a', model: 'small' });
    expect((await memory.embed({ text: 'x', model: 'large' })).model).toBe('large');
    expect((await memory.scoreAvec({ text: 'x' })).psi).toBe(2);
    await expect(memory.embed({ text: 'x', task: 'avec_embedding' })).rejects.toThrow(/No provider offers/);
  });

  test('an id is replaced in its place, and a signal removes only its own registration', async () => {
    const memory = await registry();
    const [old, current] = [new AbortController(), new AbortController()];
    await memory.registerProvider(tableProvider({ x: [2] }, { id: 'z' }), old);
    await memory.registerProvider(tableProvider({ x: [3] }, { id: 'z' }), current);
    old.abort();
    expect((await memory.embed({ text: 'x' })).vector).toEqual([3]);
    current.abort();
    expect((await memory.listProviders()).map(({ id }) => id)).toEqual(['judge', 'a']);
  });

  test("the host's model scores by default, with ratings out of ten that a schema binds", async () => {
    const generate = vi.fn(async () => JSON.stringify(avec(10, 2, 5, 0)));
    expect(await newMemory({ generate }).scoreAvec({ text: 'All is well' })).toEqual({
      ...avec(1, 0.2, 0.5, 0),
      psi: 1.7,
    });
    expect(generate.mock.calls[0][0]).toMatchObject({
      prompt: expect.stringContaining('All is well'),
      schema: { required: ['stability', 'friction', 'logic', 'autonomy'] },
    });
  });

  test('a capability needs its function', async () => {
    const registering = newMemory().registerProvider({ id: 'p', capabilities: ['avec_scoring'] });
    await expect(registering).rejects.toMatchObject(invalid(/scoreAvec is missing/));
  });
});
