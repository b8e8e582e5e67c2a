import * as z from 'zod/mini';
import { isRecord } from '../../../core/json.ts';
import type { Args, Json } from '../../../core/types.ts';
import type { Action } from '../protocol.ts';
import { HttpError } from '../shared/http.ts';
import { refuse } from '../shared/refuse.ts';
import { anyJson, conform, filled, or, readAction } from '../shared/shape.ts';
import { API, type GiteaClient } from './client.ts';

export const TARGET = 'gitea_rest';

export interface Call {
  method: string;
  endpoint: string;
  body?: Json;
  /** `owner/name`, when the endpoint lies in a repository. */
  repository?: string;
  /** What follows the repository, without the query. */
  rest: string;
}

const MERGE_ATTEMPTS = 20;
const MERGE_PAUSE_MS = 500;

const callShape = z.object({
  method: z.pipe(or(z.string().check(z.toUpperCase()), 'GET'), z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE'])),
  endpoint: filled,
  body: z.optional(anyJson),
});

export function readCall(client: GiteaClient, action: Action): Call {
  const { action_type, target, params } = readAction(action);
  if (action_type !== 'api_call') refuse(`Gitea takes api_call and navigate actions, not ${action_type}.`);
  if (target !== TARGET) refuse(`The action's target is "${target}", but Gitea's is "${TARGET}".`);
  const { method, endpoint, body } = conform(callShape, params, "The action's params");
  client.check({ method, path: endpoint });
  if (!endpoint.startsWith(`${API}/`)) refuse(`The endpoint ${endpoint} does not start with ${API}/.`);
  const [, repository, rest = ''] =
    /^\/api\/v1\/repos\/(?!issues\/search)([^/?]+\/[^/?]+)\/?([^?]*)/.exec(endpoint) ?? [];
  const hasBody = method !== 'GET' && !(method === 'DELETE' && Object.keys(body ?? {}).length === 0);
  return { method, endpoint, body: hasBody ? (body ?? {}) : undefined, repository, rest };
}

export async function sendCall(client: GiteaClient, call: Call): Promise<Json> {
  const { method, endpoint, repository, rest } = call;
  const isAboutIssues = repository && /^(issues|pulls)\b/.test(rest) && isRecord(call.body);
  const body = isAboutIssues ? await withIds(client, repository, call.body as Args) : call.body;
  for (let attempt = 1; ; attempt++) {
    try {
      return await client.send(method, endpoint, body);
    } catch (error) {
      // Gitea declines to merge, having changed nothing, while it still checks a new pull request for conflicts.
      const isEarly = error instanceof HttpError && error.status === 405 && /try again later/i.test(error.message);
      if (!isEarly || attempt === MERGE_ATTEMPTS) throw error;
      await new Promise((resolve) => setTimeout(resolve, MERGE_PAUSE_MS));
    }
  }
}

/** Gitea wants ids, which count up across the whole server. People and tasks know names and positions. */
async function withIds(client: GiteaClient, repository: string, original: Args): Promise<Args> {
  const body = { ...original };
  if (Array.isArray(body.labels) && body.labels.length > 0) {
    const labels = await client.listPart(repository, 'labels');
    body.labels = body.labels.map((label) => {
      if (typeof label !== 'string') return label;
      return labels.find(({ name }) => name === label)?.id ?? refuse(`${repository} has no label "${label}".`);
    });
  }
  const { milestone } = body;
  if (milestone) {
    const milestones = await client.listPart(repository, 'milestones');
    const found =
      milestones.find(({ title }) => title === milestone) ??
      milestones[Number(milestone) - 1] ??
      milestones.find(({ id }) => id === milestone);
    body.milestone = found?.id ?? refuse(`${repository} has no milestone "${milestone}".`);
  }
  return body;
}
