import { toPointer } from '../../core/json.ts';
import type { Call, Job, Json } from '../../core/types.ts';
import type { AgentModels } from '../models/types.ts';
import { cutText } from '../shorten.ts';
import { type Lesson, learnLesson, writeLine } from '../writer/generate/index.ts';
import { plainly } from './plain.ts';
import { humanise, type Phrases, uncapitalise } from './strings.ts';
import { inventions, restates, valuesOf } from './support.ts';
import type { Tool } from './tools.ts';

/** A call that ran, with the words that asked for it and the tool's own `reply`. */
export type Done = { tool: Tool; call: Call & { result: Json }; words: string; reply?: string };
export type Voice = { models: Pick<AgentModels, 'withWriter'>; phrases: Phrases };

const SENTENCE_TOKENS = 56;
/** More than this reads better as a list, which also appears at once. */
const SENTENCE_HOLDS = { values: 6, characters: 240 };

/** The model is not shown the question: it would answer "will it rain?" with a guess, and pick the wrong figure. */
const RESTATE: Lesson = {
  instruction: 'Say the result in one short sentence. Copy every value exactly, in order. Add nothing.',
  examples: [
    [
      'get tide (harbour: Brest)\nResult: next high: 14:20; height m: 6.1',
      'The next high tide in Brest is at 14:20, with a height of 6.1 m.',
    ],
    [
      'get table (guest: Okafor)\nResult: confirmed: no; seats: 4',
      'The table for Okafor is not confirmed, and has 4 seats.',
    ],
    [
      'read playlist (name: running)\nResult: Heroes, Go, Fast Car',
      'Your running playlist has Heroes, Go and Fast Car.',
    ],
    [
      'get loans\nResult: late: 0; borrowed: 3; next due: 2031-05-09',
      'You have 0 late loans and 3 borrowed, with the next due on 2031-05-09.',
    ],
  ],
};

/** What to say about a call. `fixed` marks a sentence of our own, which holds nothing from the tool or the model. */
export async function replyTo(
  { tool, call, words, reply }: Done,
  voice: Voice,
  signal: AbortSignal,
): Promise<{ text: string; fixed: boolean }> {
  const { phrases } = voice;
  const { effect } = tool.definition;
  if (reply !== undefined) return { text: reply, fixed: false };
  if (effect === 'state_changing' || (effect !== 'read_only' && call.result === null)) {
    return { text: phrases.say('done', { tool: tool.title }), fixed: true };
  }
  const plain = plainly(call.result, tool.title, phrases);
  if (plain === '') return { text: phrases.say('nothingFound'), fixed: true };
  // A call from outside has no words, and must not load a model.
  if (words === '' || !suitsSentence(call.result)) return { text: plain, fixed: false };
  return { text: (await restate(tool, call, voice, signal)) ?? plain, fixed: false };
}

/** Computes ahead what the first reply would otherwise wait for. */
export function prepareReplies(tools: Tool[], models: AgentModels, job: Job): Promise<void> {
  const mayRestate = tools.some(({ definition }) => !definition.hasReply && definition.effect !== 'state_changing');
  return models.prepareWriter(async (engine) => {
    if (mayRestate) await learnLesson(engine, RESTATE, job.signal);
  }, job);
}

/** The writer's line, if the page set `model`. It is given up at its first figure or name that is not `known`. */
export async function writeSentence(
  lesson: Lesson,
  prompt: string,
  known: Json,
  { models }: Voice,
  signal: AbortSignal,
): Promise<string | undefined> {
  // The last word may be unfinished.
  const isLost = (text: string): boolean => inventions(text.replace(/\S*$/, ''), known).length > 0;
  const request = { prompt, maxTokens: SENTENCE_TOKENS, isLost, signal };
  // The answer is known already, so a failure to word it must not look like a failure to find it.
  const line = await models
    .withWriter('model', (engine) => writeLine(engine, lesson, request), signal)
    .catch(() => void signal.throwIfAborted());
  return line && inventions(line, known).length === 0 ? line : undefined;
}

function suitsSentence(result: Json): boolean {
  if (typeof result === 'string' && result.includes(' ')) return false;
  if (JSON.stringify(result).length > SENTENCE_HOLDS.characters) return false;
  const values = valuesOf(result);
  // An error or an empty field is easily worded as a finding.
  return values.length <= SENTENCE_HOLDS.values && values.every(({ key, value }) => value !== null && key !== 'error');
}

async function restate(tool: Tool, call: Done['call'], voice: Voice, signal: AbortSignal): Promise<string | undefined> {
  const shown = Object.entries(call.arguments).map(([name, value]) => [name, call.labels[toPointer([name])] ?? value]);
  const given: Json = Object.fromEntries(shown);
  const subject = cutText(inline(given), SENTENCE_HOLDS.characters);
  const prompt = `${uncapitalise(tool.title)}${subject && ` (${subject})`}\nResult: ${inline(call.result)}`;
  const sentence = await writeSentence(RESTATE, prompt, [call.result, given, tool.title], voice, signal);
  return sentence && restates(sentence, call.result, given) ? sentence : undefined;
}

function inline(value: Json): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'object' || value === null) return String(value).replace(/\s+/g, ' ');
  if (Array.isArray(value)) return value.map(inline).join(', ');
  return Object.entries(value)
    .map(([key, member]) => `${humanise(key)}: ${inline(member)}`)
    .join('; ');
}
