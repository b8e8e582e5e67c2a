/** Past this, the runtime starts without its service worker, on one thread. */
const PATIENCE_MS = 5000;

export const SERVICE_WORKER = new URL('service-worker.js', location.href).href;

export function isControlled(): boolean {
  try {
    return navigator.serviceWorker.controller?.scriptURL === SERVICE_WORKER;
  } catch {
    return false;
  }
}

/** `serviceWorker.ready` will not do: it may stand for the page's own worker, whose scope is wider. */
async function activate(): Promise<boolean> {
  const registration = await navigator.serviceWorker.register(SERVICE_WORKER);
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker && worker.state !== 'activated' && worker.state !== 'redundant') {
    await new Promise((resolve) => worker.addEventListener('statechange', resolve, { once: true }));
  }
  return worker?.state === 'activated';
}

/**
 * Isolation is decided when a document loads, so the first visit has to load the frame again. The address
 * records that, so it cannot loop even where nothing can be stored. Resolves to whether a reload has begun.
 */
export async function reloadUnderServiceWorker(): Promise<boolean> {
  const url = new URL(location.href);
  if (isControlled() || url.searchParams.has('reloaded')) return false;
  const timeout = new Promise<boolean>((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  if (!(await Promise.race([activate().catch(() => false), timeout]))) return false;
  url.searchParams.set('reloaded', '');
  location.replace(url);
  return true;
}
