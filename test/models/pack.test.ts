import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { pack, packCommand } from '../../cli/pack.ts';
import { parseConfig } from '../../worker/engine/config.ts';
import { tensorsOf } from '../../worker/engine/weights/layout.ts';
import { shardName } from '../../worker/store/storage/manifest.ts';
import { cachedModel, GRANITE, MINILM, startHub } from '../support/hub.ts';
import { answer, expectWorking, open, storedFiles, wasm } from './node.ts';
import { editJson, flipByte, newFolder, readJson, tinyCheckout } from './tiny.ts';

const VERSION_1 = fileURLToPath(new URL('../fixtures/models/pack-v1', import.meta.url));
const checkout = tinyCheckout();
const folder = newFolder();
const hub = await startHub({ 'test/packed': folder });
const { manifest, sha256 } = await pack({ model: checkout, hub: hub.url }, folder, wasm);
// No hub is given, so only the pack can supply the embedder.
const packed = { model: hub.folderUrl('test/packed'), sha256, hub: `${hub.url}/nowhere` };
const weightShard = shardName(manifest.model.weights.shards[0]);

beforeEach(() => hub.reset());
afterAll(() => hub.close());

function copyOfVersion1(): string {
  const copy = newFolder();
  cpSync(VERSION_1, copy, { recursive: true });
  return copy;
}

test('a pack gives the answers of its source, and brings the embedder', async () => {
  const { models } = open(packed);
  const { downloadBytes } = await models.status(['writer', 'embedder']);
  const sizes = storedFiles(folder, /\.bin$/).map((path) => statSync(path).size);
  expect(downloadBytes).toBe(sizes.reduce((sum, size) => sum + size));
  expect(Math.max(...sizes)).toBeLessThan(25e6);

  expect(await answer(models)).toEqual(await answer(open({ model: checkout }).models));
  const embedder = await models.embedder();
  expect(embedder.model).toBe(MINILM);
  expect((await embedder.embed(['Hello']))[0]).toHaveLength(384);
  expect(hub.requests.filter(({ model }) => model !== 'test/packed')).toEqual([]);
  expect(await models.status()).toMatchObject({ stored: true, downloadBytes: 0 });
});

test('a version 1 pack opens', async () => {
  const { models } = open({ model: VERSION_1 });
  await expectWorking(models);
  const [a, b] = await (await models.embedder()).embed(['a', 'b']);
  expect([[...a], [...b]]).toEqual([
    [1, 0],
    [0, 1],
  ]);
});

// The fixture is too small for the narrower tables and split tensors that a real pack has.
test('the default model is cut into the pieces that its version 1 packs hold', async () => {
  const config = parseConfig(readJson(join(await cachedModel(GRANITE, ['config.json']), 'config.json')));
  const pieces = tensorsOf(config).flatMap((tensor) => tensor.pieces);
  const listing = pieces.map(({ key, bits, storedBytes }) => [key, bits, storedBytes]).sort();
  expect(createHash('sha256').update(listing.join()).digest('hex').slice(0, 16)).toBe('55820d30643bc4b1');
});

test('the command prints the hash to pin, which is the same every time, and leaves no stale shard', async () => {
  const again = copyOfVersion1();
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await packCommand(wasm).parseAsync([checkout, again, '--hub', hub.url], { from: 'user' });
  expect(log.mock.calls.join()).toContain(sha256);
  log.mockRestore();
  expect(readdirSync(again)).toEqual(readdirSync(folder));
  expect(readFileSync(join(again, 'sayso.json'), 'utf8')).not.toContain(JSON.stringify(checkout).slice(1, -1));
});

test('a folder with other files is refused, and a failed run leaves an earlier pack whole', async () => {
  await expect(pack({ model: checkout }, checkout, wasm)).rejects.toThrow(/holds other files/);
  const earlier = copyOfVersion1();
  await expect(pack({ model: checkout, sha256 }, earlier, wasm)).rejects.toMatchObject({ code: 'integrity' });
  await expectWorking(open({ model: earlier }).models);
});

test('the hash covers the manifest, and through it every shard', async () => {
  const { models } = open(packed);
  for (const file of ['sayso.json', weightShard]) {
    hub.inject({ file, kind: 'flip', at: 50 });
    await expect(answer(models)).rejects.toMatchObject({ code: 'integrity', message: expect.stringContaining(file) });
  }
  hub.inject({ file: 'sayso.json', kind: 'flip', at: 50 });
  await expect(models.embedder()).rejects.toMatchObject({ code: 'integrity' });
  await expectWorking(models);
});

test('a cut shard resumes, and only a damaged shard is fetched again', async () => {
  hub.inject({ file: weightShard, kind: 'cut', at: 100_000 });
  const first = open(packed);
  await expectWorking(first.models);
  expect(hub.requests.filter(({ file }) => file === weightShard).map(({ start }) => start > 0)).toEqual([false, true]);

  flipByte(storedFiles(first.folder, new RegExp(weightShard))[0], 7);
  hub.reset();
  await expectWorking(open(packed, { folder: first.folder }).models);
  expect(hub.requests.map(({ file }) => file)).toEqual(['sayso.json', weightShard]);
});

test.each<[string, (manifest: string) => void, RegExp]>([
  ['of a later version', (path) => editJson(path, { version: 2 }), /newer release/],
  ['without its model', (path) => editJson(path, { model: null }), /not a manifest/],
  ['cut short', (path) => writeFileSync(path, '{"format":'), /not valid JSON/],
  [
    'without its shards',
    (path) => storedFiles(join(path, '..'), /\.bin$/).map((shard) => rmSync(shard)),
    /\.bin does not exist/,
  ],
])('a pack %s gives a clear error', async (_, spoil, message) => {
  const model = copyOfVersion1();
  spoil(join(model, 'sayso.json'));
  await expect(answer(open({ model }).models)).rejects.toThrow(message);
});
