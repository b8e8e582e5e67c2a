import { createHash } from 'node:crypto';
import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import type { ModelName, Progress } from '../../core/types.ts';
import { statedWait } from '../../worker/store/download/stated-wait.ts';
import { GRANITE, startHub } from '../support/hub.ts';
import { serve } from '../support/server.ts';
import { answer, expectWorking, open, storedFiles } from './node.ts';
import { editJson, flipByte, readTensors, tinyCheckout, writeTensors } from './tiny.ts';

const file = 'model.safetensors';
const checkout = tinyCheckout();
const weights = readFileSync(join(checkout, file));
const sha256 = createHash('sha256').update(weights).digest('hex');
const folders: Record<string, string> = { 'test/tiny': checkout };
const hub = await startHub(folders);
const tiny = { model: 'test/tiny', hub: hub.url, sha256 };
const noRetries = { patience: { stallMs: 10_000, retryMs: [] } };

const weightRequests = () => hub.requests.filter((request) => request.file === file && request.method === 'GET');
const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });

beforeEach(() => hub.reset());
afterAll(() => hub.close());

describe('sources', () => {
  test.each([
    ['a hub id', tiny],
    ['a folder URL', { model: hub.folderUrl('test/tiny') }],
    ['a folder URL without its slash, with a query', { model: `${hub.folderUrl('test/tiny').slice(0, -1)}?key=1` }],
    ['a folder path', { model: checkout, sha256: sha256.toUpperCase() }],
  ])('%s loads, and loads again with no request', async (_, options) => {
    const { models, folder } = open(options);
    await expectWorking(models);
    expect(models.info).toEqual({ model: options.model, backend: 'wasm', threads: 1, storage: 'persistent' });
    hub.reset();
    await expectWorking(open(options, { folder }).models);
    expect(hub.requests).toEqual([]);
  });

  test('weights split over several files give the same answer, also after a cut in the second', async () => {
    const split = tinyCheckout();
    const tensors = Object.entries(readTensors(join(split, file)));
    const extra = { dtype: 'I64', shape: [2], data: Buffer.alloc(16) };
    const parts = {
      'a.safetensors': [...tensors.slice(9), ['unused', extra] as const],
      'b.safetensors': tensors.slice(0, 9),
    };
    for (const [name, part] of Object.entries(parts)) writeTensors(join(split, name), Object.fromEntries(part));
    const map = Object.entries(parts).flatMap(([name, part]) => part.map(([tensor]) => [tensor, name]));
    writeFileSync(join(split, `${file}.index.json`), JSON.stringify({ weight_map: Object.fromEntries(map) }));
    rmSync(join(split, file));
    folders['test/split'] = split;

    const { models } = open({ model: 'test/split', hub: hub.url }, noRetries);
    hub.inject({ file: 'b.safetensors', kind: 'cut', at: 5000 });
    await expect(answer(models)).rejects.toMatchObject({ code: 'download' });
    expect(await answer(models)).toEqual(await answer(open(tiny).models));
    expect(hub.requests.filter((request) => request.file === 'a.safetensors')).toHaveLength(1);
  });

  test('a local folder is read again when its files change', async () => {
    const local = tinyCheckout();
    const { models, folder } = open({ model: local });
    await expectWorking(models);
    editJson(join(local, 'config.json'), { model_type: 'mamba' });
    await expect(answer(open({ model: local }, { folder }).models)).rejects.toMatchObject({
      code: 'unsupported_model',
    });
  });

  test('a host that answers unknown paths with its front page still serves a model', async () => {
    const files = ['config.json', 'tokenizer.json', 'chat_template.jinja', file];
    const routes = files.map((name) => [
      `/m/${name}`,
      (_, response) => response.end(readFileSync(join(checkout, name))),
    ]);
    const server = await serve({
      ...Object.fromEntries(routes),
      '/': (_, response) => response.end('<!DOCTYPE html>'),
    });
    await expectWorking(open({ model: `${server.origin}/m` }).models).finally(() => server.close());
  });

  test('text files read the same with a byte order mark, CRLF or UTF-16', async () => {
    const saved = tinyCheckout();
    const rewrite = (name: string, encoding: BufferEncoding) =>
      writeFileSync(
        join(saved, name),
        `\ufeff${readFileSync(join(saved, name), 'utf8').replaceAll('\n', '\r\n')}`,
        encoding,
      );
    rewrite('config.json', 'utf16le');
    rewrite('tokenizer.json', 'utf8');
    rewrite('chat_template.jinja', 'utf8');
    const prompt = (model: string) =>
      open({ model }).models.withEngine(async ({ tokenizer }) =>
        tokenizer.encodeChat([{ role: 'user', content: 'Hi' }]),
      );
    expect(await prompt(saved)).toEqual(await prompt(checkout));
  });
});

describe('a broken connection', () => {
  test('cut at any point, a download goes on in the next session from its last checkpoint', async () => {
    const whole = await answer(open(tiny).models);
    const resumes = fc.asyncProperty(fc.integer({ min: 0, max: weights.length - 1 }), async (at) => {
      hub.reset();
      hub.inject({ file, kind: 'cut', at });
      const { models, folder } = open(tiny, noRetries);
      await expect(answer(models)).rejects.toMatchObject({ code: 'download' });
      expect(storedFiles(folder, /published/)).toEqual([]);

      expect(await answer(open(tiny, { folder }).models)).toEqual(whole);
      const { start } = weightRequests()[1];
      expect(start).toBeLessThanOrEqual(at);
      // One shard's source, and what the socket had not yet delivered.
      expect(at - start).toBeLessThan(300_000);
    });
    await fc.assert(resumes, { seed: 1, numRuns: 14, examples: [[0], [5], [100], [weights.length - 1]] });
  });

  test('cuts, server errors and a server that ignores ranges are ridden out', async () => {
    hub.inject({ file, kind: 'cut', at: 100_001 });
    hub.inject({ file, kind: 'status', status: 503 });
    hub.inject({ file, kind: 'cut', at: 400_003 });
    hub.inject({ file, kind: 'ignore-range' });
    await expectWorking(open(tiny).models);
    expect(weightRequests().map(({ start }) => start > 0)).toEqual([false, true, true, false]);
  });

  test('a stalled download times out, and the next try works', async () => {
    hub.inject({ file, kind: 'stall', at: 300_000, times: 2 });
    const { models } = open(tiny, { patience: { stallMs: 1000, retryMs: [0] } });
    await expect(answer(models)).rejects.toMatchObject(failure('download', /sent nothing for 1 s/));
    await expectWorking(models);
  });

  test('a file that changed between sessions is not spliced onto the old one', async () => {
    const changing = tinyCheckout();
    flipByte(join(changing, file), 10_003);
    folders['test/changing'] = changing;
    const options = { model: 'test/changing', hub: hub.url };
    hub.inject({ file, kind: 'cut', at: 600_000 });
    const { models } = open(options, noRetries);
    await expect(answer(models)).rejects.toMatchObject({ code: 'download' });
    writeFileSync(join(changing, file), weights);
    expect(await answer(models)).toEqual(await answer(open(tiny).models));
    expect(weightRequests().map(({ start }) => start > 0)).toEqual([false, true, false, false]);
  });

  test('an abort stops a download only when nobody else waits for it', async () => {
    hub.inject({ file, kind: 'slow', bytesPerSecond: 1_000_000 });
    const { models } = open(tiny);
    const controller = new AbortController();
    const [aborted, patient] = [answer(models, controller.signal), expectWorking(models)];
    await vi.waitUntil(() => weightRequests().length > 0, { timeout: 20_000 });
    controller.abort('stop');
    await expect(aborted).rejects.toBe('stop');
    await patient;
    expect(weightRequests()).toHaveLength(1);
  });

  test.each([
    ['an abort', 'stop'],
    ['close', expect.objectContaining({ code: 'closed' })],
  ])('%s ends a silent download at once and frees its lock', async (how, reason) => {
    hub.inject({ file, kind: 'stall', at: 300_000 });
    const { models, folder } = open(tiny, { patience: { stallMs: 600_000, retryMs: [] } });
    const controller = new AbortController();
    const outcome = answer(models, controller.signal).catch((error) => error);
    await vi.waitUntil(() => weightRequests()[0]?.sent === 300_000, { timeout: 20_000 });
    if (how === 'close') await models.close();
    else controller.abort('stop');
    expect(await outcome).toEqual(reason);
    await expectWorking(open(tiny, { folder }).models);
  });
});

describe('a server that limits requests', () => {
  const refuse = (headers: Record<string, string>, times = 1) =>
    hub.inject({ file, kind: 'status', status: 429, headers, times });

  test.each([
    [{ 'Retry-After': '7' }, 7000],
    [{ 'Retry-After': 'Fri, 01 Mar 2030 10:00:30 GMT', Date: 'Fri, 01 Mar 2030 10:00:00 GMT' }, 30_000],
    [{ 'Retry-After': 'Fri, 01 Mar 2002 10:00:30 GMT' }, 0],
    [{ RateLimit: '"resolvers";r=0;t=55' }, 55_000],
    [{ RateLimit: '"daily";r=9;t=8000, "burst";r=0;t=4' }, 4000],
    [{ 'Retry-After': '-5', RateLimit: 'soon' }, undefined],
  ])('%j states a wait of %s ms', (headers, ms) => {
    expect(statedWait(new Headers(headers))).toBe(ms);
  });

  test.each([{ 'Retry-After': '1' }, { RateLimit: '"resolvers";r=0;t=1' }])('is left alone for %j', async (headers) => {
    refuse(headers);
    const { models, warnings } = open(tiny, { patience: { retryMs: [], throttledMs: [0] } });
    await expectWorking(models);
    const [refused, served] = weightRequests();
    expect(served.time - refused.time).toBeGreaterThan(990);
    expect(warnings).toEqual([expect.stringMatching(/waits for 1 s/)]);
  });

  test('gets waits of our own when it states none, and is given up after the last', async () => {
    refuse({}, 3);
    const { models } = open(tiny, { patience: { throttledMs: [0, 300] } });
    await expect(answer(models)).rejects.toMatchObject(failure('download', /answered 429/));
    expect(weightRequests()[2].time - weightRequests()[1].time).toBeGreaterThan(290);
  });

  test('is not waited for past ten minutes, or past an abort', async () => {
    refuse({ 'Retry-After': '3600' });
    const { models, warnings } = open(tiny);
    await expect(answer(models)).rejects.toMatchObject(failure('download', /Try again in 60 minutes/));

    refuse({ 'Retry-After': '300' });
    const controller = new AbortController();
    const waiting = answer(models, controller.signal);
    await vi.waitUntil(() => warnings.length > 0, { timeout: 20_000 });
    controller.abort('stop');
    await expect(waiting).rejects.toBe('stop');
    await expectWorking(models);
  });
});

describe('wrong files', () => {
  test('one wrong bit is refused and leaves nothing stored', async () => {
    hub.inject({ file, kind: 'flip', at: 500_000 });
    const { models, folder } = open(tiny);
    await expect(answer(models)).rejects.toMatchObject(failure('integrity', new RegExp(`should be ${sha256}`)));
    expect(storedFiles(folder)).toEqual([]);
    await expectWorking(models);
  });

  test('a stored model is not used under another hash, and survives the attempt', async () => {
    const { models, folder } = open(tiny);
    await expectWorking(models);
    const other = open({ ...tiny, sha256: '0'.repeat(64) }, { folder }).models;
    await expect(answer(other)).rejects.toMatchObject({ code: 'integrity' });
    hub.reset();
    await expectWorking(open(tiny, { folder }).models);
    expect(hub.requests).toEqual([]);
  });

  test.each([
    'config.json',
    'tokenizer.json',
    'chat_template.jinja',
    'tokenizer_config.json',
    'generation_config.json',
  ])("the default model's %s is pinned", async (name) => {
    hub.inject({ file: name, kind: 'flip', at: 100 });
    await expect(answer(open({ hub: hub.url }).models)).rejects.toMatchObject(failure('integrity', new RegExp(name)));
    expect(weightRequests()).toEqual([]);
  });

  test('a hash that is not that of the default model is refused before any request', async () => {
    await expect(answer(open({ model: GRANITE, hub: hub.url, sha256 }).models)).rejects.toMatchObject({
      code: 'integrity',
    });
    expect(hub.requests).toEqual([]);
  });

  test.each(['config.json', 'tokenizer.json', file])(
    'an HTML page served as %s is named, and not kept',
    async (name) => {
      hub.inject({ file: name, kind: 'html' });
      const { models, folder } = open(tiny);
      await expect(answer(models)).rejects.toMatchObject(failure('download', new RegExp(`${name} is an HTML page`)));
      expect(storedFiles(folder).filter((path) => readFileSync(path, 'latin1').includes('doctype'))).toEqual([]);
      await expectWorking(models);
    },
  );

  test('an unsupported model is refused by name, before its weights are asked for', async () => {
    folders['test/mamba'] = tinyCheckout();
    const asPythonWritesIt = '{"model_type": "mamba NaN", "time_step_limit": [0.0, Infinity]}';
    writeFileSync(join(folders['test/mamba'], 'config.json'), asPythonWritesIt);
    const { models } = open({ model: 'test/mamba', hub: hub.url });
    await expect(answer(models)).rejects.toMatchObject(failure('unsupported_model', /"mamba NaN"/));
    expect(weightRequests()).toEqual([]);
  });

  const withTensors = (change: (tensors: ReturnType<typeof readTensors>) => unknown) => (path: string) => {
    const tensors = readTensors(path);
    change(tensors);
    writeTensors(path, tensors);
  };
  test.each<[string, (path: string) => void, RegExp]>([
    ['missing', (path) => rmSync(path), /does not exist/],
    [
      'a Git LFS pointer',
      (path) => writeFileSync(path, 'version https://git-lfs.github.com/spec/v1\n'),
      /git lfs pull/,
    ],
    ['another format', (path) => writeFileSync(path, 'GGUF'.repeat(99)), /not a safetensors file/],
    ['cut short', (path) => truncateSync(path, statSync(path).size - 1), /ends early/],
    ['short of a tensor', withTensors((all) => delete all['model.norm.weight']), /lack model.norm.weight/],
    [
      'of another shape',
      withTensors((all) => all['model.norm.weight'].shape.push(1)),
      /model.norm.weight .* has shape/,
    ],
    ['of integers', withTensors((all) => Object.assign(all['model.norm.weight'], { dtype: 'I8' })), /is I8/],
  ])('weights that are %s give a clear error', async (_, spoil, message) => {
    const model = tinyCheckout();
    spoil(join(model, file));
    await expect(answer(open({ model }).models)).rejects.toThrow(message);
  });

  test('a wrong id, path or option is named', async () => {
    await expect(answer(open({ ...tiny, model: 'test/none' }).models)).rejects.toMatchObject(
      failure('download', /HTTP 404/),
    );
    await expect(answer(open({ model: './no/such/folder' }).models)).rejects.toMatchObject({
      code: 'invalid_argument',
    });
    for (const option of [{ sha256: 'abc' }, { threads: 0 }, { backend: 'gpu' }, { hub: 'hub' }, { model: '' }]) {
      expect(() => open(option as object)).toThrow(`"${Object.keys(option)[0]}" must be`);
    }
  });
});

describe('status and progress', () => {
  test('the sizes of the default models are known without a request', async () => {
    const { models } = open({ hub: hub.url });
    expect(await models.status(['writer'])).toEqual({ stored: false, downloadBytes: 711_965_633, storedBytes: 0 });
    expect(await models.status(['embedder'])).toEqual({ stored: false, downloadBytes: 23_684_397, storedBytes: 0 });
    expect(hub.requests).toEqual([]);
  });

  test('a page needs the writer only if it sets `model`, and the embedder only once it uses memory', async () => {
    const { models } = open({ hub: hub.url });
    await models.load();
    expect(await models.status()).toMatchObject({ stored: true, downloadBytes: 0 });
    expect(models.info.backend).toBe('wasm');
    expect(hub.requests).toEqual([]);
    models.expectMemory();
    expect(await models.status()).toMatchObject({ stored: false, downloadBytes: 23_684_397 });
    expect(await open({ model: GRANITE }).models.status()).toMatchObject({ downloadBytes: 711_965_633 });
  });

  test.each([['granite'], 'writer', null])('%j is no list of models', async (only) => {
    await expect(open({}).models.load(only as never)).rejects.toMatchObject(failure('invalid_argument', /"only"/));
  });

  test('load reports the bytes that status promised, and remove frees them', async () => {
    const { models, folder } = open(tiny);
    const only: ModelName[] = ['writer', 'embedder'];
    const { downloadBytes } = await models.status(only);
    const reports: Progress[] = [];
    await models.load(only, { onProgress: (progress) => reports.push(progress) });
    const loaded = reports.filter(({ stage }) => stage === 'download').map((progress) => progress.loaded);
    expect(loaded).toEqual(loaded.toSorted((a, b) => a - b));
    expect(reports).toContainEqual({ stage: 'download', loaded: downloadBytes, total: downloadBytes });

    await expectWorking(models);
    expect(await models.status(only)).toMatchObject({ stored: true, downloadBytes: 0 });
    await models.remove(['writer']);
    expect(await models.status(only)).toMatchObject({ stored: false, storedBytes: expect.closeTo(23.7e6, -6) });
    await models.remove();
    expect(await models.status(only)).toEqual({ stored: false, downloadBytes, storedBytes: 0 });
    expect(storedFiles(folder, /./)).toEqual([]);
    expect(models.info.backend).toBe(null);
    await expectWorking(models);
  });
});

describe('storage', () => {
  test.each<[string, (path: string) => void]>([
    ['evicted', (path) => rmSync(path)],
    ['cut short', (path) => truncateSync(path, 10)],
    ['changed by one bit', (path) => flipByte(path, 20)],
  ])('when a small file, a shard or their list is %s, the model is fetched again', async (_, spoil) => {
    const { models, folder } = open(tiny);
    const whole = await answer(models);
    const bySize = storedFiles(folder).sort((a, b) => statSync(a).size - statSync(b).size);
    for (const path of [bySize[0], bySize[bySize.length - 1], ...storedFiles(folder, /published/)]) {
      spoil(path);
      hub.reset();
      expect(await answer(open(tiny, { folder }).models)).toEqual(whole);
      expect(weightRequests()).toHaveLength(1);
    }
  });

  test('a folder that cannot be written still runs, with one warning', async () => {
    const { models, warnings } = open(tiny, { folder: join(checkout, 'config.json', 'inside') });
    await expectWorking(models);
    expect(warnings).toEqual([expect.stringMatching(/Storage is full or blocked/)]);
    expect(models.info.storage).toBe('session');
  });

  test('two processes download once', async () => {
    hub.inject({ file, kind: 'slow', bytesPerSecond: 1_000_000 });
    const { models, folder } = open(tiny);
    await Promise.all([expectWorking(models), expectWorking(open(tiny, { folder }).models)]);
    expect(weightRequests()).toHaveLength(1);
  });
});
