// Memory on disk, through sayso/node. The embedder's folder is empty, so notes are stored without vectors.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { built, ROOT } from '../support/build.ts';

const EXPORT = fs.readFileSync(join(ROOT, 'test/fixtures/memory/export-v1.jsonl'), 'utf8');
const storage = (message) => ({ code: 'storage', message: expect.stringMatching(message) });

let entry: string;
let folder: string;
let file: string;
let cleanUps: (() => unknown)[];

beforeAll(async () => {
  entry = pathToFileURL(join(await built(), 'node/index.js')).href;
});
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'sayso-memory-'));
  file = join(folder, 'memory/default.jsonl');
  fs.mkdirSync(join(folder, 'no-embedder'));
  cleanUps = [];
});
afterEach(async () => {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  fs.rmSync(folder, { recursive: true });
});

const settings = () => ({ folder, embedder: join(folder, 'no-embedder') });

async function open(options = {}) {
  const host = await (await import(entry)).Host.open({ ...settings(), ...options });
  cleanUps.push(() => host.close());
  return host;
}

async function reopen(host) {
  await host.close();
  return open();
}

/** Runs `code` in another process, with `host` open on the folder. */
function elsewhere(code: string) {
  const opening = `const host = await (await import('${entry}')).Host.open(${JSON.stringify(settings())});`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', opening + code], {
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const ended = once(child, 'exit');
  const kill = () => {
    child.kill('SIGKILL');
    return ended;
  };
  cleanUps.push(kill);
  return { lines: createInterface({ input: child.stdout })[Symbol.asyncIterator](), kill };
}

const exported = async (host) => (await host.memory.export()).text();
const texts = async (host) => (await host.memory.find()).nodes.map(({ text }) => text).sort();

test("a browser's export, notes and vectors come back the same in a new host", async () => {
  let host = await open();
  await host.memory.import(new Blob([EXPORT]));
  expect(await exported(host)).toBe(EXPORT);
  await host.memory.remember([{ text: 'I parked on level 3' }, { text: '鍵は引き出しの中\u2028🔑' }]);
  const embedSemantic = ({ text }) => [text.length, 1, 2];
  await host.memory.registerProvider({ id: 'own', capabilities: ['semantic_embedding'], embedSemantic });
  expect((await host.memory.transform({ providerId: 'own' })).updated).toBeGreaterThanOrEqual(2);
  const [before, nodes] = [await exported(host), (await host.memory.find()).nodes];

  host = await reopen(host);
  expect(await exported(host)).toBe(before);
  expect((await host.memory.find()).nodes).toEqual(nodes);
  expect((await host.memory.search({ text: 'where have I parked?' })).results[0].text).toBe('I parked on level 3');
  expect(await texts(await open({ namespace: '../another account' }))).toEqual([]);
});

test('what is forgotten leaves the disk at once, and the file is private', async () => {
  let host = await open();
  const [secret] = await host.memory.remember([
    { text: 'The safe opens with 7731' },
    { text: 'Bins go out on Monday' },
  ]);
  await host.memory.forget({ nodeIds: [secret.nodeId], dryRun: true });
  expect(fs.readFileSync(file, 'utf8')).toContain('safe opens');
  await host.memory.forget({ nodeIds: [secret.nodeId] });
  expect(fs.readFileSync(file, 'utf8')).not.toContain('safe opens');
  expect(fs.statSync(file).mode & 0o077).toBe(0);

  host = await reopen(host);
  expect(await texts(host)).toEqual(['Bins go out on Monday']);
  await host.memory.forget({ all: true });
  await host.memory.remember({ text: 'Afresh' });
  host = await reopen(host);
  expect(await texts(host)).toEqual(['Afresh']);
  await host.close();
  expect(fs.readdirSync(join(folder, 'memory'))).toEqual(['default.jsonl']);
});

test('an agent remembers from one host to the next', async () => {
  const host = await open();
  const agent = await host.agent({ memory: true });
  const { proposal } = await agent.run('Remember that my sister is called Ines');
  await agent.confirm(proposal, true);
  const later = await (await reopen(host)).agent({ memory: true });
  expect((await later.run('What is my sister called?')).text).toContain('Ines');
});

test('killing Node in the middle of a batch loses no acknowledged memory', async () => {
  const acknowledged: string[] = [];
  for (const [round, delay] of [0, 7, 23].entries()) {
    const { lines, kill } = elsewhere(`
      const notes = Array.from({ length: 5000 }, (_, index) => ({ text: 'note ${round}-' + index + '.' }));
      await host.memory.remember(notes, { onProgress: ({ loaded }) => console.log(loaded) });`);
    let loaded = Number((await lines.next()).value);
    await new Promise((resolve) => setTimeout(resolve, delay));
    await kill();
    for await (const line of lines) loaded = Number(line);
    expect(loaded).toBeGreaterThan(0);
    expect(loaded).toBeLessThan(5000);
    acknowledged.push(...Array.from({ length: loaded }, (_, index) => `note ${round}-${index}.`));
  }
  const kept = await exported(await open());
  expect(acknowledged.filter((text) => !kept.includes(text))).toEqual([]);
});

test.each([
  ['a line that was cut short', (text) => `${text}{"sessionId":"default","syncKey":"00`],
  ['a last line without its end', (text) => text.trimEnd()],
  ['another encoding', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('a file with %s opens, and can be added to', async (_, damage) => {
  let host = await open();
  await host.memory.remember({ text: 'first' });
  await host.close();
  fs.writeFileSync(file, damage(fs.readFileSync(file, 'utf8')));
  host = await open();
  await host.memory.remember({ text: 'second' });
  expect(await texts(await reopen(host))).toEqual(['first', 'second']);
});

test('a damaged or newer file is named, and left as it is', async () => {
  const host = await open();
  fs.mkdirSync(join(folder, 'memory'));
  for (const [text, problem] of [
    [EXPORT.replace('\n', '\n{oops\n'), /default\.jsonl could not be opened.*line 2/],
    [EXPORT.replace('"version":1', '"version":2'), /Update Sayso/],
  ] as const) {
    fs.writeFileSync(file, text);
    await expect(host.memory.remember({ text: 'more' })).rejects.toMatchObject(storage(problem));
    expect(fs.readFileSync(file, 'utf8')).toBe(text);
  }
});

test('a write that cannot reach the disk changes nothing', async () => {
  const host = await open();
  await host.memory.remember({ text: 'first' });
  fs.mkdirSync(`${file}.draft`);
  await expect(host.memory.forget({ all: true })).rejects.toMatchObject(storage(/could not be written/));
  expect(await texts(host)).toEqual(['first']);
});

test('a second process is refused until the first has gone', async () => {
  const first = elsewhere(`await host.memory.remember({ text: 'first' }); console.log(); process.stdin.resume();`);
  await first.lines.next();
  const host = await open();
  await expect(host.memory.remember({ text: 'refused' })).rejects.toMatchObject(storage(/Another host is using/));
  await first.kill();
  await host.memory.remember({ text: 'second' });
  expect(await texts(host)).toEqual(['first', 'second']);
});

test('of hosts that start together, one gets the folder', async () => {
  const hosts = await Promise.all([open(), open(), open()]);
  const results = await Promise.allSettled(hosts.map(({ memory }) => memory.remember({ text: 'mine' })));
  expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
});

test('a silent claim from another machine is taken over, and a host that lost its claim writes nothing', async () => {
  const stale = `${file}.abcdef.${process.pid}.0000.lock`;
  fs.mkdirSync(join(folder, 'memory'));
  fs.writeFileSync(stale, '');
  fs.utimesSync(stale, 0, 0);
  const host = await open();
  await host.memory.remember({ text: 'first' });
  for (const name of fs.readdirSync(join(folder, 'memory'))) {
    if (name.endsWith('.lock')) fs.rmSync(join(folder, 'memory', name));
  }
  await expect(host.memory.remember({ text: 'second' })).rejects.toMatchObject(storage(/Nothing was written/));
  expect(await texts(await reopen(host))).toEqual(['first']);
});
