import { messageOf, SaysoError } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { checkLimit } from '../../../core/limits.ts';
import type { Args, Json } from '../../../core/types.ts';
import { redact } from './redact.ts';
import { refuse } from './refuse.ts';
import { clip } from './words.ts';

export interface Service {
  baseUrl: string;
  allowedHosts: string[];
  headers: Record<string, string>;
  /** Kept out of error messages. */
  secrets: string[];
  timeoutMs: number;
}

export interface HttpRequest {
  method: string;
  path: string;
  query?: Args;
  body?: Json;
}

const LARGEST_RESPONSE = 32 * 1024 * 1024;

export class HttpError extends SaysoError {
  status: number;

  constructor(status: number, message: string) {
    super('runtime', message);
    this.status = status;
  }
}

/** Why a path could lead away from the service's base URL. */
export function pathProblem(path: string): string | undefined {
  if (!path.startsWith('/')) return 'must start with a slash, and name no scheme or host';
  if (path.startsWith('//')) return 'must not name a host';
  if (path.includes('#')) return 'must not have a fragment';
  if (/[\\\p{Cc}]/u.test(path)) return 'must not hold a backslash or a control character';
  // Servers decode before they resolve, some of them twice, and browsers drop trailing spaces.
  const route = path.split('?')[0].replace(/%(25)+/g, '%');
  const segments = route.split(/\/|%2f|%5c/i).map((segment) => segment.trim());
  if (segments.some((segment) => segment !== '.' && /^(\.|%2e){1,2}$/i.test(segment))) {
    return 'must not have a ".." segment, or an encoded dot segment';
  }
  return undefined;
}

export function httpUrl(text: string): URL | undefined {
  return /^https?:\/\/[^/\\]/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

export function isAllowedHost(url: URL, allowedHosts: string[]): boolean {
  const bare = (host: string): string => host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
  return allowedHosts.some((host) => bare(host) === bare(url.hostname));
}

export function urlOf(service: Service, { path, query = {} }: HttpRequest): URL {
  const base = httpUrl(service.baseUrl) ?? refuse('The base URL must start with http:// or https:// and name a host.');
  if (base.username || base.password) refuse('The base URL must not hold credentials. Pass them in a header.');
  const problem = pathProblem(path);
  if (problem) refuse(`The path ${JSON.stringify(clip(path, 200))} ${problem}.`);
  const url = new URL(base.origin + base.pathname.replace(/\/+$/, '') + path);
  if (!isAllowedHost(url, service.allowedHosts)) refuse(`The host ${url.hostname} is not among the allowed hosts.`);
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value].flat().filter((each) => each !== null)) {
      url.searchParams.append(name, typeof item === 'string' ? item : JSON.stringify(item));
    }
  }
  return url;
}

/** Sends no cookie and follows no redirect. An empty answer is null. */
export async function requestJson(service: Service, request: HttpRequest): Promise<Json> {
  const url = urlOf(service, request);
  const subject = `${request.method} ${url.origin}${url.pathname}`;
  const { response, text } = await exchange(service, url, request, subject);
  if (response.type === 'opaqueredirect' || (response.status >= 300 && response.status < 400)) {
    throw new HttpError(response.status, `${subject} answered with a redirect, which is refused. Use the final URL.`);
  }
  const answer = text.trim() === '' ? null : parseOrUndefined(text);
  if (!response.ok) {
    const said = isRecord(answer) && typeof answer.message === 'string' ? answer.message : redact(answer ?? '');
    const reason = clip(redact(typeof said === 'string' ? said : JSON.stringify(said), service.secrets), 300);
    throw new HttpError(response.status, `${subject} answered ${response.status}${reason ? `: ${reason}` : '.'}`);
  }
  if (answer === undefined) throw new HttpError(response.status, `${subject} did not answer with JSON.`);
  return answer;
}

async function exchange(
  service: Service,
  url: URL,
  { method, body }: HttpRequest,
  subject: string,
): Promise<{ response: Response; text: string }> {
  const signal = AbortSignal.timeout(service.timeoutMs);
  try {
    const headers = new Headers(service.headers);
    if (!headers.has('accept')) headers.set('accept', 'application/json');
    if (body !== undefined && !headers.has('content-type')) headers.set('content-type', 'application/json');
    const response = await fetch(url, {
      method,
      headers,
      body: body === undefined ? undefined : JSON.stringify(body),
      cache: 'no-store',
      credentials: 'omit',
      redirect: 'manual',
      referrerPolicy: 'no-referrer',
      signal,
    });
    return { response, text: await boundedText(response, subject) };
  } catch (error) {
    if (error instanceof SaysoError) throw error;
    const cause = signal.aborted
      ? `did not answer within ${service.timeoutMs / 1000} s`
      : `failed (${redact(messageOf(error), service.secrets)}). Check that the service is up and allows this origin by CORS`;
    throw new SaysoError('runtime', `${subject} ${cause}.`);
  }
}

async function boundedText(response: Response, subject: string): Promise<string> {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      checkLimit(`The answer to ${subject}`, size, LARGEST_RESPONSE, 'bytes or more');
      controller.enqueue(chunk);
    },
  });
  const reader = response.body?.pipeThrough(counter).getReader();
  const decoder = new TextDecoder();
  let text = '';
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    text += decoder.decode(part.value, { stream: true });
  }
  return text + decoder.decode();
}

function parseOrUndefined(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
