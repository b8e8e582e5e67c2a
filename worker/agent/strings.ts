/** Every sentence that the agent says. The `strings` option replaces them by key. */
export const STRINGS = {
  done: 'Done: {tool}.',
  nothingFound: 'I found nothing.',
  more: '{count} more',
  none: 'none',
  yes: 'yes',
  no: 'no',

  askValue: 'What {parameter} should I use?',
  askCount: 'How many {parameter}?',
  askYesOrNo: '{parameter}: yes or no?',
  askSeveral: 'Please tell me the {parameters}.',
  askWhich: 'Which one do you mean, for “{tool}”?',
  askWhichOf: 'For “{tool}”, do you mean {options}?',
  askOptions: 'Do you mean {options}?',
  problem: 'The {parameter} {problem}.',
  refinement: '{parameter}: {problem}.',

  denied: 'Cancelled. I did not run “{tool}”.',
  changed: 'This changed while you were deciding, so it has not run. Check it again.',
  dropped: 'All right, I’ll leave it.',
  noTool: 'I can’t help with that. Here is what I can do: {tools}.',
  notSure: 'I’m not sure which you want: {tools}.',
  noTools: 'There is nothing that I can do on this page yet.',
  toolGone: '“{tool}” is no longer available.',
  onlyNow: 'I can only run “{tool}” now, not “{when}”. Ask me again then.',
  invalid: 'I can’t run “{tool}”: {problems}.',
  failed: '“{tool}” failed: {error}',
  timedOut: '“{tool}” did not answer in time.',
  mayHaveHappened: '“{tool}” did not answer in time. The action may have happened, so check before trying again.',
  stepLimit: 'I stopped after step {count}, which is my limit for one request. Ask again for the rest.',

  greeting: 'Hello! Tell me what you need, or ask what I can do.',
  thanks: 'You’re welcome.',
  nothingOpen: 'All right. Tell me if you need anything.',
  help: 'Here is what I can do:',
  helpExample: '{tool}: “{example}”',
  helpDescription: '{tool}: {description}',
  useButton: 'To go ahead, approve it here.',
  fallbackTitle: 'Search',

  undoTitle: 'Undo',
  willUndo: 'This reverses {actions}.',
  undone: 'Undone: {actions}.',
  nothingToUndo: 'There is nothing to undo.',
  cannotUndo: 'I can’t undo {tools}.',
  replacesEarlier: 'This first reverses {actions}.',
  earlierStays: 'The first “{tool}” has already happened, and it stays. This runs as well.',

  rememberTitle: 'Remember',
  forgetTitle: 'Forget',
  rememberExample: 'Remember that I parked on level 3',
  forgetExample: 'Forget where I parked',
  memoryScope: 'The assistant’s memory on this device',
  remembered: 'I’ll remember that.',
  forgetOne: 'Forget this, and what was said about it.',
  forgetCopies: 'Forget this, what was said about it, and what repeats it: {memories}.',
  forgotten: 'I’ve forgotten it.',
  nothingToForget: 'I don’t remember anything about that.',
  recalled: 'I remember this: {memory}',
};

export type StringKey = keyof typeof STRINGS;

export class Phrases {
  readonly #strings: Record<string, string>;
  readonly locale: string;

  constructor(replacements: Record<string, string>, locale: string) {
    this.#strings = { ...STRINGS, ...replacements };
    this.locale = locale;
  }

  say(key: StringKey, values: Record<string, string | number> = {}): string {
    return this.#strings[key].replace(/\{(\w+)\}/g, (slot, name) =>
      Object.hasOwn(values, name) ? String(values[name]) : slot,
    );
  }

  /** Joins in the language of the sentence `key`, which is English until it is replaced. */
  list(key: StringKey, items: string[], type: 'conjunction' | 'disjunction' = 'conjunction'): string {
    return new Intl.ListFormat(this.#strings[key] === STRINGS[key] ? 'en-GB' : this.locale, { type }).format(items);
  }
}

/** `dueDate` and `due_date` both become "due date". Acronyms stay as they are. */
export function humanise(name: string): string {
  const words = name.replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1 $2').split(/[\s_.-]+/);
  return words.filter(Boolean).map(uncapitalise).join(' ') || name;
}

export function capitalise(text: string): string {
  return text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

export function uncapitalise(text: string): string {
  return text.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
}
