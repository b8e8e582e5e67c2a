import { html, render } from 'lit';
import { messageOf } from '../../../core/errors.ts';
import type { Memory, Note, SttpDiagnostic, SttpProfile } from '../../../core/memory/index.ts';
import type { Progress } from '../../../core/types.ts';
import { SaysoMemory } from '../../elements/memory/memory.ts';
import { formatBytes } from '../../elements/shared/format.ts';
import { Host } from '../../host/index.ts';
import { hostOptions } from '../shared/config.ts';
import { find } from '../shared/find.ts';
import { sampleDraft, sampleNotes } from './samples.ts';

const noteStatus = find('#note [role=status]');

function showDownload({ stage, loaded, total }: Progress): void {
  if (stage !== 'download') return;
  noteStatus.textContent = loaded < total ? `Downloading: ${formatBytes(loaded)} of ${formatBytes(total)}` : '';
}

function offerNotes(memory: Memory): void {
  const input = find<HTMLTextAreaElement>('#note textarea');
  async function remember(notes: Note[]): Promise<boolean> {
    noteStatus.textContent = 'Remembering…';
    try {
      const stored = await memory.remember(notes);
      noteStatus.textContent = stored.some(({ status }) => status === 'created') ? 'Remembered.' : 'Already there.';
      return true;
    } catch (error) {
      noteStatus.textContent = messageOf(error);
      return false;
    }
  }
  find('#samples').addEventListener('click', () => remember(sampleNotes()));
  find('#note').addEventListener('submit', async (event) => {
    event.preventDefault();
    const text = input.value;
    // Emptied at once, so that a second click during the download does not store it twice.
    input.value = '';
    if (!(await remember([{ text }]))) input.value ||= text;
  });
}

async function offerSttp(memory: Memory): Promise<void> {
  const input = find<HTMLTextAreaElement>('#sttp textarea');
  function report(verdict: string, isGood: boolean, diagnostics: SttpDiagnostic[] = []): void {
    const lines = diagnostics.map(
      ({ span, message }) =>
        html`<p class="muted">${span && `Line ${span.line}, column ${span.column}: `}${message}</p>`,
    );
    render(html`<p class="notice ${isGood ? 'good' : 'error'}">${verdict}</p>${lines}`, find('#sttp [role=status]'));
  }
  async function submit(stores: boolean): Promise<void> {
    const request = { sttp: input.value, profile: find<HTMLSelectElement>('#sttp select').value as SttpProfile };
    const { node, diagnostics } = await memory.parseSttp(request);
    if (!node || !stores) return report(node ? 'Valid.' : 'Not valid.', node !== undefined, diagnostics);
    const { valid, status } = await memory.ingest({ ...request, sessionId: node.sessionId });
    report(!valid ? 'It cannot be stored.' : status === 'duplicate' ? 'Already there.' : 'Stored.', valid, diagnostics);
  }
  find('#sttp').addEventListener('submit', (event) => {
    event.preventDefault();
    submit(event.submitter?.getAttribute('value') === 'store').catch((error) => report(messageOf(error), false));
  });
  input.value ||= await memory.writeSttp(sampleDraft);
}

try {
  const host = await Host.open({ ...(await hostOptions()), onProgress: showDownload });
  find('#memories').append(Object.assign(new SaysoMemory(), { host }));
  offerNotes(host.memory);
  await offerSttp(host.memory);
  for (const button of document.querySelectorAll('button')) button.disabled = false;
} catch (error) {
  Object.assign(find('#problem'), { textContent: `Memory is off. ${messageOf(error)}`, hidden: false });
}
