// Which of the page's things the reader is shown.
import { bestBy } from '../../../core/best-by.ts';
import { ownEntry } from '../../../core/json.ts';
import type { Choice } from '../../../core/types.ts';
import { shareSaid } from '../../reader/links.ts';
import { type Spelling, termsOf } from '../../reader/passage.ts';
import { REFERENCES } from '../../reader/types.ts';
import { chanceOf, type Guest, type Scene } from '../scene.ts';
import type { ToolForm } from '../slots.ts';
import { MOST_OPTIONS } from '../types.ts';
import { byValue, holdersOf, keyOf, namesOf, wordsIn } from './catalog.ts';

/** Up to this many options are all shown. Of more, the reader sees those that share most letters with the words. */
const [ALL_SHOWN, MOST_MATCHED] = [16, 8];
/** Words with these odds of naming a thing are worth a search. */
const WORTH_SEARCHING = -3;
const SURELY_NO_NAME = 0.8;

/** Several tools are read beside one message, and often share a list. */
const lastMatches = new WeakMap<Choice[], { said: Spelling[]; matches: Choice[] }>();

/** The choices that share most letters with the words, best first. A word that few choices have counts for more. */
function matchingChoices(choices: Choice[], said: Spelling[]): Choice[] {
  const last = lastMatches.get(choices);
  if (last?.said === said) return last.matches;
  const [worths, counts] = [new Float64Array(choices.length), new Uint16Array(choices.length)];
  for (const { likeness, places } of holdersOf(choices, said)) {
    const worth = likeness * (0.4 + 0.6 / Math.sqrt(places.length));
    for (const place of places) {
      worths[place] += worth;
      counts[place]++;
    }
  }
  const names = wordsIn(choices);
  // Thousands may share a word, and sorting them all takes four times as long.
  const best: { choice: Choice; strength: number }[] = [];
  for (let i = 0; i < choices.length; i++) {
    if (counts[i] === 0) continue;
    const strength = worths[i] + (0.3 * counts[i]) / Math.max(names[i].length, counts[i]);
    if (best.length === MOST_MATCHED && strength <= best[MOST_MATCHED - 1].strength) continue;
    best.splice(best.findLastIndex((other) => other.strength >= strength) + 1, 0, { choice: choices[i], strength });
    best.length = Math.min(best.length, MOST_MATCHED);
  }
  const matches = best.map(({ choice }) => choice);
  lastMatches.set(choices, { said, matches });
  return matches;
}

export function withOptions(form: ToolForm, things: Map<string, Choice[]>, said: Spelling[]): ToolForm {
  const fields = form.fields.map((slot) => {
    const all = (slot.kind === 'thing' && things.get(slot.path[0])) || slot.options;
    const options = all.length > ALL_SHOWN ? matchingChoices(all, said) : all;
    return options === slot.options ? slot : { ...slot, options };
  });
  return fields.every((slot, i) => slot === form.fields[i]) ? form : { ...form, fields };
}

/** What the page lists with nothing to go by. A slot keeps to the options of its question, if those were all. */
export async function listThings({ tool, form }: Guest): Promise<Scene['things']> {
  const lists = form.fields
    .filter(({ kind }) => kind === 'thing')
    .map(async ({ path: [name], options }) => {
      const listed = (await ownEntry(tool.choices, name)?.('')) ?? [];
      const isNarrowed = options.length > 0 && (options.length < MOST_OPTIONS || listed.length === 0);
      return [name, isNarrowed ? options.map((one) => byValue(listed).get(keyOf(one.value)) ?? one) : listed] as const;
    });
  return new Map(await Promise.all(lists));
}

/** A page that searches gets the words that name a thing, and then each of them. Nothing if that finds no more. */
export async function searchThings(scene: Scene): Promise<Scene['things'] | undefined> {
  const { tool, form, meetings, things, utterance } = scene;
  const found = new Map(things);
  for (const slot of form.fields.filter(({ kind }) => kind === 'thing')) {
    const [name] = slot.path;
    const pointings = meetings.flatMap((meeting) =>
      meeting.pointings(slot, WORTH_SEARCHING).map((pointing) => ({ ...pointing, meeting })),
    );
    const spans = bestBy(pointings, slot.isList ? 4 : 1, ({ odds }) => odds);
    const listed = things.get(name) ?? [];
    // What a question left out of its options is not found again this way.
    const whole = (await ownEntry(tool.choices, name)?.('')) ?? [];
    const isKnown = ({ value }: Choice): boolean => [whole, listed].some((list) => byValue(list).has(keyOf(value)));
    const added = new Map<string | number, Choice>();
    for (const span of spans) {
      // "The third one" and "all of Li's" are no names to search for.
      const meaning = span.meeting.meaning(slot, span);
      if (REFERENCES.some((one) => one !== 'unknown' && chanceOf(meaning, one) > SURELY_NO_NAME)) continue;
      const phrase = utterance.copy(span);
      const said = termsOf(phrase).filter(({ weight }) => weight === 1);
      if (said.length === 0 || slot.options.some((option) => shareSaid(said, namesOf(option).flat()) === 1)) continue;
      for (const query of new Set([phrase, ...said.slice(0, 2).map(({ text }) => text)])) {
        const choices = (await ownEntry(tool.choices, name)?.(query)) ?? [];
        for (const choice of choices === whole ? [] : choices)
          if (!isKnown(choice)) added.set(keyOf(choice.value), choice);
        if (choices.length > 0) break;
      }
    }
    // What only a search finds is not on screen.
    const hidden = [...added.values()].map((choice) => ({ visible: false, ...choice }));
    if (hidden.length > 0) found.set(name, [...listed, ...hidden]);
  }
  return [...found].some(([name, list]) => list !== things.get(name)) ? found : undefined;
}
