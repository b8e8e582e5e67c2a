// biome-ignore-all lint/suspicious/noTemplateCurlyInString: plans write placeholders this way
import { text } from 'node:stream/consumers';
import { beforeEach, describe, expect, test } from 'vitest';
import { assemble } from '../../web/apps/onboarding/assemble.ts';
import { fixtureJson, useAppsPage } from './support.ts';

const apps = useAppsPage();
const { profile, plan } = fixtureJson('bundle/extension.json');
const act = (operation, args) => ({ action_type: 'api_call', target: 'gitea', params: { operation, arguments: args } });

describe('HTTP', () => {
  const { bundle } = assemble(
    { ...profile, runtime: { ...profile.runtime, base_url: '', allowed_hosts: ['127.0.0.1'], request_timeout_s: 2 } },
    plan,
  );
  const repository = { id: 1, name: 'a', full_name: 'me/a', description: '', private: false };
  let received = [];
  let answer: (response) => void;
  beforeEach(() => {
    received = [];
    answer = (response) => response.end(JSON.stringify({ data: [repository] }));
    apps.server.routes['/api/'] = async (request, response) => {
      const { method, url, headers } = request;
      received.push({
        method,
        url,
        body: await text(request),
        cookie: headers.cookie,
        authorization: headers.authorization,
        origin: headers.origin,
      });
      if (method === 'GET') answer(response);
      else response.writeHead(204).end();
    };
  });
  const run = (options, how = 'probe') =>
    apps.page.evaluate(
      ([how, bundle, options]) => lib[how](bundle, options),
      [how, bundle, { variables: { GITEA_URL: apps.server.origin, GITEA_TOKEN: 's3cret' }, ...options }],
    );

  test.each(['probe', 'probeIsolated'])('%s sends nothing when an action has no permission', async (how) => {
    for (const allowActions of [undefined, 'true']) {
      await expect(run({ action: act('create_repository', { name: 'b' }), allowActions }, how)).rejects.toThrow(
        'needs permission',
      );
    }
    expect(received).toEqual([]);
  });

  test('permission alone only observes, and sends no cookie', async () => {
    await apps.page.context().addCookies([{ name: 'session', value: '1', url: apps.server.origin }]);
    expect(await run({ allowActions: true })).toMatchObject({
      action: null,
      observation: { element_ids: ['repo:me/a'], source: 'rest_api' },
    });
    expect(received).toEqual([
      { method: 'GET', url: '/api/v1/repos/search?limit=50', body: '', authorization: 'token s3cret' },
    ]);
  });

  test('arguments keep their types, absent ones are dropped, and the report hides secrets', async () => {
    const report = await run({
      allowActions: true,
      action: act('create_repository', { name: '${private} s3cret', private: true }),
    });
    expect(received[1].body).toBe('{"name":"${private} s3cret","private":true}');
    expect(report.action).toMatchObject({
      state_changed: false,
      action: { params: { arguments: { name: '${private} <redacted>' } } },
    });
    await run({ allowActions: true, action: act('delete_repository', { owner: 'a b', repo: 'c?d' }) });
    expect(received[4]).toMatchObject({ method: 'DELETE', url: '/api/v1/repos/a%20b/c%3Fd' });
  });

  test.each([
    ...['..', '.', '', 'a/b', 'a\\b'].map((repo) => [
      act('delete_repository', { owner: 'me', repo }),
      'goes into a path',
    ]),
    ...[{}, { name: 1 }, { name: 'a', admin: true }].map((args) => [act('create_repository', args), 'are not valid']),
    [{ ...act('create_repository', { name: 'a' }), target: 'other' }, 'the target "gitea"'],
    [act('drop_everything', {}), 'no operation'],
  ])('a bad action sends no write (%#)', async (action, message) => {
    await expect(run({ action, allowActions: true })).rejects.toThrow(message);
    expect(received.map(({ method }) => method)).toEqual(['GET']);
  });

  test('a missing variable, or a base URL on a host that is not allowed, sends nothing', async () => {
    await expect(run({ variables: { GITEA_URL: apps.server.origin } })).rejects.toThrow('GITEA_TOKEN is needed');
    await expect(run({ variables: { GITEA_URL: apps.server.otherSite, GITEA_TOKEN: 'x' } })).rejects.toThrow(
      'not among the allowed hosts',
    );
    expect(received).toEqual([]);
  });

  test.each([
    [(response) => response.writeHead(302, { location: '/api/moved' }).end(), 'redirect, which is refused'],
    [(response) => response.writeHead(401).end('{"message":"s3cret is wrong"}'), '401: <redacted> is wrong'],
    [(response) => response.end('<html>'), 'did not answer with JSON'],
    [(response) => response.end('{"data":[{"full_name":""}]}'), 'empty id'],
    [(response) => response.end('{}'), 'nothing at /data'],
    [() => {}, 'did not answer within 2 s'],
  ])('a bad answer is an error (%#)', async (respond, message) => {
    answer = respond;
    await expect(run({})).rejects.toThrow(message);
    expect(received).toHaveLength(1);
  });

  test('the isolated frame has no origin, and a service that refuses it fails the probe', async () => {
    await expect(run({}, 'probeIsolated')).rejects.toThrow(/isolated frame.*CORS/);
    expect(received).toMatchObject([{ method: 'OPTIONS', origin: 'null' }]);
    expect(await apps.page.locator('iframe').count()).toBe(0);
  });
});

test.each(['probe', 'probeIsolated'])('%s reads a JSON file and calls page functions', async (how) => {
  const evidence_refs = ['help'];
  const view = (id, probe) => ({
    id,
    description: '',
    probe: { ...probe, evidence_refs },
    element: { id_prefix: `${id}:`, id_pointer: '/id', type: id, evidence_refs },
    evidence_refs,
  });
  const { bundle } = assemble(
    {
      ...profile,
      evidence: [{ id: 'help', kind: 'command_help', locator: 'notes', excerpt: 'list, create' }],
      runtime: { allowed_executables: ['notes'] },
    },
    {
      summary: '',
      observation_views: [
        view('note', { transport: 'command_json', argv: ['/bin/notes', 'list'] }),
        view('user', { transport: 'json_file', path: 'me.json' }),
      ],
      operations: [
        {
          ...{ name: 'add', description: 'Add a note.', action_type: 'api_call', target: 'gitea', evidence_refs },
          parameters: [{ name: 'id', value_type: 'integer', minimum: 1 }],
          request: { transport: 'command_json', argv: ['notes', 'add', '--id=${id}'], stdin: { id: '${id}' } },
        },
      ],
    },
  );
  const { report, calls } = await apps.page.evaluate(
    async ([how, bundle, action]) => {
      const [stored, calls] = [[], []];
      const notes = (args, stdin) => (calls.push(args.join(' ')) && stdin ? stored.push(stdin) : stored);
      const documents = { 'me.json': new Blob(['\uFEFF{"id": "ann"}']) };
      return { report: await lib[how](bundle, { functions: { notes }, documents, action, allowActions: true }), calls };
    },
    [how, bundle, act('add', { id: 7 })],
  );
  expect(calls).toEqual(['list', 'add --id=7', 'list']);
  expect(report).toMatchObject({
    observation: { element_ids: ['note:7', 'user:ann'], source: 'hybrid_api' },
    action: { state_changed: true },
  });
});
