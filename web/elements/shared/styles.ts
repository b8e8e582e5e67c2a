import { type CSSResult, css } from 'lit';

/**
 * The theme and the plain controls of every element. Pages set the `--sayso-*` properties, and our rules read the
 * `--_*` ones, so that a value set on any ancestor wins over the default.
 */
export const sharedStyles: CSSResult = css`
  :host {
    --_background: var(--sayso-background, light-dark(#fff, #1b1f1e));
    --_text: var(--sayso-text, light-dark(#18201e, #e9eeec));
    --_muted: var(--sayso-muted, color-mix(in srgb, var(--_text) 70%, var(--_background)));
    --_surface: var(--sayso-surface, color-mix(in srgb, var(--_text) 5%, var(--_background)));
    --_border: var(--sayso-border, color-mix(in srgb, var(--_text) 14%, var(--_background)));
    --_accent: var(--sayso-accent, light-dark(#0b6b58, #6fd6ba));
    --_on-accent: var(--sayso-on-accent, light-dark(#fff, #06251e));
    --_highlight: var(--sayso-highlight, light-dark(#ffe98f, #5c4d12));
    --_warning: var(--sayso-warning, light-dark(#8a4b00, #f4bd6e));
    --_danger: var(--sayso-danger, light-dark(#b3261e, #ffa69e));
    --_radius: var(--sayso-radius, 0.625em);
    color: var(--_text);
    line-height: 1.45;
    overflow-wrap: anywhere;
    scrollbar-color: color-mix(in srgb, var(--_text) 40%, transparent) transparent;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  *,
  ::before,
  ::after {
    box-sizing: border-box;
    scrollbar-width: thin;
  }
  h2,
  h3,
  p,
  ul,
  ol,
  dl,
  dd {
    margin: 0;
    padding: 0;
  }
  :focus-visible {
    outline: 2px solid var(--_accent);
    outline-offset: 2px;
  }
  button,
  input,
  select,
  textarea {
    min-height: 2.5em;
    padding: 0.45em 0.75em;
    border: 1px solid color-mix(in srgb, var(--_text) 45%, var(--_background));
    border-radius: var(--_radius);
    background: var(--_background);
    color: inherit;
    font: inherit;
  }
  :is(input, select, textarea):focus-visible {
    outline-offset: -1px;
  }
  ::placeholder {
    color: var(--_muted);
    opacity: 1;
  }
  button {
    padding-inline: 1em;
    border-color: var(--_border);
    font-weight: 550;
    overflow-wrap: break-word;
    cursor: pointer;
    transition: background-color 0.12s, opacity 0.12s;
  }
  button:hover {
    background: var(--_surface);
  }
  button.primary {
    border-color: transparent;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  button.primary:hover {
    background: color-mix(in srgb, var(--_accent) 86%, var(--_text));
  }
  button.quiet {
    min-height: 2em;
    padding: 0.2em 0.6em;
    border-color: transparent;
    background: none;
    color: var(--_accent);
  }
  button.quiet:hover {
    background: var(--_surface);
  }
  button.danger {
    color: var(--_danger);
  }
  button:disabled,
  button[aria-disabled='true'] {
    opacity: 0.5;
    cursor: default;
  }
  summary {
    width: fit-content;
    padding-block: 0.2em;
    border-radius: 0.25em;
    cursor: pointer;
  }
  mark {
    padding: 0.05em 0.15em;
    border-radius: 0.25em;
    background: var(--_highlight);
    color: var(--_text);
    box-decoration-break: clone;
  }
  progress {
    display: block;
    width: 100%;
    height: 0.4em;
    margin-block: 0.25em;
    overflow: hidden;
    border: 0;
    border-radius: 1em;
    background: var(--_border);
    appearance: none;
  }
  ::-webkit-progress-bar {
    background: none;
  }
  ::-webkit-progress-value {
    background: var(--_accent);
  }
  ::-moz-progress-bar {
    background: var(--_accent);
  }
  @media (forced-colors: active) {
    progress {
      appearance: auto;
    }
  }
  .icon {
    flex: none;
    width: 1.15em;
    height: 1.15em;
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
    vertical-align: -0.2em;
  }
  .muted {
    color: var(--_muted);
    font-size: 0.875em;
  }
  .notice {
    --_tone: var(--_warning);
    padding: 0.6em 0.8em;
    border: 1px solid color-mix(in srgb, var(--_tone) 35%, var(--_background));
    border-radius: var(--_radius);
    background: color-mix(in srgb, var(--_tone) 7%, var(--_background));
  }
  .notice.error {
    --_tone: var(--_danger);
  }
  .unseen {
    margin-inline: 0.1em;
    padding-inline: 0.25em;
    border: 1px solid;
    border-radius: 0.25em;
    color: var(--_warning);
    font-size: 0.75em;
    white-space: nowrap;
  }
  .visually-hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
  @media (prefers-reduced-motion: reduce) {
    *,
    ::before,
    ::after,
    ::backdrop {
      animation: none !important;
      transition: none !important;
    }
  }
`;
