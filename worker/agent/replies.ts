import type { Call, Json } from '../../core/types.ts';
import { answerFrom } from '../generate/index.ts';
import type { Engine, ModelSource } from '../model/types.ts';
import { cutText, shorten } from './shorten.ts';
import { capitalise, humanise, type Phrases } from './strings.ts';
import { drawsOn, inventions } from './support.ts';
import type { Tool } from './tools.ts';

/** A call that ran, with the words that asked for it. */
export type Done = { tool: Tool; call: Call & { result: Json }; words: string };
export type Writer = { models: Pick<ModelSource, 'withEngine'>; phrases: Phrases };

const RESULT_TOKENS = 300;
const REPLY_TOKENS = 64;
const QUESTION_CHARACTERS = 300;
const PLAIN_CHARACTERS = 2_000;
const PLAIN_ITEMS = 20;

const INSTRUCTION = 'Answer the question in one short sentence, using only the data. Do not add anything.';

/** What to say about a call. `fixed` marks a sentence of our own, which holds nothing from the tool or the model. */
export async function replyTo(
  done: Done,
  writer: Writer,
  signal: AbortSignal,
): Promise<{ text: string; fixed: boolean }> {
  const { tool, call } = done;
  const { phrases } = writer;
  // The call has happened, so a failure to describe it must not look like a failure of the call.
  const fallBack = (): undefined => void signal.throwIfAborted();
  const own = await tool.reply(call.result, call.arguments, signal).catch(fallBack);
  if (own !== undefined) return { text: own, fixed: false };
  if (tool.definition.effect === 'state_changing' || call.result === null) {
    const isRead = tool.definition.effect === 'read_only';
    return { text: phrases.say(isRead ? 'nothingFound' : 'done', { tool: tool.title }), fixed: true };
  }
  const plain = plainly(call.result, phrases);
  if (plain === '') return { text: phrases.say('nothingFound'), fixed: true };
  const isSentence = typeof call.result === 'string' && call.result.includes(' ');
  if (isSentence || done.words === '') return { text: plain, fixed: false };

  const given = [call.arguments, Object.values(call.labels)];
  const sentence = await writeSentence(done.words, call.result, writer, signal).catch(fallBack);
  const isFaithful =
    sentence && drawsOn(sentence, call.result, given) && inventions(sentence, [call.result, ...given]).length === 0;
  return { text: isFaithful ? sentence : plain, fixed: false };
}

/** The model's unchecked answer to `question`, or nothing if it did not finish within its budget. */
export function writeSentence(
  question: string,
  data: Json,
  writer: Writer,
  signal: AbortSignal,
): Promise<string | undefined> {
  return writer.models.withEngine((engine) => {
    const prompt = `Data: ${budgeted(data, engine)}\nQuestion: ${cutText(question, QUESTION_CHARACTERS)}`;
    return answerFrom(engine, { instruction: INSTRUCTION, prompt, maxTokens: REPLY_TOKENS, signal });
  }, signal);
}

function budgeted(data: Json, { tokenizer }: Engine): string {
  for (let characters = RESULT_TOKENS * 5; ; characters *= 0.7) {
    const text = JSON.stringify(shorten(data, characters));
    if (tokenizer.encode(text).length <= RESULT_TOKENS) return text;
  }
}

/** A result as lines of text, with nothing added. */
export function plainly(result: Json, phrases: Phrases): string {
  function render(value: Json, depth: number): string {
    if (value === null) return '';
    if (typeof value === 'boolean') return phrases.say(value ? 'yes' : 'no');
    if (typeof value !== 'object') return String(value).trim();
    const isList = Array.isArray(value);
    const entries = Object.entries(value);
    const parts = entries.slice(0, PLAIN_ITEMS).flatMap(([key, member]) => {
      const text = render(member, depth + 1);
      if (text === '') return [];
      if (isList) return depth === 0 && entries.length > 1 ? `• ${text}` : text;
      return `${depth === 0 ? capitalise(humanise(key)) : humanise(key)}: ${text}`;
    });
    if (entries.length > PLAIN_ITEMS) parts.push(phrases.say('more', { count: entries.length - PLAIN_ITEMS }));
    if (depth === 0) return parts.join('\n');
    return parts.join(isList && value.some((item) => typeof item === 'object') ? '; ' : ', ');
  }
  return cutText(render(result, 0), PLAIN_CHARACTERS);
}
