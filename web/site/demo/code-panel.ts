import { html, render, type TemplateResult } from 'lit';
import type { SaysoAgent } from '../../elements/agent/agent.ts';
import { tools } from './tools.ts';

/** The very files that run, so that what is shown cannot drift from what happens. */
const SOURCES = import.meta.glob<string>('./tools/*.ts', { query: '?raw', import: 'default', eager: true });

const TOKEN =
  /(?<comment>\/\/.*)|(?<string>'[^'\n]*'|`[^`]*`)|(?<key>^ {2}\w+(?=:))|(?<keyword>\b(?:export|const|return)\b)/gm;

function highlight(source: string): (string | TemplateResult)[] {
  const pieces: (string | TemplateResult)[] = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of source.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    pieces.push(source.slice(end, index), html`<span class=${kind}>${token}</span>`);
    end = index + token.length;
  }
  return [...pieces, source.slice(end)];
}

function sourceOf(tool: string): string | undefined {
  return SOURCES[`./tools/${tool.replaceAll('_', '-')}.ts`]?.replace(/^import .*$/gm, '').trim();
}

/** Shows the source of one tool, and turns to each tool as the assistant uses it. */
export function showCode(section: HTMLElement, assistant: SaysoAgent): void {
  function draw(shown: string | undefined): void {
    const source = shown && sourceOf(shown);
    if (!source) return;
    render(
      html`<div class="card-heading">
          <div>
            <h2>The code behind it</h2>
            <p class="muted">
              The page has one <code>&lt;sayso-agent&gt;</code>, and passes each tool to its <code>registerTool</code>.
            </p>
          </div>
          <select aria-label="Tool" @change=${(event: Event) => draw((event.target as HTMLSelectElement).value)}>
            ${tools.map(({ name }) => html`<option .selected=${name === shown}>${name}</option>`)}
          </select>
        </div>
        <pre tabindex="0" role="group" aria-label="Source of ${shown}"><code>${highlight(source)}</code></pre>`,
      section,
    );
  }

  assistant.addEventListener('sayso-proposal', ({ detail }) => draw(detail.proposal.tool));
  assistant.addEventListener('sayso-outcome', ({ detail }) => {
    draw(detail.kind === 'question' ? detail.missing.tool : detail.calls.at(-1)?.tool);
  });
  draw(tools[0].name);
}
