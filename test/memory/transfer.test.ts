import fc from 'fast-check';
import { openDB } from 'idb';
import { describe, expect, test } from 'vitest';
import { generateDrafts, wordEmbedder } from '../../bench/memory/generator.ts';
import { databaseName } from '../../worker/memory/store/database.ts';
import { writeSttp } from '../../worker/memory/sttp/write.ts';
import { dumpDatabase, restoreDatabase } from './dump.ts';
import { allPages, fixture, invalid, newMemory, tableProvider, texts } from './support.ts';

const exported = async (memory) => (await memory.export()).text();
const v1 = fixture('export-v1.jsonl');
const nodes = ['plain', 'nested', 'unquoted'].map((name) => fixture(`sttp/${name}.sttp`).trim());

test('export then import is the identity, and a second import changes nothing', async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...'\r\n\u2028\uFEFF"\\⟩', '\ud800'), fc.string({ unit: 'binary' })),
  });
  const filled = text.filter((value) => value.trim());
  const time = fc.date({ min: new Date('1900-01-01'), max: new Date('2100-01-01'), noInvalidDate: true });
  const note = fc.record({ text: filled, sessionId: filled, timestamp: time }, { requiredKeys: ['text'] });
  const property = fc.asyncProperty(fc.array(note), fc.nat(), fc.boolean(), async (notes, seed, embeds) => {
    const [source, copy] = [newMemory({ embedder: embeds ? wordEmbedder(6) : undefined }), newMemory()];
    await source.remember(notes);
    for (const draft of generateDrafts(2, seed)) {
      // Without a timestamp, a node is dated when it is first stored.
      await source.ingest({ sttp: writeSttp(draft).replace('timestamp', 'undated'), sessionId: 'Other' });
    }
    await source.learn({ tool: 'set_timer', text: 'egg me' });
    const [file, stored] = [await source.export(), await allPages(source.find)];
    expect(await copy.import(file)).toEqual({ created: stored.length, duplicate: 0 });
    expect(await copy.import(await file.text())).toEqual({ created: 0, duplicate: stored.length });
    expect(await allPages(copy.find)).toEqual(stored);
    expect(await exported(copy)).toBe(await file.text());
  });
  await fc.assert(property, { seed: 6, numRuns: 30 });
});

test('an export of nothing can be imported', async () => {
  expect(await newMemory().import(await newMemory().export())).toEqual({ created: 0, duplicate: 0 });
});

test('the largest note survives, with a character split between two reads', async () => {
  const [source, copy] = [newMemory(), newMemory()];
  const text = '€'.repeat(2 ** 20 / 3);
  await source.remember([{ text }, { text: `a${text}` }]);
  await copy.import(await source.export());
  expect(texts((await copy.find()).nodes).map((own) => own.length - text.length)).toEqual([0, 1]);
});

describe.each([
  ['an export', v1, 5],
  ['STTP text', nodes.join('\n\n'), 3],
])('%s', (_, clean, count) => {
  const utf16 = (text) => Buffer.from(text, 'utf16le');
  test.each([
    ['a BOM', `\uFEFF${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['blank lines around it', `\n \n${clean}\n\n\t\n`],
    ['a Markdown fence', `\`\`\`json\n${clean}\n\`\`\``],
    ['UTF-16', utf16(`\uFEFF${clean.replaceAll('\n', '\r\n')}`)],
    ['big-endian UTF-16', utf16(`\uFEFF${clean}`).swap16()],
  ])('reads the same with %s', async (_, saved) => {
    const memory = newMemory();
    expect(await memory.import(new Blob([saved]))).toEqual({ created: count, duplicate: 0 });
    expect(await memory.import(clean)).toEqual({ created: 0, duplicate: count });
  });

  test('may be joined to itself', async () => {
    expect(await newMemory().import(`${clean}\n\uFEFF${clean}`)).toEqual({ created: count, duplicate: count });
  });
});

test('nodes may stand in Markdown fences, and keep their own sessions', async () => {
  const memory = newMemory();
  await memory.import(nodes.map((node) => `\`\`\`text\n${node}\n\`\`\``).join('\n---\n'));
  expect((await memory.find({ scope: { sessionIds: ['allotment'] } })).nodes).toMatchObject([{ raw: nodes[0] }]);
});

test.each([
  ['a cut line', v1.slice(0, -40), /line 6\. An export has one whole JSON object on each line/],
  ['a missing field', `\n${v1.replace('"syncKey":"booking-1",', '')}`, /line 3\. memory.syncKey is missing/],
  ['damaged STTP', v1.replace('◈', '?'), /line 2\. Its raw text is not a valid node/],
  ['a damaged vector', v1.replace('"vectors":"', '"vectors":"!'), /line 2\. memory.embedding.vectors/],
  ['a later version', v1.replace('"version":1', '"version":2'), /line 1\. .*Update Sayso/],
  ['other JSON', '{"name":"sayso"}', /line 1\. This is not a Sayso export/],
  ['prose', `${nodes[0]}\n\nDear diary`, /line 6\. It is neither/],
  ['a bad tier', `${nodes[0]}\n${nodes[2].replace(' tier: raw', ' tier: x')}`, /line 6\. envelope.tier/],
  ['an unfinished node', `${nodes[0]}\n${nodes[2].slice(0, -9)}`, /line 8\. In the metrics layer/],
  ['bytes that are not text', new Blob([v1, Uint8Array.of(0xff)]), /line 7\. It is not text/],
  ['UTF-16 without its mark', new Blob([Buffer.from(v1.slice(0, 40), 'utf16le')]), /line 1\. It is not text/],
  ['an empty file', new Blob(['\uFEFF\n']), /the file is empty/],
  ['an object', { nodes: [] }, /takes a Blob, a File or a string/],
])('%s is refused, and nothing is written', async (_, data, message) => {
  const memory = newMemory();
  await expect(memory.import(data)).rejects.toMatchObject(invalid(message));
  expect((await memory.find()).nodes).toEqual([]);
});

test('an old export does not undo a later change, and a newer one applies', async () => {
  const [memory, other] = [newMemory(), newMemory()];
  await Promise.all([memory.import(v1), other.import(v1)]);
  const booking = { sessionId: 'tenant:Acme::session:trip', syncKey: 'booking-1' };
  await memory.ingest({ ...booking, sttp: nodes[0] });
  const later = (await exported(memory)).replace(/("booking-1".*?"updatedAt":")\d{4}/, '$12999');
  expect(await other.import(later)).toEqual({ created: 0, duplicate: 4, updated: 1 });
  expect(await other.import(v1)).toEqual({ created: 0, duplicate: 5 });
  expect(await exported(other)).toBe(later);
});

// Never regenerate these fixtures: they stand for what people already have. A new version adds files of its own.
describe('version 1', () => {
  const dump = fixture('database-v1.json');

  test.each([
    ['export', (memory) => memory.import(v1), 'imported'],
    ['database', () => restoreDatabase(dump), 'version-1'],
  ])('the %s opens with its notes, vectors and learned wordings, and takes more', async (_, load, namespace) => {
    const memory = newMemory({ namespace });
    await load(memory);
    const notes = ['My sister is called Ines', 'Zoë said "⟩{}"\non two lines', '我的猫叫小白'];
    const inDefault = async () => texts((await memory.find({ scope: { sessionIds: ['default'] } })).nodes);
    expect(await inDefault()).toEqual(notes);
    expect((await memory.find({ scope: { tenantId: 'acme' } })).nodes).toMatchObject([
      { syncKey: 'booking-1', tier: 'daily', parentNodeId: 'plan-7', rho: 0.9, psi: 2.5, embeddingModel: 'tiny' },
    ]);
    expect(await memory.examples()).toEqual([{ tool: 'set_timer', text: 'Egg me in ten' }]);
    await memory.registerProvider(tableProvider({ sibling: [3, 4, 0] }, { model: 'tiny' }));
    expect((await memory.search({ text: 'sibling' })).results[0]).toMatchObject({
      text: notes[0],
      relevance: expect.closeTo(0.9),
    });

    const timestamp = '2026-06-01T09:30:00Z';
    const stored = await memory.remember([notes[0], 'New'].map((text) => ({ text, timestamp })));
    expect(stored.map(({ status }) => status)).toEqual(['duplicate', 'created']);
    expect(await inDefault()).toEqual([...notes, 'New']);
  });

  test('the database holds all that its export does', async () => {
    const memory = newMemory({ namespace: 'whole' });
    await restoreDatabase(dump.replaceAll('version-1', 'whole'));
    expect(await exported(memory)).toBe(v1);
  });

  test('what is stored does not change shape without a new version', async () => {
    const memory = newMemory({ namespace: 'shape' });
    await memory.import(v1);
    const shapeOf = ({ version, stores }) => ({
      version,
      stores: Object.entries(stores).map(([name, { rows, ...store }]) => ({
        ...store,
        name,
        fields: new Set(rows.flatMap(([, value]) => Object.keys(value))),
      })),
    });
    const current = await dumpDatabase(databaseName('https://example.test', 'shape'));
    expect(shapeOf(JSON.parse(current))).toEqual(shapeOf(JSON.parse(dump)));
    expect(await exported(memory)).toBe(v1);
  });

  test('an open tab makes way for a later release, then says to reload', async () => {
    const memory = newMemory({ namespace: 'upgraded' });
    await memory.import(v1);
    const later = await openDB(databaseName('https://example.test', 'upgraded'), 99);
    await expect(memory.find()).rejects.toMatchObject({
      code: 'storage',
      message: expect.stringMatching(/newer release/),
    });
    expect(await later.count('nodes')).toBe(5);
  });
});
