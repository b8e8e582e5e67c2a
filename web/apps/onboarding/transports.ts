import { SaysoError } from '../../../core/errors.ts';
import { ownEntry } from '../../../core/json.ts';
import { checkLimit } from '../../../core/limits.ts';
import { decodeText } from '../../../core/text/decode.ts';
import type { Args, Json } from '../../../core/types.ts';
import { DOCUMENT_LIMITS } from '../documents/limits.ts';
import { parseExact } from '../shared/exact-json.ts';
import { type HttpRequest, requestJson, type Service, urlOf } from '../shared/http.ts';
import { refuse } from '../shared/refuse.ts';
import { asText, basename, fill, fillPath, VARIABLE } from './template.ts';
import type { Environment, PlanProbe, PlanRequest, Profile } from './types.ts';

/** A request with its arguments filled in and checked, not yet sent. */
export interface Ready {
  description: string;
  send(): Promise<Json>;
}

export function baseUrlOf({ runtime }: Profile, { variables }: Environment): string {
  return ownEntry(variables, runtime.base_url_env) || runtime.base_url;
}

export function variablesOf({ runtime }: Profile): string[] {
  return Object.values(runtime.headers).flatMap((value) => Array.from(value.matchAll(VARIABLE), ([, name]) => name));
}

export function secretsOf(profile: Profile, { variables }: Environment): string[] {
  return variablesOf(profile).flatMap((name) => ownEntry(variables, name) ?? []);
}

function serviceOf(profile: Profile, environment: Environment): Service {
  const { base_url_env, allowed_hosts, headers, request_timeout_s } = profile.runtime;
  const missing = (name: string): never => refuse(`The variable ${name} is needed, and was not given.`);
  const resolve = (value: string): string =>
    value.replace(VARIABLE, (_, name) => ownEntry(environment.variables, name) || missing(name));
  return {
    baseUrl: baseUrlOf(profile, environment) || missing(base_url_env),
    allowedHosts: allowed_hosts,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, resolve(value)])),
    secrets: secretsOf(profile, environment),
    timeoutMs: request_timeout_s * 1000,
  };
}

export function prepare(use: PlanProbe | PlanRequest, args: Args, profile: Profile, environment: Environment): Ready {
  if (use.transport === 'json_file')
    return { description: `Read ${use.path}`, send: () => readDocument(use.path, environment) };
  if (use.transport === 'command_json') {
    const name = basename(use.argv[0]);
    const rest = (fill(use.argv.slice(1), args) as Json[]).map(asText);
    const stdin = 'stdin' in use ? (fill(use.stdin, args) ?? null) : null;
    const run = ownEntry(environment.functions, name) ?? refuse(`The page gave no function named ${name}.`);
    return {
      description: `Call ${[name, ...rest].join(' ')}`,
      send: () => callFunction(name, () => run(rest, stdin), profile.runtime.request_timeout_s),
    };
  }
  const service = serviceOf(profile, environment);
  const body = 'body' in use ? fill(use.body, args) : undefined;
  const request: HttpRequest = {
    method: use.method,
    path: fillPath(use.path, args),
    query: fill(use.query, args) as Args,
    body: use.method === 'DELETE' && JSON.stringify(body) === '{}' ? undefined : body,
  };
  const { origin, pathname } = urlOf(service, request);
  return { description: `Send ${use.method} ${origin}${pathname}`, send: () => requestJson(service, request) };
}

export async function readDocument(path: string, { documents }: Environment): Promise<Json> {
  const granted =
    ownEntry(documents, path) ??
    ownEntry(documents, path.replace(/^\.\//, '')) ??
    refuse(`The page granted no document ${path}.`);
  const content = typeof granted === 'function' ? await granted() : granted;
  if (content instanceof Blob) {
    checkLimit(path, content.size, DOCUMENT_LIMITS.fileBytes, 'bytes');
    return parseExact(decodeText(new Uint8Array(await content.arrayBuffer()), path), path) as Json;
  }
  return typeof content === 'string' ? (parseExact(content, path) as Json) : structuredClone(content);
}

async function callFunction(name: string, call: () => unknown, seconds: number): Promise<Json> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new SaysoError('runtime', `${name} did not answer within ${seconds} s.`)),
      seconds * 1000,
    );
  });
  try {
    const result = await Promise.race([call(), late]);
    // A function that stands in for a program may answer with its output, as text.
    if (typeof result === 'string' && /^\s*[[{]/.test(result))
      return parseExact(result, `The answer of ${name}`) as Json;
    return JSON.parse(JSON.stringify(result) ?? 'null');
  } finally {
    clearTimeout(timer);
  }
}
