import { RELEASE } from '../../core/release.ts';
import { frameUrl, isAsset, runtimeCacheName } from '../../core/runtime-cache.ts';
import { isControlled } from './register.ts';

/** Written into the frame by the build. Large files are fetched when first needed, and kept from then on. */
type Listing = { release: string; small: string[]; large: string[] };

/** A tab that is still open, or a page served from its own cache, may ask for the release before this one. */
const RELEASES_KEPT = 2;
/** A page waits no longer than this for a release to be stored. On a slow network, that goes on while it works. */
const PATIENCE_MS = 5000;
const FOLDER = new URL('.', location.href);
const FRAME = frameUrl(RELEASE, FOLDER);

function listingOf(html: Document): Listing {
  return JSON.parse(html.getElementById('files')?.textContent ?? '');
}

async function readListing(response?: Response): Promise<Listing> {
  return listingOf(new DOMParser().parseFromString((await response?.text()) ?? '', 'text/html'));
}

const absolute = (file: string): string => new URL(file, location.href).href;

/** What a large file has in common with its other versions. A model's weights may come in another number of parts. */
function kindOf(url: string): string {
  return url.replace(/-\w+\/([a-z]+)[^/]*$/, '/$1').replace(/-[\w-]{8}\.(?=\w+$)/, '.');
}

async function keep(cache: Cache, url: string): Promise<void> {
  if (await cache.match(url, { ignoreVary: true })) return;
  const response = await fetch(url);
  if (!isAsset(response)) throw new Error(`${url} is missing.`);
  await cache.put(url, response);
}

async function prune(cache: Cache): Promise<void> {
  const urls = (await cache.keys()).map((request) => request.url);
  const frames = urls.filter((url) => url.includes('?release=')).slice(-RELEASES_KEPT);
  const listings = await Promise.all(frames.map(async (url) => readListing(await cache.match(url))));
  const kept = new Set([...frames, ...listings.flatMap(({ small, large }) => [...small, ...large].map(absolute))]);
  await Promise.all(urls.filter((url) => !kept.has(url)).map((url) => cache.delete(url)));
}

async function store(): Promise<void> {
  const cache = await caches.open(runtimeCacheName(FOLDER));
  if (await cache.match(FRAME)) return;
  const inUse = new Set((await cache.keys()).map((request) => kindOf(request.url)));
  const { small, large } = listingOf(document);
  await Promise.all(small.map((file) => keep(cache, absolute(file))));
  // One at a time, so that little is fetched twice if the worker comes to need them meanwhile.
  for (const url of large.map(absolute)) if (inUse.has(kindOf(url))) await keep(cache, url);
  // The frame goes in last: once it is there, the release is whole.
  const frame = await fetch(FRAME);
  if ((await readListing(frame.clone())).release !== RELEASE) throw new Error('The runtime folder has changed.');
  await cache.put(FRAME, frame);
  await prune(cache);
}

/** Keeps this release for starting without a network. */
export async function storeRelease(): Promise<void> {
  if (!isControlled()) return;
  await Promise.race([
    store().catch((error) => console.warn('Sayso could not store its runtime, so it needs the network.', error)),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
  ]);
}
