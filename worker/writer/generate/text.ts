import type { Tokenizer } from '../../engine/types.ts';
import { byProbability, type Cursor } from './cursor.ts';

export interface TextOptions {
  maxTokens: number;
  onText?(delta: string): void;
  /** Ends the text early, by giving its final length. */
  cut?(text: string): number | undefined;
}

/** Writes greedily. The text is `finished` unless it ran out of tokens. */
export async function writeText(
  cursor: Cursor,
  tokenizer: Tokenizer,
  { maxTokens, onText, cut }: TextOptions,
): Promise<{ text: string; finished: boolean }> {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  let text = '';
  for (let count = 0; count < maxTokens && !cursor.isFull; count++) {
    const token = likeliestText(await cursor.logprobs(), tokenizer);
    if (token === undefined) return { text, finished: true };
    const delta = decoder.decode(tokenizer.bytesOf(token), { stream: true });
    text += delta;
    const length = cut?.(text);
    if (length !== undefined) return { text: text.slice(0, length), finished: true };
    if (delta !== '') onText?.(delta);
    cursor.append([token]);
  }
  return { text, finished: false };
}

/** Nothing at the end of the turn. Other control tokens, such as the start of a tool call, are passed over. */
function likeliestText(logprobs: Float32Array, tokenizer: Tokenizer): number | undefined {
  for (const token of byProbability(logprobs)) {
    if (tokenizer.endTokens.includes(token)) return undefined;
    if (tokenizer.bytesOf(token).length > 0) return token;
  }
  return undefined;
}
