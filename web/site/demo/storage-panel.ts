import { html, nothing, render } from 'lit';
import { messageOf } from '../../../core/errors.ts';
import type { SaysoAgent } from '../../elements/agent/agent.ts';
import { formatBytes } from '../../elements/shared/format.ts';
import type { HostInfo, ModelName, ModelStatus } from '../../host/index.ts';

const MODELS: Record<ModelName, { title: string; use: string }> = {
  reader: { title: 'Reader', use: 'Understands requests. It comes with this site.' },
  writer: { title: 'Writer', use: 'Writes text. You are asked before it is downloaded.' },
  examiner: { title: 'Examiner', use: 'Checks answers against their sources. The Policy page offers it.' },
  embedder: { title: 'Embedder', use: 'Finds memories by meaning. The assistant asks before it is downloaded.' },
};
const KEEPING: Record<HostInfo['storage'], string> = {
  persistent: 'Your browser has agreed to keep it.',
  evictable: 'Your browser may clear it when space runs low.',
  session: 'Storage is full or blocked here, so it lasts only until you leave.',
};

const size = (bytes: number): string => formatBytes(bytes, 'en');

function describe({ stored, storedBytes, downloadBytes }: ModelStatus): string {
  if (stored) return `Stored, ${size(storedBytes)}.`;
  const state = storedBytes > 0 ? 'Partly stored' : 'Not stored';
  return downloadBytes > 0 ? `${state}, ${size(downloadBytes)} to download.` : `${state}.`;
}

/** Shows which models are stored, and removes them. */
export function showStorage(section: HTMLElement, assistant: SaysoAgent): void {
  let info: HostInfo | undefined;
  let statuses: [ModelName, ModelStatus][] = [];

  function draw(sentence: string, removable = false): void {
    const running = info?.backend && `${info.backend === 'wasm' ? 'WebAssembly' : 'WebGPU'}, threads: ${info.threads}`;
    const rows = statuses.map(
      ([name, status]) =>
        html`<p><b>${MODELS[name].title}:</b> ${describe(status)} <span class="muted">${MODELS[name].use}</span></p>`,
    );
    render(
      html`<div class="card-heading">
          <h2>Storage</h2>
          ${running ? html`<span class="badge good">${running}</span>` : nothing}
        </div>
        <div class="card-heading">
          <div>
            <p role="status" tabindex="-1">${sentence}</p>
            ${rows}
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
      const names = Object.keys(MODELS) as ModelName[];
      statuses = await Promise.all(names.map(async (name) => [name, await host.models.status({ only: [name] })]));
      info = host.info;
      const bytes = statuses.reduce((sum, [, { storedBytes }]) => sum + storedBytes, 0);
      draw(
        bytes > 0 ? `Stored on this device: ${size(bytes)}. ${KEEPING[info.storage]}` : 'No model is stored.',
        bytes > 0,
      );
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
