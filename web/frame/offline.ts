import { RELEASE } from '../../core/release.ts';
import { frameUrl, isAsset, runtimeCacheName } from '../../core/runtime-cache.ts';
import { isControlled } from './register.ts';

/** Written into the frame by the build. Large files are fetched when first needed, and kept from then on. */
type Listing = { release: string; small: string[]; large: string[] };

/** A tab that is still open, or a page served from its own cache, may ask for the release before this one. */
const RELEASES_KEPT = 2;
const FOLDER = new URL('.', location.href);
const FRAME = frameUrl(RELEASE, FOLDER);

function listingOf(html: Document): Listing {
  return JSON.parse(html.getElementById('files')?.textContent ?? '');
}

async function readListing(response?: Response): Promise<Listing> {
  return listingOf(new DOMParser().parseFromString((await response?.text()) ?? '', 'text/html'));
}

const absolute = (file: string): string => new URL(file, location.href).href;
const withoutHash = (url: string): string => url.replace(/-[\w-]{8}\.(?=\w+$)|-\w+\/(?=[^/]+$)/, '.');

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
  const stored = (await cache.keys()).map((request) => request.url);
  const { small, large } = listingOf(document);
  const inUse = large.filter((file) => stored.map(withoutHash).includes(withoutHash(absolute(file))));
  const missing = [...small, ...inUse].map(absolute).filter((url) => !stored.includes(url));
  await Promise.all(
    missing.map(async (url) => {
      const response = await fetch(url);
      if (!isAsset(response)) throw new Error(`${url} is missing.`);
      await cache.put(url, response);
    }),
  );
  // The frame goes in last: once it is there, the release is whole.
  const frame = await fetch(FRAME);
  if ((await readListing(frame.clone())).release !== RELEASE) throw new Error('The runtime folder has changed.');
  await cache.put(FRAME, frame);
  await prune(cache);
}

/** Keeps this release for starting without a network. */
export async function storeRelease(): Promise<void> {
  if (!isControlled()) return;
  await store().catch((error) => console.warn('Sayso could not store its runtime, so it needs the network.', error));
}
