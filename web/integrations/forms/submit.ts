import { elementsOf, labelOf } from './controls.ts';
import { submitButtonOf } from './fill.ts';

/** Sends the form as its button would. Gives what the page passed to `respondWith`, or false if it was not sent. */
export function submit(form: HTMLFormElement): { response?: unknown } | false {
  const button = submitButtonOf(form);
  let sent: { response?: unknown } | false = false;
  function extend(event: Event): void {
    if (event.target !== form) return;
    const answer: { response?: unknown } = {};
    sent = answer;
    function respondWith(response: unknown): void {
      if (!event.defaultPrevented || event.eventPhase === Event.NONE)
        throw new DOMException('Call preventDefault and then respondWith, during the event.', 'InvalidStateError');
      answer.response = response;
    }
    Object.defineProperties(event, { agentInvoked: { value: true }, respondWith: { value: respondWith } });
  }

  if (button?.matches(':disabled')) return false;
  // The first to hear the event. It does not leave a shadow root.
  const outermost = form.getRootNode() === document ? window : form.getRootNode();
  outermost.addEventListener('submit', extend, true);
  form.requestSubmit(button);
  outermost.removeEventListener('submit', extend, true);
  return sent;
}

/** What the browser holds against the form. */
export function faultsIn(form: HTMLFormElement): string {
  return elementsOf(form)
    .filter((control) => control.willValidate && control.validationMessage)
    .map((control) => `${labelOf(control) || control.name}: ${control.validationMessage}`)
    .join(' ');
}
