// The person's own wording for a tool. The planner sees it as an example, but its language model can still reject it.
import type { AgentModels } from '../models/types.ts';
import { intentOf } from '../planner/choose/wording.ts';
import { COMMAND_VERBS, NEGATIONS } from '../planner/language/english.ts';
import { type Span, Utterance, type Word } from '../planner/language/utterance.ts';
import { bestBy } from '../planner/scoring.ts';
import type { Step } from '../planner/types.ts';

/** The cosine at which a taught wording counts when no tool was chosen, and at which it overrules a chosen one. */
const NEAR = { unmatched: 0.75, overruling: 0.9 };
const MOST_COMPARED = 5;

type Habit = { tool: string; words: Word[]; text: string };
export interface Habits {
  /** Wordings by tool. */
  learned: Map<string, string[]>;
  models: Pick<AgentModels, 'embedderAtHand'>;
  fill(tool: string): Promise<Step[]>;
  signal: AbortSignal;
}

/** `planned`, unless the person has approved much the same words for another tool. */
export async function byHabit(message: string, planned: Step[], habits: Habits): Promise<Step[]> {
  const { learned, models, fill, signal } = habits;
  const utterance = new Utterance(message);
  const { request, isInquiry } = intentOf(utterance);
  if (planned.length > 1 || isInquiry || request !== utterance.shown) return planned;
  const chosen = planned[0]?.call.tool;
  const near = shortlist(utterance.words, learned);
  if (near.every(({ tool }) => tool === chosen)) return planned;

  const texts = [message, ...near.map(({ text }) => text)].map((text) => text.replace(/\d+/g, '0'));
  const embedder = await models.embedderAtHand(signal);
  if (!embedder) return planned;
  const [said, ...vectors] = await embedder.embed(texts, signal);
  const cosines = vectors.map((vector) => vector.reduce((sum, part, index) => sum + part * said[index], 0));
  const best = Math.max(...cosines);
  const { tool } = near[cosines.indexOf(best)];
  if (best >= (chosen ? NEAR.overruling : NEAR.unmatched)) return tool === chosen ? planned : fill(tool);
  if (chosen) return planned;

  // "We're out of rice" is far in meaning from "we're out of butter", but differs only in the value.
  const swapped = swappedIn(utterance.words, near[0].words);
  const steps = swapped ? await fill(near[0].tool) : [];
  return swapped && steps.some((step) => quotesFrom(step, swapped)) ? steps : planned;
}

/** The wordings that share most words with the message. "Remove the milk" is no form of "add the milk". */
function shortlist(words: Word[], learned: Habits['learned']): Habit[] {
  const holds = (list: Word[], { stem }: Word): boolean => list.some((other) => other.stem === stem);
  const overlap = (habit: Habit): number =>
    words.filter((word) => holds(habit.words, word)).length / Math.max(words.length, habit.words.length);
  const changesSense = (word: Word): boolean =>
    (word.isContent && COMMAND_VERBS.has(word.lower)) || NEGATIONS.has(word.lower);
  const habits = [...learned]
    .flatMap(([tool, texts]) => texts.map((text) => ({ tool, text, words: new Utterance(text).words })))
    .filter((habit) => overlap(habit) > 0 && words.every((word) => !changesSense(word) || holds(habit.words, word)));
  return bestBy(habits, MOST_COMPARED, overlap);
}

/** The part of `words` between the start and end that it shares with `model`, if those are at least half of `model`. */
function swappedIn(words: Word[], model: Word[]): Span | undefined {
  const shared = (a: Word[], b: Word[]): number => {
    const differs = a.findIndex((word, index) => word.stem !== b[index]?.stem);
    return differs < 0 ? a.length : differs;
  };
  const head = shared(words, model);
  const tail = shared(words.slice(head).reverse(), model.slice(head).reverse());
  const middle = words.slice(head, words.length - tail);
  if (middle.length === 0 || head + tail < Math.max(2, model.length / 2)) return undefined;
  return { start: middle[0].start, end: middle[middle.length - 1].end };
}

function quotesFrom({ call }: Step, { start, end }: Span): boolean {
  return Object.values(call.sources).some((each) => each.from === 'request' && each.start < end && each.end > start);
}
