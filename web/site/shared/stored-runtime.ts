import { RELEASE } from '../../../core/release.ts';
import { frameUrl, runtimeCacheName } from '../../../core/runtime-cache.ts';

/**
 * Whether the visitor has the runtime stored, but only in other releases than this one. A page starts no runtime but
 * its own, so this release would then not work offline.
 */
export async function isRuntimeBehind(siteRoot: URL): Promise<boolean> {
  const folder = new URL('runtime/', siteRoot);
  const name = runtimeCacheName(folder);
  const frame = frameUrl(RELEASE, folder);
  return (await caches.has(name)) && !(await caches.match(frame, { cacheName: name, ignoreVary: true }));
}
