import * as z from 'zod/mini';
import { refuse } from '../shared/refuse.ts';
import { conform, filled, members, or, strings } from '../shared/shape.ts';
import { encode, toBase64 } from '../shared/text.ts';
import { API, type GiteaClient, repositoryPath } from './client.ts';

const repositoryShape = z.looseObject({ name: filled });
const records = or(z.array(members), []);

const statesShape = z.object({
  baseline: z.object({
    absent_repos: strings,
    fresh_repo: repositoryShape,
    branch: z.optional(
      z.object({
        name: filled,
        from: filled,
        commit: z.optional(z.object({ path: filled, message: filled, content: z.string() })),
      }),
    ),
    current_view: z.optional(z.string()),
  }),
  states: z.record(
    z.string(),
    z.object({
      repos: or(z.array(repositoryShape), []),
      labels: records,
      milestones: records,
      issues: records,
      current_view: z.optional(z.string()),
    }),
  ),
});

/** Builds named states on a disposable server. It deletes the repositories that they name, and any made since. */
export class Resetter {
  readonly #client: GiteaClient;
  readonly #states: z.infer<typeof statesShape>;
  #spared?: Set<string>;

  constructor(client: GiteaClient, states: unknown) {
    this.#client = client;
    this.#states = conform(statesShape, states, 'The description of the initial states');
  }

  async reset(name: string): Promise<{ repository: string; view: string }> {
    const { baseline, states } = this.#states;
    if (!Object.hasOwn(states, name))
      refuse(`There is no initial state "${name}". There are: ${Object.keys(states).join(', ')}.`);
    const state = states[name];
    const client = this.#client;
    const repository = `${await client.login()}/${baseline.fresh_repo.name}`;
    const path = repositoryPath(repository);

    await this.#clear();
    for (const wanted of [baseline.fresh_repo, ...state.repos])
      await client.send('POST', `${API}/user/repos`, wanted as never);
    await this.#addBranch(path);
    for (const part of ['labels', 'milestones'] as const) {
      for (const record of state[part]) await client.send('POST', `${path}/${part}`, record);
    }
    for (const issue of state.issues)
      await client.send('POST', `${path}/issues`, { ...issue, closed: issue.state === 'closed' });
    // The list of repositories is reached only by asking for it, or a task to list them would start solved.
    const view = [state.current_view, baseline.current_view].find((each) => each?.startsWith(repository));
    return { repository, view: view ?? repository };
  }

  async #clear(): Promise<void> {
    const { baseline, states } = this.#states;
    const owner = await this.#client.login();
    const wanted = [baseline.fresh_repo, ...Object.values(states).flatMap(({ repos }) => repos)].map(
      ({ name }) => name,
    );
    const named = [...baseline.absent_repos, ...wanted].map((name) => `${owner}/${name}`);
    const present = (await this.#client.repositories()).map(({ full_name }) => String(full_name));
    this.#spared ??= new Set(present.filter((name) => !named.includes(name)));
    for (const name of present) {
      if (!this.#spared.has(name)) await this.#client.send('DELETE', repositoryPath(name));
    }
  }

  async #addBranch(path: string): Promise<void> {
    const { branch } = this.#states.baseline;
    if (!branch) return;
    await this.#client.send('POST', `${path}/branches`, { new_branch_name: branch.name, old_branch_name: branch.from });
    if (!branch.commit) return;
    const { message, content } = branch.commit;
    const file = `${path}/contents/${branch.commit.path}`;
    const old = (await this.#client.send('GET', file).catch(() => null)) as { sha: string } | null;
    const body = { branch: branch.name, message, content: toBase64(encode(content)), ...(old && { sha: old.sha }) };
    await this.#client.send(old ? 'PUT' : 'POST', file, body);
  }
}
