// Arguments that a person typed into the dialog. A slip in them is theirs to correct, and no error of the page's.
import type { Args } from '../../core/types.ts';

/** Shared by name, as the elements and the host may come from different bundles. */
const ON_REFUSAL = Symbol.for('sayso.onRefusal');

type OnRefusal = (reason: string) => void;

export function typedByPerson(args: Args, onRefusal: OnRefusal): Args {
  return Object.defineProperty(args, ON_REFUSAL, { value: onRefusal });
}

export function refusalListenerOf(args: unknown): OnRefusal | undefined {
  return (args as { [ON_REFUSAL]?: OnRefusal } | null | undefined)?.[ON_REFUSAL];
}
