// `sayso serve` on the wire. The bindings are tested by `npm run test:bindings`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { built } from '../support/build.ts';

const TIMER = {
  name: 'set_timer',
  description: 'Start a countdown timer.',
  effect: 'state_changing',
  parameters: { type: 'object', properties: { minutes: { type: 'integer' } }, required: ['minutes'] },
};
const CALL = { agent: 1, tool: 'set_timer', args: { minutes: 18 } };

let cli: string;
let server: ReturnType<typeof start>;

function start() {
  const child = spawn(process.execPath, [cli, 'serve'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const next = async () => JSON.parse((await lines.next()).value);
  const ask = (method, params = {}) => {
    send({ id: method, method, params });
    return next();
  };
  return { child, send, next, ask, ended: once(child, 'exit') };
}

async function withProposal(tool = {}) {
  server = start();
  await server.ask('initialize', { protocol: 1 });
  await server.ask('agent.open');
  await server.ask('agent.registerTool', { agent: 1, tool: { ...TIMER, ...tool }, functions: { handler: 7 } });
  const { proposal } = (await server.ask('agent.propose', CALL)).result;
  return { proposal, approval: { agent: 1, proposalId: proposal.id, digest: proposal.digest, approve: true } };
}

beforeAll(async () => {
  cli = join(await built(), 'node/cli.js');
});
afterEach(() => {
  server?.child.kill('SIGKILL');
});

test('the built command runs by its own path, as npx runs it', () => {
  expect(execFileSync(cli, ['--help'], { encoding: 'utf8' })).toContain('serve');
});

test('the handshake names the version, and bad messages get errors without ending the session', async () => {
  server = start();
  expect((await server.ask('agent.open')).error.message).toBe('Call initialize first.');
  expect((await server.ask('initialize', { protocol: 2 })).error.message).toMatch(/protocol 1, and the caller 2/);
  for (const [line, code] of [
    ['{oops', -32700],
    ['[]', -32600],
    ['{"jsonrpc":"2.0","id":1,"method":"constructor"}', -32601],
    ['{"jsonrpc":"2.0","id":1,"method":"agent.run","params":[1]}', -32602],
    ['{"jsonrpc":"2.0","id":1,"method":"agent.run","params":{"message":"caf\xe9"}}', -32602],
  ] as const) {
    server.child.stdin.write(Buffer.from(`\r\n${line}\r\n`, 'latin1'));
    expect((await server.next()).error).toMatchObject({ code, data: { code: 'invalid_argument' } });
  }
  const { result } = await server.ask('initialize', { protocol: 1 });
  expect(result).toMatchObject({ protocol: 1, release: expect.stringMatching(/^\d+\.\d+\.\d+/) });
  expect((await server.ask('agent.run', { agent: 9, message: 'Hello' })).error.data.code).toBe('closed');
});

test('the handler runs in the caller, once, and only for the right digest', async () => {
  const { proposal, approval } = await withProposal();
  for (const wrong of [{ digest: 'f'.repeat(64) }, { digest: undefined }, { proposalId: 'another' }]) {
    expect((await server.ask('agent.confirm', { ...approval, ...wrong })).error.data.code).toBe('confirmation');
  }
  const call = await server.ask('agent.confirm', approval);
  expect(call).toMatchObject({ method: 'tool.handler', params: { agent: 1, function: 7, args: CALL.args, proposal } });
  server.send({ id: call.id, result: 'started' });
  expect((await server.next()).result).toMatchObject({ kind: 'answer', calls: [{ result: 'started' }] });
  expect((await server.ask('agent.confirm', approval)).error.data.code).toBe('confirmation');
});

test('a handler that passes its timeout is cancelled, and its late answer is dropped', async () => {
  const { approval } = await withProposal({ timeoutMs: 300 });
  const { id } = await server.ask('agent.confirm', approval);
  expect([await server.next(), await server.next()]).toMatchObject([
    { method: 'cancel', params: { id } },
    { result: { code: 'tool_failed' } },
  ]);
  server.send({ id, result: 'late' });
  expect(await server.ask('agent.reset', { agent: 1 })).toMatchObject({ id: 'agent.reset', result: null });
});

test('the caller can cancel a request', async () => {
  const { approval } = await withProposal();
  await server.ask('agent.confirm', approval);
  server.send({ method: 'cancel', params: { id: 'agent.confirm' } });
  expect(await server.next()).toMatchObject({ id: 'agent.confirm', error: { data: { code: 'aborted' } } });
});

test('requests that were piped in are answered before it ends', async () => {
  server = start();
  server.send({ id: 1, method: 'initialize', params: { protocol: 1 } });
  server.child.stdin.end();
  expect(await server.next()).toMatchObject({ id: 1, result: { protocol: 1 } });
  expect(await server.ended).toEqual([0, null]);
});

test('it ends when its input closes during a handler', async () => {
  const { approval } = await withProposal();
  await server.ask('agent.confirm', approval);
  server.child.stdin.end();
  expect(await server.ended).toEqual([0, null]);
});

test('it ends when nobody reads its output', async () => {
  await withProposal();
  server.child.stdout.destroy();
  server.send({ id: 1, method: 'agent.history', params: { agent: 1 } });
  expect(await server.ended).toEqual([0, null]);
});
