import { type FrameMessage, type PageMessage, PROTOCOL, type WorkerStart } from '../../core/protocol.ts';
import { RELEASE } from '../../core/release.ts';
import { storeRelease } from './offline.ts';
import { reloadUnderServiceWorker } from './register.ts';

/** Until the page has spoken, its origin is unknown, and we say nothing private. */
let pageOrigin: string | undefined;

function tell(message: FrameMessage): void {
  parent.postMessage(message, pageOrigin ?? '*');
}

function startWorker(origin: string, port: MessagePort): void {
  const worker = new Worker(new URL('../../worker/index.ts', import.meta.url), { type: 'module', name: 'sayso' });
  const fail = (reason: string): void => {
    worker.terminate();
    tell({ sayso: 'failed', reason });
  };
  worker.addEventListener('error', (event) => {
    fail(
      event.message
        ? `Its worker crashed: ${event.message}`
        : "Its worker's script did not load. Copy the whole runtime folder, and allow worker-src 'self' there.",
    );
  });
  // A terminated worker fires no event, but the lock that it held comes free.
  worker.addEventListener('message', ({ data: lock }: MessageEvent<string>) => {
    navigator.locks.request(lock, () => fail('Its worker was ended, perhaps for lack of memory.')).catch(() => {});
  });
  worker.postMessage({ origin } satisfies WorkerStart, [port]);
}

function onMessage({ source, origin, data, ports }: MessageEvent<PageMessage | null>): void {
  if (source !== parent) return;
  if (origin === 'null') {
    tell({ sayso: 'failed', reason: 'The page has no origin. Serve it over HTTPS, not from a file or a sandbox.' });
  } else if (data?.sayso === 'connect' && data.protocol === PROTOCOL && !pageOrigin) {
    pageOrigin = origin;
    startWorker(origin, ports[0]);
  } else if (data?.sayso === 'ping' && origin === pageOrigin) {
    tell({ sayso: 'pong' });
  }
}

async function main(): Promise<void> {
  tell({ sayso: 'loaded', protocol: PROTOCOL, release: RELEASE });
  if (await reloadUnderServiceWorker()) return;
  addEventListener('message', onMessage);
  await storeRelease();
  tell({ sayso: 'ready' });
}

if (parent !== window) main();
