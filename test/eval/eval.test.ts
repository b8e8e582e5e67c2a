import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { readCases, readTools } from '../../cli/eval/cases.ts';
import { evalCommand } from '../../cli/eval/index.ts';
import { judge } from '../../cli/eval/judge.ts';
import { formatReport, reportOn } from '../../cli/eval/report.ts';
import { evaluate } from '../../cli/eval/run.ts';
import { SaysoError } from '../../core/errors.ts';

const folder = mkdtempSync(join(tmpdir(), 'sayso-eval-'));
afterAll(() => rmSync(folder, { recursive: true }));
function file(content, name = 'cases.jsonl') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const tools = ['a', 'b'].map((name) => ({ name, description: '', parameters: {} }));
const line = (more = {}) => JSON.stringify({ request: 'Zoë', tools, expect: [], ...more });
const call = (tool, args = {}) => ({ tool, arguments: args, sources: {}, labels: {}, ungrounded: [] });

describe('reading', () => {
  const clean = `${line()}\n${line()}\n`;
  test.each([
    ['a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['blank lines', `\n${clean.replaceAll('\n', ' \n\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['a JSON array', `[${line()},\n${line()}]`],
  ])('%s reads like a clean file', async (_, content) => {
    expect(await readCases(file(content))).toEqual(await readCases(file(clean, 'clean.jsonl')));
  });

  test.each([
    ['', /is empty/],
    [`${line()}\n{"request": `, /:2: this is not JSON/],
    [Buffer.from(line(), 'latin1'), /is not text in UTF-8/],
    [line({ request: undefined }), /needs a "request"/],
    [line({ tools: undefined }), /pass --tools/],
    [line({ expect: undefined }), /"expect" must be a list/],
    [line({ expect: [{ name: 'c' }] }), /"c", which is no tool/],
    [line({ expect: [{ name: 'a', arguments: { n: 5 } }] }), /as in \[5\]/],
    [`${line({ id: 'x' })}\n${line({ id: 'x' })}`, /:2: the id "x" is used twice/],
  ])('a bad file is refused: %#', async (content, message) => {
    await expect(readCases(file(content))).rejects.toThrow(message);
  });

  test('MCP tools are named after their server', async () => {
    const read = await readTools('test/fixtures/schema/mcp-tools.jsonl');
    expect(new Set(read.map(({ name }) => name)).size).toBe(6);
    expect(read[0].name).toBe('example_library_search');
  });
});

describe('judging', () => {
  const wants = (...all) => ({ expect: all.map((args) => ({ name: 'a', arguments: args })) });
  const asks = (tool) => ({ calls: [], missing: { ...call(tool), parameters: ['n'] } });
  test.each([
    [wants({ s: ['New-York'], n: [1, ''] }), { calls: [call('a', { s: 'new york' })] }, undefined],
    [wants({ n: [1, 2] }, { n: [1] }), { calls: [call('a', { n: 1 }), call('a', { n: 2 })] }, undefined],
    [wants({ o: [{ n: [1] }] }), { calls: [call('a', { o: { n: 2 } })] }, 'wrong value'],
    [wants({ n: [5] }), { calls: [call('a', { n: '5' })] }, 'wrong value'],
    [wants({ n: [5] }), { calls: [call('a')] }, 'value left out'],
    [wants({}), { calls: [call('a', { n: 5 })] }, 'value not asked for'],
    [wants({}), { calls: [call('b')] }, 'wrong tool'],
    [wants({}), { calls: [call('a'), call('a')] }, 'wrong number of calls'],
    [wants({}), { calls: [] }, 'no tool chosen'],
    [wants({}), asks('a'), 'needless question'],
    [wants(), { calls: [call('a')] }, 'needless call'],
    [{ expect: [], missing: { name: 'a' } }, asks('a'), undefined],
    [{ expect: [], missing: { name: 'a' } }, asks('b'), 'wrong tool'],
    [{ expect: [], missing: { name: 'a' } }, { calls: [] }, 'no tool chosen'],
  ])('%#', (one, plan, cause) => {
    expect(judge(one, plan)?.cause).toBe(cause);
  });
});

test('the command reports causes and confusions, and writes predictions', async () => {
  async function plan({ request }) {
    if (request === 'long') throw new SaysoError('limit', 'Too long.');
    return { calls: [call(request)] };
  }
  const host = { agent: async () => ({ register() {}, plan, close() {} }), close() {} };
  const cases = file(['a', 'b', 'long'].map((request) => line({ request, expect: [{ name: 'a' }] })).join('\n'));
  const out = join(folder, 'out.jsonl');
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const run = (...flags) => evalCommand(async () => host).parseAsync([cases, ...flags], { from: 'user' });

  await run('--json', '--out', out);
  expect(JSON.parse(log.mock.lastCall[0])).toMatchObject({
    overall: { correct: 1, total: 3 },
    failures: [{ cause: 'wrong tool' }, { cause: 'error', detail: 'Too long.' }],
    confusions: [{ expected: 'a', chosen: 'b', count: 1 }],
  });
  expect(JSON.parse(readFileSync(out, 'utf8').split('\n')[1])).toMatchObject({ id: '2', calls: [{ name: 'b' }] });

  await run('--every', '2');
  expect(log.mock.lastCall[0]).toMatch(/overall +50\.0% {2}1\/2/);
  await expect(run('--out', cases)).rejects.toThrow(/overwrite/);
  log.mockRestore();
});

test('a tool that does not register is reported, and fails only the cases that need it', async () => {
  async function register({ name }) {
    if (name === 'b') throw new SaysoError('invalid_schema', 'No "if".');
  }
  const host = { agent: async () => ({ register, plan: async () => ({ calls: [call('a')] }), close() {} }) };
  const cases = await readCases(file(['a', 'b'].map((name) => line({ expect: [{ name }] })).join('\n')));
  const results = [];
  for await (const result of evaluate(host, cases)) results.push(result);
  expect(reportOn(results)).toMatchObject({
    overall: { correct: 1, total: 2 },
    failures: [{ id: '2', cause: 'error', detail: 'No "if".' }],
    refused: [{ tool: 'b', reason: 'No "if".' }],
  });
  expect(formatReport(reportOn(results))).toContain('did not register, and were left out\n  b: No "if".');
});
