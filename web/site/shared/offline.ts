import { Host } from '../../host/index.ts';
import { siteRoot } from './config.ts';
import { isRuntimeBehind } from './stored-runtime.ts';

/** Keeps this release for use without a network. It downloads no model. */
export async function storeSite(): Promise<void> {
  const behind = await isRuntimeBehind(siteRoot);
  // The runtime stores itself whenever it is opened.
  if (behind) await (await Host.open({ runtime: new URL('runtime/', siteRoot).href })).close();
  const registration = await navigator.serviceWorker.register(new URL('sw.js', siteRoot));
  if (behind) await registration.update();
}
