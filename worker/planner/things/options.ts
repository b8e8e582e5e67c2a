// Which of the page's things the reader is shown.
import { bestBy } from '../../../core/best-by.ts';
import { Memo } from '../../../core/memo.ts';
import type { Choice } from '../../../core/types.ts';
import { likeness, shareSaid } from '../../reader/links.ts';
import { type Spelling, termsOf } from '../../reader/passage.ts';
import type { Scene } from '../scene.ts';
import { ownEntry, type ToolForm } from '../slots.ts';
import type { PlannerTool } from '../types.ts';

/** Up to this many options are all shown. Of more, the reader sees those that share most letters with the words. */
const [ALL_SHOWN, MOST_MATCHED] = [16, 8];
/** Words with these odds of naming a thing are worth a search. */
const WORTH_SEARCHING = -3;

const names = new Memo<Spelling[]>(10_000);

export function namesOf({ label, aliases = [] }: Choice): Spelling[][] {
  return [label, ...aliases].map((name) => names.obtain(name, () => termsOf(name).filter(({ weight }) => weight > 0)));
}

/** The choices that share letters with the words, best first. A word that few choices have counts for more. */
export function matchingChoices(choices: Choice[], said: Spelling[], count: number): Choice[] {
  const likenesses = new Map<string, number>();
  const holders = new Map<string, number>();
  const matches = choices.flatMap((choice) => {
    const words = new Set<string>();
    for (const name of namesOf(choice)) {
      for (const own of name) {
        if (!likenesses.has(own.word))
          likenesses.set(own.word, Math.max(0, ...said.map((term) => likeness(term, own))));
        if (likenesses.get(own.word)) words.add(own.word);
      }
    }
    for (const word of words) holders.set(word, (holders.get(word) ?? 0) + 1);
    return words.size > 0 ? { choice, words: [...words], length: namesOf(choice)[0].length } : [];
  });
  const worth = (word: string): number => (likenesses.get(word) ?? 0) * (0.4 + 0.6 / Math.sqrt(holders.get(word) ?? 1));
  const strength = ({ words, length }: (typeof matches)[0]): number =>
    words.reduce((sum, word) => sum + worth(word), 0) + (0.3 * words.length) / Math.max(length, words.length);
  return bestBy(matches, count, strength).map(({ choice }) => choice);
}

export function withOptions(form: ToolForm, things: Map<string, Choice[]>, said: Spelling[]): ToolForm {
  const fields = form.fields.map((slot) => {
    const all = (slot.kind === 'thing' && things.get(slot.path[0])) || slot.options;
    const options = all.length > ALL_SHOWN ? matchingChoices(all, said, MOST_MATCHED) : all;
    return options === slot.options ? slot : { ...slot, options };
  });
  return fields.every((slot, i) => slot === form.fields[i]) ? form : { ...form, fields };
}

/** What the page lists with nothing to go by. A slot that holds the options of a question keeps those. */
export async function listThings({
  tool,
  form,
}: {
  tool: PlannerTool;
  form: ToolForm;
}): Promise<Map<string, Choice[]>> {
  const lists = form.fields
    .filter(({ kind }) => kind === 'thing')
    .map(
      async ({ path: [name], options }) =>
        [name, options.length > 0 ? options : ((await ownEntry(tool.choices, name)?.('')) ?? [])] as const,
    );
  return new Map(await Promise.all(lists));
}

/** A page that searches gets the words that name a thing, and then each of them. Nothing if that finds no more. */
export async function searchThings({
  tool,
  form,
  meetings,
  things,
  utterance,
}: Scene): Promise<Scene['things'] | undefined> {
  const found = new Map(things);
  for (const slot of form.fields.filter(({ kind }) => kind === 'thing')) {
    const [name] = slot.path;
    const pointings = meetings.flatMap((meeting) => meeting.pointings(slot, WORTH_SEARCHING));
    const spans = bestBy(pointings, slot.isList ? 4 : 1, ({ odds }) => odds);
    const known = new Map((things.get(name) ?? []).map((choice) => [choice.label, choice]));
    const size = known.size;
    for (const span of spans) {
      const phrase = utterance.copy(span);
      const said = termsOf(phrase).filter(({ weight }) => weight === 1);
      if (said.length === 0 || slot.options.some((option) => shareSaid(said, namesOf(option).flat()) === 1)) continue;
      for (const query of new Set([phrase, ...said.slice(0, 2).map(({ text }) => text)])) {
        const choices = (await ownEntry(tool.choices, name)?.(query)) ?? [];
        for (const choice of choices) if (!known.has(choice.label)) known.set(choice.label, choice);
        if (choices.length > 0) break;
      }
    }
    if (known.size > size) found.set(name, [...(things.get(name) ?? []), ...[...known.values()].slice(size)]);
  }
  return [...found].some(([name, list]) => list !== things.get(name)) ? found : undefined;
}
