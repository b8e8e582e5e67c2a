// Adds the headers that a static host does not send, and serves the stored runtime. It sees the frame's requests only.
import { frameUrl, isAsset, isWeights, runtimeCacheName } from '../../core/runtime-cache.ts';

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}

const FOLDER = new URL('.', location.href);

function isolate(response: Response): Response {
  if (response.status !== 200) return response;
  const headers = new Headers(response.headers);
  // Chromium isolates a frame by this alone.
  headers.set('Document-Isolation-Policy', 'isolate-and-require-corp');
  // Other browsers need an isolated page, which embeds only frames that have these.
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  headers.set('Cross-Origin-Resource-Policy', 'cross-origin');
  return new Response(response.body, { headers });
}

async function respond(event: FetchEvent, url: URL): Promise<Response> {
  const cache = await caches.open(runtimeCacheName(FOLDER)).catch(() => undefined);
  const release = url.searchParams.get('release');
  const stored = await cache
    ?.match(release ? frameUrl(release, FOLDER) : url, { ignoreVary: true })
    .catch(() => undefined);
  if (stored) return isolate(stored);
  const response = await fetch(event.request);
  if (cache && isAsset(response)) event.waitUntil(cache.put(url, response.clone()).catch(() => {}));
  return isolate(response);
}

addEventListener('install', () => (globalThis as unknown as { skipWaiting(): void }).skipWaiting());

addEventListener('fetch', (untyped) => {
  const event = untyped as FetchEvent;
  const url = new URL(event.request.url);
  // Model files pass by untouched, even when they are hosted inside the runtime folder.
  const isOurs = event.request.mode === 'navigate' || url.href.startsWith(`${FOLDER}assets/`);
  // So do the shipped weights, which the worker checks and stores.
  if (isOurs && !isWeights(url.href.slice(FOLDER.href.length))) event.respondWith(respond(event, url));
});
