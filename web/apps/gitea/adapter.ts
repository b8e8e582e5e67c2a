import { isRecord } from '../../../core/json.ts';
import type { Json } from '../../../core/types.ts';
import type { Adapter, Application, Rendering } from '../adapter.ts';
import { type Action, type Observation, observation } from '../protocol.ts';
import { drawElements, renderDrawing } from '../shared/picture.ts';
import { refuse, succeeds } from '../shared/refuse.ts';
import { count } from '../shared/words.ts';
import { type Call, readCall, sendCall, TARGET } from './call.ts';
import { GiteaClient, repositoryPath } from './client.ts';
import { contentsOf, repositoryElement } from './observe.ts';
import { Resetter } from './reset.ts';
import { giteaTools } from './tools.ts';

export interface GiteaOptions {
  baseUrl: string;
  token: string;
  /** `owner/name` of the repository to start in. Default: the first that the token's user owns. */
  repository?: string;
  /** What `setup` can build. It deletes repositories, so give this for a disposable server only. */
  initialStates?: object;
}

const EXPLORE = 'explore/repos';
const NAMED_REPOSITORIES = 20;

/** A live Gitea. From a page, the server must be on the same origin or allow this one by CORS. */
export function gitea(options: GiteaOptions): Adapter {
  return new Gitea(options);
}

class Gitea implements Adapter {
  readonly application: Application;
  readonly #client: GiteaClient;
  readonly #resetter?: Resetter;
  #repository?: string;
  #view?: string;

  constructor(options: GiteaOptions) {
    if (!isRecord(options)) refuse('gitea needs { baseUrl, token }.');
    const client = new GiteaClient(options.baseUrl, options.token);
    this.#client = client;
    this.#repository = options.repository;
    this.#resetter = options.initialStates && new Resetter(client, options.initialStates);
    this.application = {
      id: 'gitea',
      name: 'Gitea',
      description: 'A Git server with repositories, issues and pull requests.',
      actionTypes: ['api_call', 'navigate'],
      target: TARGET,
      destination: client.origin,
      private: true,
      operations: giteaTools(client, () => this.#current()),
      limitations: ['Issues, pull requests and the like are read for one repository at a time.'],
    };
  }

  async setup(state = 'default'): Promise<void> {
    const resetter =
      this.#resetter ?? refuse('setup deletes repositories. On a disposable server, pass initialStates to allow it.');
    ({ repository: this.#repository, view: this.#view } = await resetter.reset(state));
  }

  async observe(): Promise<Observation> {
    const repositories = (await this.#client.repositories()).map(repositoryElement);
    const names = repositories.map(({ label }) => label);
    const current = await this.#current(names);
    const contents = current ? await contentsOf(this.#client, current) : [];
    const tally = (type: string): string =>
      count(contents.filter((each) => each.type === type).length, type.replace('_', ' '));
    const listed = `${names.slice(0, NAMED_REPOSITORIES).join(', ')}${names.length > NAMED_REPOSITORIES ? ', …' : ''}`;
    const inside = current ? ` ${current} has ${tally('issue')} and ${tally('pull_request')}.` : '';
    const view = this.#view ?? current ?? EXPLORE;
    const views = [EXPLORE, ...names];
    return observation('Gitea', 'rest_api', {
      elements: [...repositories, ...contents],
      summary: `${count(names.length, 'repository', 'repositories')}${listed && `: ${listed}`}.${inside}`,
      state: { current_view: view, active_document: current ?? '' },
      navigation: {
        available_views: views.map((id) => ({ id, label: id, description: '' })),
        current_path: `/${view}`,
        breadcrumb: view.split('/'),
        reachable_from_here: views,
      },
    });
  }

  validate(action: Action): Promise<boolean> {
    return succeeds(() =>
      action.action_type === 'navigate' ? this.#repositoryOf(action.target) : readCall(this.#client, action),
    );
  }

  async execute(action: Action): Promise<Observation> {
    if (action?.action_type === 'navigate') {
      this.#repository = await this.#repositoryOf(action.target);
      this.#view = action.target.replace(/^\//, '');
    } else {
      const call = readCall(this.#client, action);
      this.#follow(call, await sendCall(this.#client, call));
    }
    return this.observe();
  }

  async clone(): Promise<Adapter> {
    return refuse('A live service cannot be cloned.');
  }

  async context(): Promise<Record<string, string>> {
    const [owner, repo] = (await this.#current())?.split('/') ?? [await this.#client.login()];
    return { owner, ...(repo && { repo }), base_url: this.#client.origin };
  }

  async render(): Promise<Rendering> {
    const state = await this.observe();
    return renderDrawing(drawElements(state), 'gitea', state.data_summary);
  }

  /** Once a repository is chosen, no other takes its place unasked, even if it is deleted. */
  async #current(known?: string[]): Promise<string | undefined> {
    const names = known ?? (await this.#client.repositories()).map(({ full_name }) => String(full_name));
    const own = `${await this.#client.login()}/`;
    const chosen = this.#repository;
    if (!chosen) return names.find((name) => name.startsWith(own));
    return names.find((name) => name.toLowerCase() === chosen.toLowerCase()) ?? this.#client.fullNameOf(chosen);
  }

  async #repositoryOf(view: string): Promise<string | undefined> {
    const [owner, name] = view.replace(/^\//, '').split('/');
    if (owner === 'explore') return this.#repository;
    if (!name) refuse(`"${view}" is not a view. Go to ${EXPLORE}, or to owner/name.`);
    await this.#client.send('GET', repositoryPath(`${owner}/${name}`));
    return `${owner}/${name}`;
  }

  /** The view goes where the call went, so that the next observation shows what it did. */
  #follow({ method, endpoint, repository, rest }: Call, answer: Json): void {
    const [part] = /^(issues|pulls|milestones|labels|releases)\b/.exec(rest) ?? [];
    const isCurrent = repository !== undefined && repository === this.#repository;
    if (/\/repos\/search\b/.test(endpoint) || (method === 'DELETE' && repository && rest === '')) {
      this.#view = EXPLORE;
    } else if (repository && part) {
      this.#repository = repository;
      this.#view = `${repository}/${part}`;
    } else if (isCurrent && rest === '' && isRecord(answer)) {
      this.#repository = String(answer.full_name);
      this.#view = this.#repository;
    }
  }
}
