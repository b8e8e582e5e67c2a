import { nothing, render } from 'lit';
import { messageOf } from '../../../core/errors.ts';
import type { ToolRegistry } from '../../host/mcp/tools.ts';
import { type Agent, connectForms, Host } from '../../index.ts';
import { hostOptions } from '../shared/config.ts';
import { find } from '../shared/find.ts';
import { samples } from './samples.ts';
import { formsIn, toolsIn } from './source.ts';
import { renderExplanation } from './view.ts';

const FORM_STYLE = `
  form, nav, fieldset { display: grid; gap: 0.5rem; min-width: 0; }
  label { display: flex; flex-wrap: wrap; gap: 0.5rem; align-items: center; }
  input, select, textarea { max-width: 100%; min-height: 1.5rem; font: inherit; }`;

const source = find<HTMLTextAreaElement>('#source');
const request = find<HTMLTextAreaElement>('#request');
/** A root of its own, so that pasted ids meet none of the page's. */
const stage = find('#form').attachShadow({ mode: 'open' });
let offering = new AbortController();
let reading = new AbortController();

function showProblem(text: string): void {
  Object.assign(find('#problem'), { textContent: text, hidden: text === '' });
}

async function explain(agent: Agent): Promise<void> {
  reading.abort();
  reading = new AbortController();
  const { signal } = reading;
  const message = request.value;
  try {
    const view = message.trim() && renderExplanation(message, await agent.explain(message, { signal }));
    render(view || nothing, find('#explanation'));
  } catch (error) {
    if (!signal.aborted) render(messageOf(error), find('#explanation'));
  }
}

async function offer(agent: Agent): Promise<void> {
  offering.abort();
  offering = new AbortController();
  const { signal } = offering;
  const text = source.value.trim();
  const [names, problems]: string[][] = [[], []];
  const registry: ToolRegistry = {
    registerTool: (tool, options) =>
      agent.registerTool(tool, options).then(
        () => void names.push(tool.name),
        (error) => void problems.push(messageOf(error)),
      ),
  };
  stage.replaceChildren();
  try {
    if (text.startsWith('<')) {
      stage.append(formsIn(text));
      await connectForms(registry, stage, { signal });
    } else if (text) await Promise.all(toolsIn(text).map((tool) => registry.registerTool(tool, { signal })));
  } catch (error) {
    problems.push(messageOf(error));
  }
  if (signal.aborted) return;
  showProblem(problems.join(' '));
  find('#offered').textContent = `Tools: ${names.join(', ') || 'none'}.`;
  await explain(agent);
}

function showSample(name: string): void {
  source.value = samples[name].source;
  request.value = samples[name].request;
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(FORM_STYLE);
stage.adoptedStyleSheets = [sheet];
stage.addEventListener('submit', (event) => event.preventDefault());
showSample('tools');

try {
  const agent = await (await Host.open(await hostOptions())).agent();
  source.addEventListener('input', () => offer(agent));
  request.addEventListener('input', () => explain(agent));
  for (const button of document.querySelectorAll<HTMLElement>('[data-sample]')) {
    button.addEventListener('click', () => {
      showSample(button.dataset.sample as string);
      offer(agent);
    });
  }
  await offer(agent);
} catch (error) {
  showProblem(`The playground is off. ${messageOf(error)}`);
}
