// What the frame, its worker and its service worker agree on. A service worker outlives releases, so this must not change.

/** How the folder of the reader's weights begins, within the runtime's. Their version follows. */
export const READER_PREFIX = 'assets/reader-';

/** Files other than the frame have their hash in their name, so releases can share one cache without mixing. */
export function runtimeCacheName(runtimeFolder: URL): string {
  return `sayso-runtime ${runtimeFolder.pathname}`;
}

export function frameUrl(release: string, runtimeFolder: URL): string {
  return new URL(`frame.html?${new URLSearchParams({ release })}`, runtimeFolder).href;
}

/** Hosts that route every path to their app answer for a missing file with a page, and status 200. */
export function isAsset(response: Response): boolean {
  return response.status === 200 && !response.headers.get('content-type')?.includes('text/html');
}
