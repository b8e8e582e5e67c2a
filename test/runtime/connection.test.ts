import { afterEach, expect, test, vi } from 'vitest';
import { SaysoError } from '../../core/errors.ts';
import { Link } from '../../core/link.ts';
import { Connection } from '../../web/host/connection.ts';

afterEach(() => vi.useRealTimers());

function pair(service) {
  const { port1, port2 } = new MessageChannel();
  const server = new Link(port2, service);
  return { client: new Link(port1, {}), server };
}

test('events come before the result, and an error keeps its code and calls', async () => {
  const { client } = pair({
    count: (to, { emit }) => Array.from({ length: to }, (_, index) => emit(index)).length,
    typed: () => Promise.reject(Object.assign(new SaysoError('integrity', 'Wrong hash.'), { calls: [{ tool: 'a' }] })),
    untyped: () => Promise.reject(new RangeError('Out of memory.')),
  });
  const events = [];
  expect(await client.call('count', 3, { onEvent: (event) => events.push(event) })).toBe(3);
  expect(events).toEqual([0, 1, 2]);
  await expect(client.call('typed')).rejects.toMatchObject({
    name: 'SaysoError',
    code: 'integrity',
    calls: [{ tool: 'a' }],
  });
  await expect(client.call('untyped')).rejects.toMatchObject({ code: 'runtime', message: 'Out of memory.' });
  await expect(client.call('count', () => {})).rejects.toMatchObject({ code: 'invalid_argument' });
  client.close(new SaysoError('closed', 'Closed.'));
});

test('a listener that throws is reported, and fails neither end', async () => {
  const report = vi.spyOn(console, 'error').mockImplementation(() => {});
  const { client } = pair({ count: (_, { emit }) => [1, 2].map(emit).length });
  const fault = new Error('No such element.');
  expect(await client.call('count', 0, { onEvent: () => Promise.reject(fault) })).toBe(2);
  expect(report.mock.calls).toEqual([[fault], [fault]]);
  report.mockRestore();
  client.close(new SaysoError('closed', 'Closed.'));
});

test('an abort crosses, and closing settles calls at both ends', async () => {
  const signals = [];
  const wait = (_, { signal, emit }) =>
    new Promise((_, reject) => {
      signals.push(signal);
      signal.onabort = () => reject(signal.reason);
      emit();
    });
  const { client, server } = pair({ wait });
  const controller = new AbortController();
  await expect(client.call('wait', 0, { signal: controller.signal, onEvent: () => controller.abort(7) })).rejects.toBe(
    7,
  );

  const end = new SaysoError('runtime', 'Gone.');
  await expect(client.call('wait', 0, { onEvent: () => client.close(end) })).rejects.toThrow('Gone.');
  await expect(client.call('wait', 0)).rejects.toThrow('Gone.');
  server.close(end);
  expect(signals.map((signal) => signal.aborted)).toEqual([true, true]);
});

test.each([
  ['frame', 15, () => new Promise(() => {})],
  ['worker', 90, async () => {}],
])('a silent %s is given up after %i beats', async (part, beats, ping) => {
  let worker: Link<never>;
  const connection = new Connection(({ port }) => {
    worker = new Link(port, { open: () => ({}) });
    return { ping };
  }, {});
  await connection.open({});
  worker.close(new SaysoError('closed', 'Silently.'));
  vi.useFakeTimers();
  const call = connection.call('models.status').catch((error) => error);
  await vi.advanceTimersByTimeAsync(beats * 1000);
  expect(connection.ended.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await call).toMatchObject({
    code: 'runtime',
    message: expect.stringContaining(`Its ${part} has not answered`),
  });
  expect(vi.getTimerCount()).toBe(0);
});
