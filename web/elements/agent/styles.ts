import { type CSSResult, css } from 'lit';

export const agentStyles: CSSResult = css`
  :host {
    display: flex;
    flex-direction: column;
    box-sizing: border-box;
    height: 28em;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.6);
    background: var(--_background);
  }
  .scroller {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 0.6em;
    min-height: 0;
    padding: 1em;
    overflow-y: auto;
    border-radius: inherit;
    outline-offset: -3px;
  }
  .intro {
    margin-top: auto;
    padding-bottom: 0.4em;
  }
  .emblem {
    display: grid;
    place-items: center;
    width: 2.5em;
    height: 2.5em;
    margin-bottom: 0.75em;
    border-radius: 50%;
    color: var(--_accent);
  }
  .emblem,
  .request p {
    background: color-mix(in srgb, var(--_accent) 13%, var(--_background));
  }
  .intro .heading {
    font-size: 1.25em;
    letter-spacing: -0.02em;
  }
  .heading {
    font-weight: 600;
  }
  .turn {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.35em;
  }
  .turn + .turn {
    margin-top: 1.1em;
  }
  .words {
    white-space: pre-wrap;
  }
  .bullet {
    display: block;
    margin-top: 0.2em;
    padding-inline-start: 0.9em;
    text-indent: -0.9em;
  }
  .request {
    justify-self: end;
    max-width: 88%;
    margin-bottom: 0.25em;
  }
  .request p {
    padding: 0.5em 0.85em;
    border-radius: calc(var(--_radius) * 1.6);
    border-end-end-radius: calc(var(--_radius) * 0.4);
  }
  .stopped,
  .call,
  .aside {
    color: var(--_muted);
  }
  .call {
    font-size: 0.8125em;
  }
  .call summary {
    display: block;
  }
  .call summary::-webkit-details-marker {
    display: none;
  }
  .call summary:hover {
    text-decoration: underline;
  }
  .call .icon,
  .evidence .heading {
    color: var(--_accent);
  }
  .failed .icon {
    color: var(--_danger);
  }
  pre,
  .evidence {
    margin: 0.25em 0 0;
    padding: 0.6em 0.85em;
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  pre {
    font-family: ui-monospace, monospace;
  }
  .evidence {
    font-size: 0.875em;
  }
  .blocked .heading {
    color: var(--_warning);
  }
  .evidence li {
    display: grid;
    margin-top: 0.3em;
  }
  .memory {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
  }
  .aside {
    font-size: 0.93em;
  }
  .row {
    display: flex;
    flex-wrap: wrap;
    gap: 0.45em;
  }
  .chip {
    min-height: 2.3em;
    padding: 0.35em 0.85em;
    border-radius: calc(var(--_radius) * 1.85);
    font-size: 0.875em;
    font-weight: 450;
    text-align: start;
    overflow-wrap: anywhere;
  }
  .chip:hover {
    border-color: var(--_accent);
  }
  .row > .aside {
    width: 100%;
  }
  .panel {
    display: grid;
    gap: 0.4em;
    padding: 0.9em 1em;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.2);
  }
  .panel button {
    margin-top: 0.4em;
  }
  .figures {
    justify-content: space-between;
    font-variant-numeric: tabular-nums;
  }
  .working {
    display: flex;
    gap: 0.25em;
    align-items: center;
  }
  .working i {
    flex: none;
    width: 0.4em;
    height: 0.4em;
    border-radius: 50%;
    background: var(--_accent);
    animation: pulse 1.2s steps(3) infinite;
  }
  .working i:nth-child(2) {
    animation-delay: 0.4s;
  }
  .working i:nth-child(3) {
    margin-inline-end: 0.35em;
    animation-delay: 0.8s;
  }
  @keyframes pulse {
    to {
      opacity: 0;
    }
  }
  form {
    display: flex;
    align-items: end;
    margin: 0 0.75em 0.75em;
    border: 1px solid color-mix(in srgb, var(--_text) 45%, var(--_background));
    border-radius: calc(var(--_radius) * 1.2);
  }
  form:has([part='input']:focus) {
    outline: 2px solid var(--_accent);
    outline-offset: -1px;
  }
  [part='input'] {
    flex: 1;
    width: 0;
    max-height: 8em;
    padding: 0.75em 0.85em;
    border: 0;
    background: none;
    resize: none;
    field-sizing: content;
  }
  [part='input']:focus-visible {
    outline: none;
  }
  form button {
    display: grid;
    place-items: center;
    width: 2.25em;
    min-height: 2.25em;
    margin: 0.35em;
    padding: 0;
    border-radius: calc(var(--_radius) * 0.8);
  }
  .stop {
    background: var(--_surface);
  }
  .stop .icon {
    fill: currentColor;
  }
`;
