import { SaysoError } from '../../core/errors.ts';
import { type FrameMessage, type PageMessage, PROTOCOL } from '../../core/protocol.ts';
import { RELEASE, sameRelease } from '../../core/release.ts';
import type { Launch } from './connection.ts';
import { diagnose } from './diagnose.ts';

declare const __SAYSO_RUNTIME__: string | undefined;

/** A frame's first message is sent before its `load` event, though it may arrive a little after. */
const AFTER_LOAD_MS = 2000;
const HANDSHAKE_DEADLINE_MS = 60_000;

/** The runtime's folder, ending in a slash. By default it is `runtime/` beside this module. */
export function runtimeFolder(given?: string): URL {
  // Through a variable, or bundlers would look for a file of that name.
  const here = import.meta.url;
  const beside = typeof __SAYSO_RUNTIME__ === 'string' ? __SAYSO_RUNTIME__ : 'runtime/';
  const [path, base] = given === undefined ? [beside, here] : [`${given}/`.replace(/\/+$/, '/'), document.baseURI];
  const url = URL.canParse(path, base) ? new URL(path, base) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  const fix = 'Set the runtime option to the URL of the folder that `sayso runtime DIR` writes.';
  throw new SaysoError(given === undefined ? 'runtime' : 'invalid_argument', `${url ?? path} is not a web URL. ${fix}`);
}

function checkPage(): void {
  function refuse(reason: string): never {
    throw new SaysoError('runtime', `Sayso's runtime could not start. ${reason}`);
  }
  if (typeof document === 'undefined') refuse("Host.open() needs a page. In Node, import Host from 'sayso/node'.");
  if (origin === 'null') refuse('This page has no origin. Serve it over HTTPS, not from a file or a sandbox.');
  if (!isSecureContext) refuse('This page came over plain HTTP. Use HTTPS, or localhost.');
}

function createFrame(url: URL): HTMLIFrameElement {
  const frame = document.createElement('iframe');
  frame.title = 'Sayso runtime';
  frame.allow = 'cross-origin-isolated';
  frame.style.setProperty('display', 'none', 'important');
  frame.src = url.href;
  return frame;
}

/** Runs the worker inside a hidden frame, which brings its own isolation. */
export function launchInFrame(runtime?: string): Launch {
  checkPage();
  const folder = runtimeFolder(runtime);
  // Its service worker would take over the page too, in place of the page's own.
  if (location.href.startsWith(folder.href)) {
    throw new SaysoError('invalid_argument', `This page is inside ${folder}. Give the runtime a folder of its own.`);
  }
  const url = new URL(`frame.html?${new URLSearchParams({ release: RELEASE })}`, folder);

  return ({ port, signal, fail }) => {
    const frame = createFrame(url);
    let stage: 'silent' | 'loaded' | 'connected' = 'silent';
    let onPong: (() => void) | undefined;
    const timer = setTimeout(fail, HANDSHAKE_DEADLINE_MS, `${url} did not answer in time. Check the network.`);

    function tell(message: PageMessage, transfer: MessagePort[] = []): void {
      frame.contentWindow?.postMessage(message, url.origin, transfer);
    }

    function onMessage({ source, origin, data }: MessageEvent<FrameMessage | null>): void {
      if (source !== frame.contentWindow || !data?.sayso) return;
      if (origin !== url.origin) {
        fail(`${folder} answered from the origin ${origin}. Set the runtime option to its final address.`);
      } else if (data.sayso === 'failed') {
        fail(data.reason);
      } else if (data.sayso === 'pong') {
        onPong?.();
      } else if (stage === 'connected') {
        fail('Its frame was reloaded.');
      } else if (data.sayso === 'ready') {
        stage = 'connected';
        clearTimeout(timer);
        tell({ sayso: 'connect', protocol: PROTOCOL }, [port]);
      } else if (data.protocol !== PROTOCOL || !sameRelease(String(data.release), RELEASE)) {
        const releases = `This page has release ${RELEASE}, and ${folder} has another release, ${data.release}.`;
        fail(`${releases} Copy the folder again with \`sayso runtime DIR\`, and reload the page.`);
      } else {
        stage = 'loaded';
      }
    }

    async function checkSilence(): Promise<void> {
      const reason = stage === 'silent' && (await diagnose(url, folder));
      if (reason && stage === 'silent') fail(reason);
    }

    const removal = new MutationObserver((records) => {
      if (!frame.isConnected || records.some((record) => [...record.removedNodes].includes(frame))) {
        fail('Its frame was removed from the page.');
      }
    });
    addEventListener('message', onMessage, { signal });
    frame.addEventListener('load', () => setTimeout(checkSilence, AFTER_LOAD_MS), { signal });
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      removal.disconnect();
      frame.remove();
      port.close();
    });
    // Outside the body, it survives routers that replace the body.
    document.documentElement.append(frame);
    removal.observe(document.documentElement, { childList: true });
    removal.observe(document, { childList: true });

    return {
      ping: () =>
        new Promise((resolve) => {
          onPong = resolve;
          tell({ sayso: 'ping' });
        }),
    };
  };
}
