import { html, nothing, render, type TemplateResult } from 'lit';
import { messageOf } from '../../../core/errors.ts';
import { parseJson } from '../../../core/gate/policy/parse.ts';
import { type Generate, type Policy, type RunResult, runPolicy, validatePolicy } from '../../../policies/index.ts';
import { formatBytes } from '../../elements/shared/format.ts';
import { Host } from '../../host/index.ts';
import { hostOptions } from '../shared/config.ts';
import { PRESETS } from './presets.ts';
import { headline, issuesView, resultView } from './view.ts';

const TYPING_PAUSE_MS = 200;

const element = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const [editor, prompt, candidate] = ['policy', 'prompt', 'candidate'].map(element<HTMLTextAreaElement>);
const preset = element<HTMLSelectElement>('preset');

const examining = element<HTMLInputElement>('examine');

let opened: Host | undefined;
/** Each check stops the one before it, so that a slow result never replaces a newer one. */
let running = new AbortController();
let typing: ReturnType<typeof setTimeout> | undefined;

function show(view: TemplateResult, status: string): void {
  render(view, element('result'));
  element('status').textContent = status;
}

async function openHost(signal: AbortSignal): Promise<Host> {
  opened ??= await Host.open({ ...(await hostOptions()), signal });
  return opened;
}

function restart(): AbortSignal {
  clearTimeout(typing);
  running.abort();
  running = new AbortController();
  return running.signal;
}

/** The button stays in place as its label changes, so that it keeps the keyboard's focus. */
function offer(result: RunResult, label: string, act: () => unknown, note: string): void {
  const control = html`<div class="row"><button class="primary" @click=${act}>${label}</button><span class="muted">${note}</span></div>`;
  show(resultView(result, control), `${headline(result)}. ${note}`);
}

async function check(signal = restart(), generate?: Generate): Promise<void> {
  try {
    const policy = parseJson(editor.value, 'The policy') as Policy;
    const { valid, issues } = validatePolicy(policy);
    if (!valid) return show(issuesView(issues), 'The policy has errors.');
    if (candidate.value.trim() === '') return show(html`<p class="notice">Paste an answer to check it.</p>`, '');
    const examine = examining.checked && (await openHost(signal)).examine;
    const result = await runPolicy({
      policy,
      prompt: prompt.value,
      candidate: candidate.value,
      generate,
      examine,
      signal,
    });
    signal.throwIfAborted();
    if (generate || result.final_answer !== null) return show(resultView(result, nothing), headline(result));
    offer(result, 'Try the model', () => useModel(result), 'It runs on this device.');
  } catch (error) {
    if (!signal.aborted) show(html`<p class="notice error">${messageOf(error)}</p>`, messageOf(error));
  }
}

async function useModel(result: RunResult, mayDownload = false): Promise<void> {
  const signal = restart();
  const working = (note: string): void => {
    if (!signal.aborted) offer(result, 'Stop', () => check(), note);
  };
  try {
    working('Starting…');
    const host = await openHost(signal);
    const { stored, downloadBytes } = await host.models.status({ only: ['writer'] });
    signal.throwIfAborted();
    if (!stored && !mayDownload) {
      const label = `Download ${downloadBytes ? formatBytes(downloadBytes, 'en') : 'the model'}`;
      return offer(result, label, () => useModel(result, true), 'It is fetched once, and kept on this device.');
    }
    await host.models.load({
      only: ['writer'],
      signal,
      onProgress: ({ loaded, total }) => working(`Loading the model: ${Math.floor((100 * loaded) / (total || 1))}%`),
    });
    working('Rewriting and checking again…');
    await check(signal, host.generate.bind(host));
  } catch (error) {
    if (!signal.aborted) offer(result, 'Try again', () => useModel(result), messageOf(error));
  }
}

function fill(answer: 'good' | 'bad'): void {
  const example = PRESETS[preset.selectedIndex];
  [prompt.value, candidate.value] = [example.prompt, example[answer]];
  check();
}

function choose(): void {
  const { adapter_name, constraints, ...rest } = PRESETS[preset.selectedIndex].policy;
  editor.value = JSON.stringify({ adapter_name, constraints, ...rest }, null, 2);
  fill('bad');
}

preset.append(...PRESETS.map(({ label }) => new Option(label)));
preset.addEventListener('change', choose);
examining.addEventListener('change', () => {
  show(html`<p class="notice">Checking…</p>`, 'Checking…');
  check();
});
render(
  html`<button @click=${() => fill('bad')}>Bad example</button><button @click=${() => fill('good')}>Good example</button>`,
  element('examples'),
);
for (const field of [editor, prompt, candidate]) {
  field.addEventListener('input', () => {
    restart();
    typing = setTimeout(check, TYPING_PAUSE_MS);
  });
}
choose();
