import { messageOf } from '../../../core/errors.ts';
import { SaysoAgent } from '../../elements/agent/agent.ts';
import { hostOptions } from '../shared/config.ts';
import { notes } from './app.ts';
import { showCode } from './code-panel.ts';
import { showApp } from './panels.ts';
import { showStorage } from './storage-panel.ts';
import { store } from './store.ts';
import { tools } from './tools.ts';

function find<Kind extends HTMLElement>(selector: string, kind: new () => Kind): Kind {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return element;
}

function showProblem(message: string | undefined): void {
  const notice = find('#problem', HTMLElement);
  if (!message || notice.textContent === message) return;
  notice.textContent = message;
  notice.hidden = false;
}

const assistant = find('sayso-agent', SaysoAgent);
const section = (id: string): HTMLElement => find(`#${id}`, HTMLElement);

showApp({ lists: section('lists'), timers: section('timers'), notes: section('notes') });
// When no tool fits, the page's own search may still have an answer.
assistant.fallback = (message) =>
  notes
    .about(message)
    .map((text) => `From your notes: “${text}”`)
    .join('\n');
showCode(section('code'), assistant);
showProblem(store.problem);
store.addEventListener('change', () => showProblem(store.problem));

try {
  Object.assign(assistant, await hostOptions());
  for (const tool of tools) await assistant.registerTool(tool);
  showStorage(section('storage'), assistant);
} catch (error) {
  // Left on, the assistant would fetch the default model, which is not what the deployer asked for.
  assistant.hidden = true;
  showProblem(`The assistant is off. ${messageOf(error)}`);
}
