import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type GiteaServer, startGitea } from '../../cli/app/bench/gitea-server.ts';
import { gitea } from '../../web/apps/gitea/adapter.ts';
import { bench, FIXTURES, fixtureJson, giteaProgram, sayso, useAppsPage } from '../apps/support.ts';
import { withSharedData } from '../support/shared-data.ts';

const program = giteaProgram();
const initialStates = fixtureJson('tasks/initial/gitea.json');
const call = (method, endpoint, body = {}) => ({
  action_type: 'api_call',
  target: 'gitea_rest',
  params: { method, endpoint, body },
});
const valuesOf = ({ interactive_elements }) =>
  Object.fromEntries(interactive_elements.map(({ id, value }) => [id, value]));

describe.skipIf(!program)('with a real Gitea', { timeout: 240_000 }, () => {
  const apps = useAppsPage();
  const folder = mkdtempSync(join(tmpdir(), 'sayso-onboarding-'));
  let server: GiteaServer;
  let adapter: ReturnType<typeof gitea>;
  beforeAll(async () => {
    server = await startGitea(program, 'gardener');
    adapter = gitea({ ...server, initialStates });
  });
  afterAll(async () => {
    await server?.close();
    rmSync(folder, { recursive: true });
  });

  test('replay passes a task of ours, and doing nothing does not', async () => {
    const args = [join(FIXTURES, 'tasks/index.json'), '--software', 'gitea', '--gitea', server.baseUrl, '--raw'];
    const tasksOf = async (participant) =>
      (await bench([...args, '--participant', participant], { GITEA_TOKEN: server.token })).tasks;
    expect(await tasksOf('deterministic')).toMatchObject([{ success: true, raw_validation: { agrees: true } }]);
    expect(await tasksOf('idle')).toMatchObject([{ success: false, raw_validation: { agrees: true } }]);
  });

  test("another owner's public repository is not listed, but can be chosen", async () => {
    await adapter.setup('default');
    const user = { username: 'stranger', email: 'stranger@example.com', password: 'a-long-password-1' };
    await adapter.execute(call('POST', '/api/v1/admin/users', user));
    await adapter.execute(call('POST', '/api/v1/admin/users/stranger/repos', { name: 'theirs' }));
    const repositories = Object.keys(valuesOf(await adapter.observe())).filter((id) => id.startsWith('repo:'));
    expect(repositories.length).toBeGreaterThan(0);
    expect(repositories).not.toContain('repo:stranger/theirs');
    expect(await gitea({ ...server, repository: 'Stranger/theirs' }).context()).toMatchObject({ repo: 'theirs' });
    await adapter.execute(call('DELETE', '/api/v1/repos/stranger/theirs'));
  });

  test('every typed tool does what it says', async () => {
    await adapter.setup('with_closed_issue');
    expect(valuesOf(await adapter.observe())['issue:1'].state).toBe('closed');
    const steps = [
      ['create_label', { name: 'bug', color: 'red' }],
      ['create_milestone', { title: 'One', due: '2031-06-30' }],
      ['create_issue', { title: 'Second', body: 'Text' }],
      ['reopen_issue', { issue: 1 }],
      ['close_issue', { issue: 2 }],
      ['edit_issue', { issue: 2, title: 'Renamed' }],
      ['label_issue', { issue: 2, label: 'bug' }],
      ['set_milestone', { issue: 2, milestone: 'One' }],
      ['assign_issue', { issue: 2, user: 'gardener' }],
      ['comment', { issue: 2, comment: 'Seen' }],
      ['create_pull_request', { from: 'add-leeks', to: 'main' }],
      ['merge_pull_request', { pull_request: 3 }],
      ['create_release', { tag: 'v1' }],
      ['create_repository', { name: 'spare', private: true }],
      ['delete_repository', { repository: 'gardener/spare' }],
      ['update_repository', { repository: 'gardener/seed-list', description: 'Ours' }],
      ['open_repository', { repository: 'gardener/seed-list' }],
      ['list_repositories', {}],
    ];
    const { operations } = adapter.application;
    expect(steps.map(([name]) => name).sort()).toEqual(operations.map(({ name }) => name).sort());
    for (const [tool, args] of steps)
      await adapter.execute((await operations.find(({ name }) => name === tool).prepare(args)).action);
    await adapter.execute(
      call('POST', '/api/v1/repos/gardener/seed-list/issues', { title: 'Raw', labels: ['bug'], milestone: 1 }),
    );

    const state = await adapter.observe();
    const only = (type) => state.interactive_elements.filter((each) => each.type === type).map(({ value }) => value);
    expect(only('repository')).toMatchObject([{ description: 'Ours', owner: 'gardener' }]);
    expect(only('issue')).toMatchObject([
      { state: 'open', labels: [], assignees: [], milestone: null },
      { state: 'closed', title: 'Renamed', labels: ['bug'], assignees: ['gardener'], milestone: 'One' },
      { number: 4, labels: ['bug'], milestone: 'One' },
    ]);
    expect(only('pull_request')).toMatchObject([{ merged: true, head: 'add-leeks', base: 'main' }]);
    expect(only('label')).toMatchObject([{ color: '#ff0000' }]);
    expect(only('milestone')[0].due_on).toContain('2031-06-30');
    expect(only('comment')).toMatchObject([{ body: 'Seen', issue_number: 2 }]);
    expect(only('release')).toMatchObject([{ tag_name: 'v1' }]);
  });

  test('it refuses unsafe endpoints, cloning, and a reset that was not allowed', async () => {
    for (const endpoint of ['/api/v1/../x', '/api/v1/%2e%2e/x', `${server.baseUrl}/api/v1/user`, '/user/login']) {
      expect(await adapter.validate(call('GET', endpoint))).toBe(false);
    }
    await expect(adapter.execute(call('DELETE', '/api/v1/repos/gardener/absent'))).rejects.toThrow('answered 404');
    await expect(adapter.clone()).rejects.toThrow('cannot be cloned');
    await expect(gitea(server).setup()).rejects.toThrow('deletes repositories');
    await expect(gitea({ ...server, token: 'wrong' }).observe()).rejects.toThrow('answered 401');
    expect(JSON.stringify(await adapter.context())).not.toContain(server.token);
  });

  test("Gitea's own OpenAPI document becomes tools that count 2, 3, 2 in both environments", async () => {
    await adapter.setup('with_extra_repo');
    const at = (name) => join(folder, name);
    const write = (name, value) => writeFileSync(at(name), JSON.stringify(value)) ?? at(name);
    const swagger = write('swagger.json', await (await fetch(`${server.baseUrl}/swagger.v1.json`)).json());
    const generate = [
      ...['generate', '--openapi', swagger, '--out', at('bundle'), '--base-url', server.baseUrl],
      ...['--header', `Authorization: token \${ENV:GITEA_TOKEN}`],
      ...['--endpoint', 'GET /repos/search', 'POST /user/repos', 'DELETE /repos/{owner}/{repo}'],
    ];
    expect(await sayso(generate)).toMatchObject({ code: 0, stderr: '' });
    expect(await sayso(generate)).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });

    const act = (operation, args) => ({
      action_type: 'api_call',
      target: 'gitea',
      params: { operation, arguments: args },
    });
    const create = act('createCurrentUserRepo', { name: 'smoke', private: true });
    const remove = act('repoDelete', { owner: 'gardener', repo: 'smoke' });
    const bundle = readFileSync(at('bundle/extension.json'), 'utf8');
    const variables = { GITEA_TOKEN: server.token };
    async function probe(how, action) {
      const report = await apps.page.evaluate(
        ([how, bundle, options]) => lib[how](bundle, options),
        [how, bundle, { variables, action, allowActions: true }],
      );
      return write(`${how}-${action?.params.operation}.json`, report);
    }
    const page = [await probe('probe'), await probe('probe', create), await probe('probe', remove)];
    const isolated = [await probe('probeIsolated'), at('created.json')];
    const command = [
      'probe',
      at('bundle'),
      '--isolated',
      '--env',
      'GITEA_TOKEN',
      '--action',
      write('create.json', create),
      '--out',
      isolated[1],
    ];
    expect(await sayso(command, variables)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--allow-actions'),
    });
    expect(await sayso([...command, '--allow-actions'], variables)).toMatchObject({ code: 0, stderr: '' });
    isolated.push(await probe('probeIsolated', remove));

    const evidence = await sayso([
      'evidence-report',
      at('bundle'),
      '--profile',
      at('bundle/profile.json'),
      '--page',
      ...page,
      '--isolated',
      ...isolated,
    ]);
    const counts = { element_counts: [2, 3, 2], passed: 3, validated_state_changes: 2 };
    expect(JSON.parse(evidence.stdout)).toMatchObject({ ready: true, api_calls: 0, host: counts, docker: counts });
  });

  test('a page on another origin can use the adapter', async () => {
    const state = await apps.page.evaluate((options) => lib.gitea(options).observe(), {
      baseUrl: server.baseUrl,
      token: server.token,
    });
    expect(valuesOf(state)['repo:gardener/seed-list']).toMatchObject({ default_branch: 'main' });
  });
});

withSharedData('asil', "ASIL's tasks", (folder) => {
  const run = (...flags) => bench([join(folder, 'index.json'), '--participant', ...flags]);

  test.skipIf(!program)('replay passes all 30, and a second parser agrees', async () => {
    const result = await run('deterministic', '--raw');
    expect(result.aggregate).toMatchObject({ passed: 30, total_tasks: 30, success_rate: 1 });
    expect(result.tasks.filter(({ raw_validation }) => !raw_validation.agrees)).toEqual([]);
  });

  test.skipIf(!program)('doing nothing passes only the one that starts solved', async () => {
    const { tasks } = await run('idle');
    expect(tasks.filter(({ success, error }) => success || error).map(({ task_id }) => task_id)).toEqual(['gitea_04']);
  });
});
