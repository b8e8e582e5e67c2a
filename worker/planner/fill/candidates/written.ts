import type { Probe } from '../../prompt/probe.ts';
import { scoreSequences, sharedLength } from '../../prompt/probe.ts';
import type { OpenObject } from '../scene.ts';

/**
 * How likely the model is to write each of `texts` after `lead`. Both are tokenised together, because a token may
 * straddle them.
 */
export function* scoreTexts(scene: OpenObject, lead: string, texts: string[], untilDistinct = false): Probe<number[]> {
  if (texts.length === 0) return [];
  const { tokenizer } = scene;
  const distinct = [...new Set(texts)];
  const sequences = distinct.map((text) => tokenizer.encode(lead + text));
  const cut = Math.max(1, sharedLength([tokenizer.encode(lead), ...sequences]));
  const tails = sequences.map((sequence) => sequence.slice(cut));
  const scores = yield* scoreSequences(scene.state, sequences[0].slice(0, cut), tails, { untilDistinct });
  return texts.map((text) => scores[distinct.indexOf(text)]);
}
