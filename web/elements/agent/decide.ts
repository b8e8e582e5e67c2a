import { SaysoError } from '../../../core/errors.ts';
import type { Awaitable, Proposal } from '../../../core/types.ts';
import { toJsonSchema } from '../../host/schema.ts';
import type { Tool } from '../../host/types.ts';
import { type AskOptions, type Decision, SaysoConfirm } from '../confirm/confirm.ts';

/** The `detail` of `sayso-proposal`. Call `respondWith` during the event to decide in the dialog's place. */
export interface ProposalDetail {
  proposal: Proposal;
  respondWith(approve: Awaitable<boolean>): void;
}

export interface DecideOptions extends Pick<AskOptions, 'notice' | 'draft'> {
  signal: AbortSignal;
  /** What the person has begun to edit stays theirs to decide. */
  edited: boolean;
}

/** Puts a proposal to the page, or else to the person, in the element's own dialog. */
export async function decide(
  element: HTMLElement & { strings?: Record<string, string> },
  proposal: Proposal,
  tool: Tool | undefined,
  { edited, ...options }: DecideOptions,
): Promise<Decision> {
  const response = edited ? undefined : offerToPage(element, proposal);
  if (response) return { approve: (await response.approve) === true };

  const asking = { ...options, parameters: tool && toJsonSchema(tool.parameters), choices: tool?.choices };
  const dialog = element.shadowRoot?.querySelector('sayso-confirm');
  if (dialog && element.checkVisibility()) return dialog.ask(proposal, asking);

  // A modal dialog inside a hidden element would freeze the page without ever being seen.
  const standIn = element.ownerDocument.body.appendChild(new SaysoConfirm());
  standIn.strings = element.strings;
  return standIn.ask(proposal, asking).finally(() => standIn.remove());
}

function offerToPage(element: HTMLElement, proposal: Proposal): { approve: Awaitable<boolean> } | undefined {
  let response: { approve: Awaitable<boolean> } | undefined;
  let open = true;
  const detail: ProposalDetail = {
    proposal: structuredClone(proposal),
    respondWith(approve) {
      if (!open) {
        throw new SaysoError(
          'confirmation',
          'Call respondWith once, during the event. To decide later, pass a promise.',
        );
      }
      open = false;
      response = { approve };
    },
  };
  element.dispatchEvent(new CustomEvent('sayso-proposal', { detail, bubbles: true, composed: true }));
  open = false;
  return response;
}
