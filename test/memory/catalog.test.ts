import { expect, test } from 'vitest';
import { sha256 } from '../../core/hash.ts';
import { sha256Sync } from '../../core/hash-sync.ts';
import { Database } from '../../worker/memory/store/database.ts';
import { openLedger } from '../../worker/memory/store/ledger.ts';
import { toUtc } from '../../worker/memory/time.ts';
import { newMemory, texts } from './support.ts';

/** Notes under these keys, as if all those between had been forgotten. */
async function memoryWithKeys(keys) {
  const database = new Database(`keys ${Math.random()}`);
  const memory = newMemory({ database });
  for (const key of keys) {
    await database.write(async (transaction) => {
      const ledger = await openLedger(transaction);
      await transaction.objectStore('ledger').put({ ...ledger, lastKey: key - 1 }, 'ledger');
    });
    await memory.remember({ text: `ferry ${key}` });
  }
  return memory;
}

const KEYS = [1, 1000, 1001, 2000, 6500, 7001];
const found = async (memory, job?) => texts((await memory.search({ text: 'ferry' }, job)).results).sort();
const ALL = KEYS.map((key) => `ferry ${key}`).sort();

test('a first search finds each note once, at the edges of its reads and across gaps', async () => {
  const progress = [];
  expect(await found(await memoryWithKeys(KEYS), { onProgress: (each) => progress.push(each) })).toEqual(ALL);
  expect(progress.at(-1)).toEqual({ stage: 'index', loaded: 7001, total: 7001 });
});

test('a first search that is stopped with reads under way leaves the rest to the next', async () => {
  const [memory, stop] = [await memoryWithKeys(KEYS), new AbortController()];
  const stopped = found(memory, { signal: stop.signal, onProgress: () => stop.abort() });
  await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
  expect(await found(memory)).toEqual(ALL);
});

test('ids are hashed as the release hashed them', async () => {
  for (const text of ['', 'Inês 錠 🙂', 'half \ud83d', 'x'.repeat(70_000)])
    expect(sha256Sync(text)).toBe(await sha256(text));
});

test.each([
  ['2024-02-29t23:59:60.50z', '2024-02-29T23:59:59.50Z'],
  ['2024-03-01 00:30:00+01:00', '2024-02-29T23:30:00Z'],
  ['2023-02-29T00:00:00Z', undefined],
  ['2024-04-31T00:00:00Z', undefined],
  ['2024-13-01T00:00:00Z', undefined],
  ['2024-01-01T24:00:00Z', undefined],
  ['2024-01-01T00:00:00+25:00', undefined],
])('the time %s is %s', (text, utc) => expect(toUtc(text)).toBe(utc));
