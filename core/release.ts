import { version } from '../package.json';

declare const __SAYSO_BUILD__: string | undefined;

/** Names the code exactly: the version, and after a build a hash of the sources too. */
export const RELEASE: string = typeof __SAYSO_BUILD__ === 'string' ? `${version}-${__SAYSO_BUILD__}` : version;

/** Code that runs from source has no hash, and goes with any build of its version. */
export function sameRelease(a: string, b: string): boolean {
  return a === b || a.startsWith(`${b}-`) || b.startsWith(`${a}-`);
}
