import { isRecord } from '../../../core/json.ts';
import { checkLimit } from '../../../core/limits.ts';
import type { Args, Json } from '../../../core/types.ts';
import { HttpError, type HttpRequest, httpUrl, requestJson, type Service, urlOf } from '../shared/http.ts';
import { refuse } from '../shared/refuse.ts';

export const API = '/api/v1';
const PAGE_SIZE = 50;
const MOST_ITEMS = 5_000;

export const repositoryPath = (fullName: string): string =>
  `${API}/repos/${fullName.split('/').map(encodeURIComponent).join('/')}`;

/** The name of a label, a user, a milestone or a branch, from Gitea's record of it. */
export function nameIn(record: Json | undefined): string | null {
  return isRecord(record) ? String(record.login ?? record.ref ?? record.title ?? record.name) : null;
}

export class GiteaClient {
  readonly #service: Service;
  #user?: Args;
  #pageSize?: number;

  constructor(baseUrl: string, token: string) {
    const url = httpUrl(String(baseUrl)) ?? refuse('gitea needs a baseUrl that starts with http:// or https://.');
    if (typeof token !== 'string' || token.trim() === '') refuse('gitea needs an access token.');
    this.#service = {
      baseUrl: baseUrl.replace(/\/api\/v1\/?$/, ''),
      allowedHosts: [url.hostname],
      headers: { authorization: `token ${token.trim()}` },
      secrets: [token.trim()],
      timeoutMs: 20_000,
    };
    this.check({ method: 'GET', path: API });
  }

  get origin(): string {
    return new URL(this.#service.baseUrl).origin;
  }

  check(request: HttpRequest): void {
    urlOf(this.#service, request);
  }

  send(method: string, path: string, body?: Json): Promise<Json> {
    return requestJson(this.#service, { method, path, body });
  }

  async #me(): Promise<Args> {
    const user = this.#user ?? (await this.send('GET', `${API}/user`));
    this.#user = isRecord(user) ? user : refuse('The server did not answer as Gitea does.');
    return this.#user;
  }

  async login(): Promise<string> {
    return nameIn(await this.#me()) as string;
  }

  async #limit(): Promise<number> {
    this.#pageSize ??=
      Number(((await this.send('GET', `${API}/settings/api`)) as Args)?.max_response_items) || PAGE_SIZE;
    return this.#pageSize;
  }

  /** Every page. Some lists ignore paging, so a page ends the list unless it is full of new items. */
  async list(path: string, query: Args = {}): Promise<Args[]> {
    const items = new Map<Json, Args>();
    const limit = await this.#limit();
    for (let page = 1; items.size === (page - 1) * limit; page++) {
      const answer = await requestJson(this.#service, {
        method: 'GET',
        path,
        query: { ...query, page, limit },
      });
      const found = isRecord(answer) ? answer.data : answer;
      for (const item of Array.isArray(found) ? (found as Args[]) : []) items.set(item.id ?? item.name, item);
      checkLimit(path, items.size, MOST_ITEMS, 'items or more');
    }
    return [...items.values()];
  }

  /** A repository answers 404 for a part that is turned off, and for its pull requests while it is empty. */
  async listPart(repository: string, part: string): Promise<Args[]> {
    const query: Args = part === 'issues' ? { state: 'all', type: 'issues' } : { state: 'all' };
    try {
      const items = await this.list(`${repositoryPath(repository)}/${part}`, query);
      return items.sort((a, b) => Number(a.id) - Number(b.id));
    } catch (error) {
      if (error instanceof HttpError && error.status === 404) return [];
      throw error;
    }
  }

  /** Undefined if there is no such repository. */
  async fullNameOf(repository: string): Promise<string | undefined> {
    try {
      return String(((await this.send('GET', repositoryPath(repository))) as Args).full_name);
    } catch (error) {
      // One that has been renamed answers with a redirect.
      if (error instanceof HttpError && (error.status === 404 || error.status < 400)) return undefined;
      throw error;
    }
  }

  /** Those that the user owns or works on. A public server has far more. */
  async repositories(): Promise<Args[]> {
    return this.list(`${API}/repos/search`, { sort: 'id', uid: (await this.#me()).id });
  }
}
