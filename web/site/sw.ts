// Keeps the site for use without a network.
//
// A new release never takes over an open page: there is no `skipWaiting` and no forced reload, so a pending proposal
// outlives any update. Pages come from the network when there is one, so the next load is the new release.
// Models and memories live in other storage, which nothing here touches.

import { isRuntimeBehind } from './shared/stored-runtime.ts';

declare const __SITE_FILES__: string[];
declare const __SITE_VERSION__: string;

interface WorkerEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}

const ROOT = new URL('.', location.href);
/** Several copies of the site can share an origin, each under its own path. */
const CACHE_PREFIX = `sayso-site ${ROOT.pathname} `;
const CACHE = CACHE_PREFIX + __SITE_VERSION__;
const CONFIG = new URL('config.json', ROOT).href;
const FILES = new Set(__SITE_FILES__.map((file) => keyOf(new URL(file, ROOT))));
/** A network this slow is worse than none. */
const PATIENCE_MS = 3000;

/** Some hosts redirect `index.html` to its folder, and a redirected response cannot answer a navigation. */
function keyOf(url: URL): string {
  return url.origin + url.pathname.replace(/\/index\.html$/, '/');
}

/** All or nothing, so that what is stored is always one whole release. */
async function storeRelease(): Promise<void> {
  if (await isRuntimeBehind(ROOT)) throw new Error('This release waits until a page has stored its runtime.');
  const cache = await caches.open(CACHE);
  await cache.addAll([...FILES].map((url) => new Request(url, { cache: 'no-cache' })));
}

async function dropOtherReleases(): Promise<void> {
  const stale = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
}

async function respond(request: Request, key: string): Promise<Response> {
  const cache = await caches.open(CACHE).catch(() => undefined);
  const stored = await cache?.match(key, { ignoreVary: true });
  if (!stored) return fetch(request);
  if (request.mode !== 'navigate' && key !== CONFIG) return stored;

  const tooSlow = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => undefined), tooSlow]);
  if (!fresh || fresh.status >= 400) return stored;
  // A deployer edits the settings without making a release.
  if (key === CONFIG) await cache?.put(key, fresh.clone()).catch(() => {});
  return fresh;
}

function on(type: string, listener: (event: WorkerEvent) => void): void {
  addEventListener(type, listener as EventListener);
}

on('install', (event) => event.waitUntil(storeRelease()));
on('activate', (event) => event.waitUntil(dropOtherReleases()));
on('fetch', (event) => {
  // The runtime has a service worker of its own, and self-hosted models pass by untouched.
  const key = keyOf(new URL(event.request.url));
  if (event.request.method === 'GET' && FILES.has(key)) event.respondWith(respond(event.request, key));
});
