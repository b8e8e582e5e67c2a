// What the frame and its service worker agree on. A service worker outlives releases, so this must not change.

/** Files other than the frame have their hash in their name, so releases can share one cache without mixing. */
export function openCache(): Promise<Cache> {
  return caches.open(`sayso-runtime ${new URL('.', location.href).pathname}`);
}

export function frameUrl(release: string): string {
  return new URL(`frame.html?${new URLSearchParams({ release })}`, location.href).href;
}

/** Hosts that route every path to their app answer for a missing file with a page, and status 200. */
export function isAsset(response: Response): boolean {
  return response.status === 200 && !response.headers.get('content-type')?.includes('text/html');
}
