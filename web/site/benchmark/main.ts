import { messageOf } from '../../../core/errors.ts';
import type { Job, Progress } from '../../../core/types.ts';
import { formatBytes } from '../../elements/shared/format.ts';
import { hostOptions, type SiteOptions } from '../shared/config.ts';
import { type Backend, hardwareGpu, type Measurement, measureReader, measureWriter, withHost } from './measure.ts';

/** `columns` are by their headings. */
type Results = { columns: Record<string, Measurement>; summary: string; about?: object };
type Benchmark = (options: SiteOptions, jobFor: (subject: string) => Job) => Promise<Results>;

const NAMES: Record<Backend, string> = { wasm: 'Processor', webgpu: 'Graphics card' };
const STAGES: Record<string, string> = {
  download: 'downloading the model',
  wait: 'waiting for another tab’s download',
  load: 'loading the model',
  requests: 'timing requests',
  writing: 'writing',
};

const readerButton = byId<HTMLButtonElement>('run');
const writerButton = byId<HTMLButtonElement>('run-writer');
const stopButton = byId<HTMLButtonElement>('stop');
const copyButton = byId<HTMLButtonElement>('copy');
const progressBar = byId<HTMLProgressElement>('progress');
const table = byId<HTMLTableElement>('results');
const status = byId('status');
const errorNotice = byId('error');

let report = '';

readerButton.onclick = (): Promise<void> => run(timeReader, readerButton);
writerButton.onclick = (): Promise<void> => run(timeWriter, writerButton);
copyButton.onclick = (): Promise<void> => navigator.clipboard.writeText(report).then(() => say('Copied.'), showError);
offerWriter().catch(showError);

async function offerWriter(): Promise<void> {
  const { stored, downloadBytes } = await withHost(await hostOptions(), ({ models }) =>
    models.status({ only: ['writer'] }),
  );
  const size = downloadBytes > 0 ? ` (${formatBytes(downloadBytes, 'en')})` : '';
  writerButton.textContent = stored ? 'Time the writer' : `Download the writer${size} and time it`;
  writerButton.disabled = false;
}

async function run(benchmark: Benchmark, button: HTMLButtonElement): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  const jobFor = (subject: string): Job => ({ signal, onProgress: (progress) => showProgress(subject, progress) });
  stopButton.onclick = (): void => controller.abort();
  setRunning(true);
  try {
    const { columns, summary, about } = await benchmark(await hostOptions(), jobFor);
    const device = { browser: navigator.userAgent, cores: navigator.hardwareConcurrency };
    report = JSON.stringify({ ...device, ...about, ...columns }, null, 2);
    showResults(columns);
    say(summary);
  } catch (error) {
    if (signal.aborted) say('Stopped.');
    else showError(error);
  } finally {
    setRunning(false);
    button.focus();
  }
}

async function timeReader(options: SiteOptions, jobFor: (subject: string) => Job): Promise<Results> {
  await withHost(options, ({ models }) => models.load({ ...jobFor('Getting ready'), only: ['reader'] }));
  return { columns: { Reader: await measureReader(options, jobFor('Reader')) }, summary: 'Done.' };
}

async function timeWriter(options: SiteOptions, jobFor: (subject: string) => Job): Promise<Results> {
  await withHost(options, async ({ models }) => {
    const { stored } = await models.status({ only: ['writer'] });
    if (!stored) await models.load({ ...jobFor('First run'), only: ['writer'] });
  });
  await offerWriter();

  const gpu = await hardwareGpu();
  const columns: Results['columns'] = {};
  const backends: Backend[] = gpu ? ['wasm', 'webgpu'] : ['wasm'];
  for (const backend of backends) {
    const measurement = await measureWriter(options, backend, jobFor(NAMES[backend]));
    if (measurement) columns[NAMES[backend]] = measurement;
  }
  const withoutGpu = gpu ? 'The writer could not run on this graphics card.' : 'This browser offers no graphics card.';
  const summary = `Done. ${NAMES.webgpu in columns ? `The graphics card is ${gpu}.` : withoutGpu}`;
  return { columns, summary, about: { gpu, model: options.model } };
}

function showResults(columns: Results['columns']): void {
  const measurements = Object.values(columns);
  table.replaceChildren();
  table
    .createTHead()
    .insertRow()
    .append(...['Measure', ...Object.keys(columns)].map((title) => heading(title, 'col')));
  const body = table.createTBody();
  for (const title of Object.keys(measurements[0])) {
    const row = body.insertRow();
    row.append(heading(title, 'row'));
    for (const measurement of measurements) row.insertCell().textContent = measurement[title];
  }
  table.hidden = false;
}

function setRunning(running: boolean): void {
  readerButton.hidden = running;
  writerButton.hidden = running;
  stopButton.hidden = !running;
  progressBar.hidden = !running;
  copyButton.hidden = running || report === '';
  if (!running) return;
  stopButton.focus();
  report = '';
  table.hidden = true;
  errorNotice.hidden = true;
  progressBar.removeAttribute('value');
  say('Starting…');
}

function showProgress(subject: string, { stage, loaded, total }: Progress): void {
  say(`${subject}: ${STAGES[stage] ?? 'preparing the tools'}…`);
  if (total > 0) progressBar.value = loaded / total;
}

function showError(error: unknown): void {
  say('');
  errorNotice.textContent = messageOf(error);
  errorNotice.hidden = false;
}

/** Screen readers announce every write, even of the same words. */
function say(text: string): void {
  if (status.textContent !== text) status.textContent = text;
}

function heading(textContent: string, scope: 'col' | 'row'): HTMLElement {
  return Object.assign(document.createElement('th'), { textContent, scope });
}

function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}
