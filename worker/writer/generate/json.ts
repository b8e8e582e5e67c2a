import { SaysoError } from '../../../core/errors.ts';
import type { Tokenizer } from '../../engine/types.ts';
import { byProbability, type Cursor } from './cursor.ts';
import type { Ending, Grammar } from './grammar.ts';

/** How many tokens get a full check in one step. Those whose first character is out are not counted. */
const MOST_CHECKS = 200;

/** `unfinished` holds the first bytes of a character that the next token will complete. */
type Draft = { text: string; unfinished: number[]; ending: Ending };

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/**
 * Writes one JSON value greedily. `maxTokens` counts the tokens that the model chooses.
 * Text that the schema forces, and the closing of a value that runs out of tokens, come on top.
 */
export async function writeJson(
  cursor: Cursor,
  tokenizer: Tokenizer,
  grammar: Grammar,
  { maxTokens, onText }: { maxTokens: number; onText?(delta: string): void },
): Promise<string> {
  const ending = grammar.endingOf('');
  if (!ending) throw new SaysoError('invalid_schema', 'No value was found that passes this schema. Simplify it.');
  let draft: Draft = { text: '', unfinished: [], ending };
  let sent = 0;

  function send(text: string): string {
    const shown = text.trimStart();
    if (shown.length > sent) onText?.(shown.slice(sent));
    sent = shown.length;
    return shown;
  }

  for (let chosen = 0; chosen < maxTokens && draft.ending.end === undefined; chosen++) {
    const forced = draft.unfinished.length === 0 ? grammar.forcedAfter(draft.text) : '';
    const after = forced === '' ? undefined : grammar.endingOf(draft.text + forced);
    if (after) {
      draft = { text: draft.text + forced, unfinished: [], ending: after };
      cursor.append(tokenizer.encode(forced));
    }
    if (draft.ending.end !== undefined || cursor.isFull) break;
    send(draft.text);

    const choice = choose(draft, await cursor.logprobs(), tokenizer, grammar);
    if (!choice) break;
    draft = choice.draft;
    cursor.append([choice.token]);
  }
  return send(draft.text.slice(0, draft.ending.end) + draft.ending.tail);
}

function choose(
  draft: Draft,
  logprobs: Float32Array,
  tokenizer: Tokenizer,
  grammar: Grammar,
): { token: number; draft: Draft } | undefined {
  const verdicts = new Map<string, Ending | undefined>();
  function endingAfter(addition: string): Ending | undefined {
    if (!verdicts.has(addition)) verdicts.set(addition, grammar.endingOf(draft.text + addition));
    return verdicts.get(addition);
  }

  let checks = 0;
  for (const token of byProbability(logprobs)) {
    if (tokenizer.endTokens.includes(token) && draft.ending.tail === '') {
      return { token, draft: { ...draft, ending: { tail: '', end: draft.text.length } } };
    }
    const bytes = tokenizer.bytesOf(token);
    const piece = bytes.length > 0 ? decode([...draft.unfinished, ...bytes]) : undefined;
    if (!piece) continue;
    const opening = /^ ?[ -~]/.exec(piece.text)?.[0];
    if (checks > 0 && opening && !endingAfter(opening)) continue;
    if (checks++ >= MOST_CHECKS) break;
    const ending = endingAfter(piece.text);
    if (
      ending &&
      (piece.unfinished.length === 0 || (ending.end === undefined && endingAfter(piece.text + piece.guess)))
    ) {
      return { token, draft: { text: draft.text + piece.text, unfinished: piece.unfinished, ending } };
    }
  }

  // The model wants nothing that is allowed, so it takes a step along the ending that is known to be valid.
  const [token] = draft.unfinished.length === 0 ? tokenizer.encode(draft.ending.tail) : [];
  const piece = token === undefined ? undefined : decode([...tokenizer.bytesOf(token)]);
  const ending = piece?.unfinished.length === 0 ? endingAfter(piece.text) : undefined;
  return piece && ending && { token, draft: { text: draft.text + piece.text, unfinished: [], ending } };
}

/** Splits off a last character that is cut short, with a `guess` at it. Nothing, if the bytes cannot be UTF-8. */
function decode(bytes: number[]): { text: string; unfinished: number[]; guess: string } | undefined {
  const last = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  const lacking = last < 0 ? 0 : Math.max(0, Math.clz32(~(bytes[last] << 24)) - (bytes.length - last));
  for (const filler of [0xa0, 0x80]) {
    try {
      const whole = utf8.decode(Uint8Array.from([...bytes, ...Array<number>(lacking).fill(filler)]));
      const guess = lacking > 0 ? ([...whole].at(-1) ?? '') : '';
      return {
        text: whole.slice(0, whole.length - guess.length),
        unfinished: lacking > 0 ? bytes.slice(last) : [],
        guess,
      };
    } catch {
      // Some lead bytes allow only high continuation bytes, and some only low ones.
    }
  }
  return undefined;
}
