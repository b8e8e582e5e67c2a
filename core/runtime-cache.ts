// What the frame, its worker and its service worker agree on. A service worker outlives releases, so this must not change.

/** The models whose weights lie in the runtime folder. */
export const SHIPPED = ['reader', 'examiner'] as const;
export type Shipped = (typeof SHIPPED)[number];

/** How the folder of a model's weights begins, within the runtime's. Their version follows. */
export function weightsPrefix(model: Shipped): string {
  return `assets/${model}-`;
}

/** A model's code may have a name that begins alike, but lies in no folder of its own. */
export function isWeights(path: string, models: readonly Shipped[] = SHIPPED): boolean {
  return models.some(
    (model) => path.startsWith(weightsPrefix(model)) && path.includes('/', weightsPrefix(model).length),
  );
}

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
