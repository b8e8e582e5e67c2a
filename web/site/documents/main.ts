import '../../elements/agent/agent.ts';
import { messageOf } from '../../../core/errors.ts';
import type { Proposal } from '../../../core/types.ts';
import type { DocumentAdapter } from '../../apps/adapter.ts';
import { connect } from '../../apps/connect.ts';
import { openDocument } from '../../apps/documents/open.ts';
import type { SaysoAgent } from '../../elements/agent/agent.ts';
import type { ProposalDetail } from '../../elements/agent/decide.ts';
import { hostOptions } from '../shared/config.ts';
import { find } from '../shared/find.ts';
import { showPictures } from './pictures.ts';
import { SAMPLES } from './samples.ts';

interface Opened {
  adapter: DocumentAdapter;
  connection: AbortController;
  /** As it is now, and as it was before the last change. */
  now: DocumentAdapter;
  before?: DocumentAdapter;
  isUnsaved: boolean;
}

const assistant = find<SaysoAgent>('sayso-agent');
const configured = hostOptions().then((options) => Object.assign(assistant, options));
let opened: Opened | undefined;

async function reporting(work: Promise<unknown> | undefined): Promise<void> {
  const notice = find('#problem');
  notice.hidden = true;
  try {
    await work;
  } catch (error) {
    notice.textContent = messageOf(error);
    notice.hidden = false;
  }
}

async function show(current: Opened): Promise<void> {
  const { undo_stack_depth, unsaved_changes } = (await current.adapter.observe()).environment;
  current.isUnsaved = unsaved_changes;
  find('#filename').textContent = current.adapter.filename;
  find('#unsaved').hidden = !unsaved_changes;
  find<HTMLButtonElement>('#undo').disabled = undo_stack_depth === 0;
  await showPictures(current.now, current.before);
}

async function showChange(current: Opened): Promise<void> {
  [current.before, current.now] = [current.now, await current.adapter.clone()];
  await show(current);
}

/** The file that is open stays so until the new one has been read. */
async function open(file: File): Promise<void> {
  await configured;
  const adapter = await openDocument(file);
  if (opened?.isUnsaved && !confirm(`${opened.adapter.filename} has changes that are not saved. Discard them?`)) return;
  opened?.connection.abort();
  assistant.reset();
  const current: Opened = { adapter, connection: new AbortController(), now: await adapter.clone(), isUnsaved: false };
  opened = current;
  await connect(assistant, adapter, {
    signal: current.connection.signal,
    onChange: () => reporting(showChange(current)),
  });
  await show(current);
  find('#workbench').hidden = false;
}

/** Carries the proposal out on a copy. */
async function preview({ before, now }: Opened, proposal: Proposal): Promise<void> {
  // A correction first takes the last edit back.
  const copy = await ((proposal.undoes && before) || now).clone();
  const { id, operations } = copy.application;
  const operation = operations.find(({ name }) => `${id}_${name}` === proposal.tool);
  if (!operation) return;
  await copy.execute((await operation.prepare(proposal.arguments)).action);
  await showPictures(copy, now, true);
}

async function undo(current: Opened): Promise<void> {
  await current.adapter.undo();
  [current.before, current.now] = [undefined, await current.adapter.clone()];
  await show(current);
}

async function save(current: Opened): Promise<void> {
  const file = await current.adapter.save();
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  await show(current);
}

for (const { label, filename, text } of SAMPLES) {
  const button = Object.assign(document.createElement('button'), { type: 'button', textContent: label });
  button.addEventListener('click', () => reporting(open(new File([text], filename))));
  find('#samples').append(button);
}

const picker = find<HTMLInputElement>('#file');
picker.addEventListener('change', () => {
  const [file] = picker.files ?? [];
  picker.value = '';
  if (file) reporting(open(file));
});

addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  document.body.classList.add('dragging');
});
addEventListener('dragleave', () => document.body.classList.remove('dragging'));
addEventListener('drop', (event) => {
  document.body.classList.remove('dragging');
  const [file] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  reporting(open(file));
});
addEventListener('beforeunload', (event) => {
  if (opened?.isUnsaved) event.preventDefault();
});

assistant.addEventListener('sayso-proposal', (event) => {
  reporting(opened && preview(opened, (event as CustomEvent<ProposalDetail>).detail.proposal));
});
for (const type of ['sayso-outcome', 'sayso-error'])
  assistant.addEventListener(type, () => reporting(opened && show(opened)));
find('#undo').addEventListener('click', () => reporting(opened && undo(opened)));
find('#save').addEventListener('click', () => reporting(opened && save(opened)));
reporting(configured);
