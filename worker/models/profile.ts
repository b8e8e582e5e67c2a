import type { LoadedEmbedder } from './embedder.ts';
import type { LanguageModel, Tokenizer } from './types.ts';

/** Where time has gone since the worker started. The speed benchmark reads it from outside, as a global. */
export const profile: { tokeniseMs: number; embedMs: number; model?: LanguageModel } = { tokeniseMs: 0, embedMs: 0 };
Object.assign(globalThis, { saysoProfile: profile });

export function timedTokenizer(tokenizer: Tokenizer): Tokenizer {
  function timed(encode: () => number[]): number[] {
    const start = performance.now();
    const tokens = encode();
    profile.tokeniseMs += performance.now() - start;
    return tokens;
  }
  return {
    ...tokenizer,
    encode: (text) => timed(() => tokenizer.encode(text)),
    encodeMarkup: (markup) => timed(() => tokenizer.encodeMarkup(markup)),
    encodeChat: (messages, tools) => timed(() => tokenizer.encodeChat(messages, tools)),
  };
}

export function timedEmbedder(embedder: LoadedEmbedder): LoadedEmbedder {
  async function embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]> {
    const start = performance.now();
    const vectors = await embedder.embed(texts, signal);
    profile.embedMs += performance.now() - start;
    return vectors;
  }
  return { ...embedder, embed };
}
