import { html, nothing, render } from 'lit';
import { messageOf } from '../../../core/errors.ts';
import type { SaysoAgent } from '../../elements/agent/agent.ts';
import { formatBytes } from '../../elements/shared/format.ts';
import type { HostInfo, ModelStatus } from '../../host/types.ts';

const KEEPING: Record<HostInfo['storage'], string> = {
  persistent: 'Your browser has agreed to keep it.',
  evictable: 'Your browser may clear it when space runs low.',
  session: 'Storage is full or blocked here, so it lasts only until you leave.',
};

function describe({ stored, storedBytes, downloadBytes }: ModelStatus, { storage }: HostInfo): string {
  const [kept, toFetch] = [storedBytes, downloadBytes].map((bytes) => formatBytes(bytes, 'en'));
  if (stored) return `Stored on this device: ${kept}. ${KEEPING[storage]}`;
  if (storedBytes > 0) return `Partly stored: ${kept}. Your next request offers the remaining ${toFetch}.`;
  return `Not stored. Your next request offers the download${downloadBytes ? ` of ${toFetch}` : ''}.`;
}

/** Shows which model is stored, and removes it. */
export function showStorage(section: HTMLElement, assistant: SaysoAgent): void {
  let info: HostInfo | undefined;

  function draw(sentence: string, removable = false): void {
    const running = info?.backend && `${info.backend === 'wasm' ? 'WebAssembly' : 'WebGPU'}, threads: ${info.threads}`;
    render(
      html`<div class="card-heading">
          <h2>Storage</h2>
          ${running ? html`<span class="badge good">${running}</span>` : nothing}
        </div>
        <div class="card-heading">
          <div>
            <p><code>${info?.model ?? 'The model'}</code></p>
            <p role="status" tabindex="-1">${sentence}</p>
            <p class="muted">Removing models keeps your lists, timers, notes and memories.</p>
          </div>
          <button ?disabled=${!removable} @click=${() => refresh({ remove: true })}>Remove models</button>
        </div>`,
      section,
    );
  }

  async function refresh({ remove = false } = {}): Promise<void> {
    try {
      const host = await assistant.getHost();
      if (remove) {
        section.querySelector<HTMLElement>('[role=status]')?.focus();
        draw('Removing…');
        await host.models.remove();
      }
      const status = await host.models.status();
      info = host.info;
      draw(describe(status, info), status.storedBytes > 0);
    } catch (error) {
      draw(messageOf(error), remove);
    }
  }

  draw('Checking…');
  // Opening the host loads the runtime, which a visitor who only glances at the page does not need.
  new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && refresh()).observe(section);
  assistant.addEventListener('sayso-outcome', () => refresh());
  // The runtime stores itself when first opened, and an installed app must start without a network.
  addEventListener('appinstalled', () => refresh());
}
