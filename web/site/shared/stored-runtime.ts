import { RELEASE } from '../../../core/release.ts';

/**
 * Whether the visitor has the runtime stored, but only in other releases than this one. A page starts no runtime but
 * its own, so this release would then not work offline.
 */
export async function isRuntimeBehind(siteRoot: URL): Promise<boolean> {
  const folder = new URL('runtime/', siteRoot);
  const name = `sayso-runtime ${folder.pathname}`;
  const frame = new URL(`frame.html?${new URLSearchParams({ release: RELEASE })}`, folder);
  return (await caches.has(name)) && !(await caches.match(frame, { cacheName: name, ignoreVary: true }));
}
