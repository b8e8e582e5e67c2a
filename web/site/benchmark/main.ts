import { messageOf } from '../../../core/errors.ts';
import type { Job, Progress } from '../../../core/types.ts';
import { hostOptions } from '../shared/config.ts';
import { type Backend, hardwareGpu, type Measurement, measure, withHost } from './measure.ts';
import { CASES } from './workload.ts';

type Results = Partial<Record<Backend, Measurement>>;

const NAMES: Record<Backend, string> = { wasm: 'Processor', webgpu: 'Graphics card' };
const STAGES: Record<string, string> = {
  download: 'downloading the model',
  wait: 'waiting for another tab’s download',
  load: 'loading the model',
  requests: 'timing requests',
};
const ROWS: [string, (measurement: Measurement) => string][] = [
  ['Median request', ({ medianMs }) => seconds(medianMs)],
  ['Slowest request', ({ slowestMs }) => seconds(slowestMs)],
  ['Right calls', ({ right }) => `${right} of ${CASES.length}`],
  ['Loading', ({ loadMs }) => seconds(loadMs)],
  ['Preparing', ({ prepareMs }) => seconds(prepareMs)],
  ['Threads', ({ threads }) => String(threads)],
];

const runButton = byId<HTMLButtonElement>('run');
const stopButton = byId<HTMLButtonElement>('stop');
const copyButton = byId<HTMLButtonElement>('copy');
const progressBar = byId<HTMLProgressElement>('progress');
const table = byId<HTMLTableElement>('results');
const status = byId('status');
const errorNotice = byId('error');

let report = '';
let stored = false;

runButton.onclick = run;
copyButton.onclick = (): Promise<void> => navigator.clipboard.writeText(report).then(() => say('Copied.'), showError);
offer().catch(showError);

async function offer(): Promise<void> {
  const found = await withHost(await hostOptions(), (host) => host.models.status());
  stored = found.stored;
  const size = found.downloadBytes > 0 ? ` (${Math.ceil(found.downloadBytes / 1e6)} MB)` : '';
  if (!stored) runButton.textContent = `Download the model${size} and run`;
  say(stored ? 'The model is stored, so nothing will be downloaded.' : 'The model is downloaded once, and kept.');
  runButton.disabled = false;
}

async function run(): Promise<void> {
  const controller = new AbortController();
  stopButton.onclick = (): void => controller.abort();
  setRunning(true);
  try {
    await measureAll(controller.signal);
  } catch (error) {
    if (controller.signal.aborted) say('Stopped.');
    else showError(error);
  } finally {
    setRunning(false);
  }
}

async function measureAll(signal: AbortSignal): Promise<void> {
  const jobFor = (subject: string): Job => ({ signal, onProgress: (progress) => showProgress(subject, progress) });
  const options = await hostOptions();
  if (!stored) await withHost(options, (host) => host.models.load(jobFor('First run')));
  stored = true;
  runButton.textContent = 'Run the benchmark';

  const gpu = await hardwareGpu();
  const results: Results = {};
  const backends: Backend[] = gpu ? ['wasm', 'webgpu'] : ['wasm'];
  for (const backend of backends) {
    results[backend] = await measure(options, backend, jobFor(NAMES[backend]));
    showResults(results);
  }
  const device = { browser: navigator.userAgent, cores: navigator.hardwareConcurrency, gpu, model: options.model };
  report = JSON.stringify(
    { ...device, ...results },
    (_, value) => (typeof value === 'number' ? Math.round(value) : value),
    2,
  );
  if (results.webgpu) say(`Done. The graphics card is ${gpu}.`);
  else
    say(gpu ? 'Done. The model could not run on this graphics card.' : 'Done. This browser offers no graphics card.');
}

function showResults(results: Results): void {
  const columns = Object.entries(results).filter(([, measurement]) => measurement) as [Backend, Measurement][];
  table.replaceChildren();
  const titles = ['Measure', ...columns.map(([backend]) => NAMES[backend])];
  table
    .createTHead()
    .insertRow()
    .append(...titles.map((title) => heading(title, 'col')));
  const body = table.createTBody();
  for (const [title, format] of ROWS) {
    const row = body.insertRow();
    row.append(heading(title, 'row'));
    for (const [, measurement] of columns) row.insertCell().textContent = format(measurement);
  }
  table.hidden = false;
}

function setRunning(running: boolean): void {
  runButton.hidden = running;
  stopButton.hidden = !running;
  progressBar.hidden = !running;
  copyButton.hidden = running || report === '';
  (running ? stopButton : runButton).focus();
  if (!running) return;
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

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`;
}

function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}
