import { type CSSResult, css } from 'lit';

// On a short screen, the body's gradients shade its lower edge while there is more to scroll to.
export const confirmStyles: CSSResult = css`
  :host {
    display: contents;
  }
  dialog {
    width: min(28em, 100% - 1em);
    max-width: none;
    max-height: calc(100dvh - 1em);
    padding: 0;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.8);
    background: var(--_background);
    color: inherit;
    box-shadow: 0 1.5em 4em -1em #0006;
    text-align: start;
    white-space: normal;
    pointer-events: auto;
  }
  section {
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.2);
    scroll-margin: 1em;
    font-size: 0.9375em;
  }
  section :is(.body, footer) {
    gap: 0.6em;
    padding: 0.8em 1em;
  }
  section .body {
    background: none;
  }
  section h2 {
    font-size: 1.125em;
  }
  section .kind {
    float: inline-end;
    margin: 0 0 0.3em 0.6em;
  }
  section [part='summary'] {
    clear: both;
  }
  section > footer {
    position: sticky;
    bottom: -1.1em;
    border-radius: 0 0 calc(var(--_radius) * 1.2) calc(var(--_radius) * 1.2);
    background: var(--_background);
  }
  section footer button {
    min-height: 2.4em;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
    animation: enter 0.16s ease-out;
  }
  dialog::backdrop {
    background: var(--sayso-backdrop, #0b121073);
  }
  @keyframes enter {
    from {
      opacity: 0;
      translate: 0 0.5em;
    }
  }
  .body,
  footer {
    padding: 1.25em clamp(1em, 5vw, 1.5em);
  }
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1em;
    overflow-y: auto;
    outline-offset: -4px;
  }
  .kind {
    margin-bottom: 0.9em;
    color: var(--_muted);
    font-size: 0.8125em;
  }
  .effect {
    display: inline-block;
    padding: 0.2em 0.7em;
    border-radius: 1em;
    background: color-mix(in srgb, var(--_accent) 11%, var(--_background));
    color: var(--_accent);
    font-weight: 600;
  }
  summary {
    width: fit-content;
    cursor: pointer;
  }
  code {
    display: block;
    margin-top: 0.4em;
    font-family: ui-monospace, monospace;
  }
  h2 {
    margin-bottom: 0.2em;
    font-size: 1.375em;
    line-height: 1.2;
    letter-spacing: -0.02em;
  }
  .outdated {
    color: var(--_muted);
    text-decoration: line-through;
  }
  .said {
    padding: 0.7em 0.9em;
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .verbatim {
    white-space: pre-wrap;
  }
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 3fr);
    gap: 0.1em 0.75em;
    align-items: baseline;
    padding-block: 0.6em;
    border-top: 1px solid var(--_border);
  }
  .field:first-child {
    padding-top: 0;
    border: 0;
  }
  .field:last-child {
    padding-bottom: 0;
  }
  dd {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: baseline;
  }
  dd > :not(button, .value) {
    grid-column: 1 / -1;
  }
  .value {
    font-weight: 600;
  }
  dd > :is(input, select, textarea) {
    width: 100%;
    margin-bottom: 0.25em;
    resize: vertical;
  }
  .things,
  .picks {
    max-height: 11.5em;
    overflow-y: auto;
  }
  .things {
    padding-inline-start: 1.1em;
    list-style: disc;
  }
  .things + .source {
    font-weight: normal;
  }
  .picks {
    margin-bottom: 0.25em;
    padding: 0.3em 0.6em;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
  }
  .picks label {
    display: flex;
    gap: 0.6em;
    align-items: center;
    min-height: 1.9em;
  }
  .picks input {
    flex: none;
    width: 1.1em;
    height: 1.1em;
    min-height: 0;
    margin: 0;
    accent-color: var(--_accent);
  }
  button.quiet {
    margin: -0.3em -0.6em;
    font-size: 0.875em;
  }
  .source {
    color: var(--_muted);
    font-size: 0.8125em;
  }
  .source.flagged {
    color: var(--_warning);
    font-weight: 550;
  }
  .optional {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6em 1.2em;
  }
  .notice {
    font-size: 0.875em;
  }
  footer {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6em;
    padding-block: 1em;
    border-top: 1px solid var(--_border);
  }
  footer button {
    flex: 1 1 6em;
    min-height: 2.75em;
  }
  @media (max-height: 48em) {
    .body {
      background:
        linear-gradient(transparent, var(--_background) 50%) bottom / 100% 3em no-repeat local,
        linear-gradient(transparent, var(--_border)) bottom / 100% 1.25em no-repeat;
    }
  }
  @media (max-width: 24em) {
    .field {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;
