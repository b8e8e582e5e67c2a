import { SaysoError } from '../../../core/errors.ts';
import { checkLimit } from '../../../core/limits.ts';
import { checkSchema, type Schema } from '../../../core/schema/index.ts';
import type { Abortable, Json } from '../../../core/types.ts';
import type { ChatMessage, Engine, State } from '../../engine/types.ts';
import type { ModelSource } from '../../models/types.ts';
import { Cursor } from './cursor.ts';
import { Grammar } from './grammar.ts';
import { writeJson } from './json.ts';
import { writeText } from './text.ts';

export interface GenerateRequest extends Abortable {
  prompt: string;
  schema?: object;
  maxTokens?: number;
  onText?(delta: string): void;
}

const DEFAULT_MAX_TOKENS = 256;
const PROMPT_CHARACTERS = 64_000;
/** A longer schema still binds the answer, but is not shown to the model. */
const SHOWN_SCHEMA_TOKENS = 1_000;

function checkGenerateRequest({ prompt, schema, maxTokens = DEFAULT_MAX_TOKENS }: GenerateRequest): void {
  if (typeof prompt !== 'string' || prompt.trim() === '') {
    throw new SaysoError('invalid_argument', 'The prompt must be a string with some text in it.');
  }
  checkLimit('The prompt', prompt.length, PROMPT_CHARACTERS, 'characters');
  if (!Number.isInteger(maxTokens) || maxTokens < 1) {
    throw new SaysoError('invalid_argument', 'maxTokens must be a whole number, 1 or more.');
  }
  if (schema !== undefined) checkSchema(schema);
}

/** Greedy text. With a schema, JSON text that passes it, even when `maxTokens` cuts the model short. */
export async function generate(engine: Engine, request: GenerateRequest): Promise<string> {
  checkGenerateRequest(request);
  const { prompt, schema, maxTokens = DEFAULT_MAX_TOKENS, onText, signal } = request;
  const { tokenizer } = engine;
  if (schema === undefined) {
    return inChat(
      engine,
      { prompt, signal },
      async (cursor) => (await writeText(cursor, tokenizer, { maxTokens, onText })).text,
    );
  }
  const shown = JSON.stringify(schema);
  const isShown = tokenizer.encode(shown).length <= SHOWN_SCHEMA_TOKENS;
  const instruction = `Answer in JSON, on one line.${isShown ? ` Follow this JSON schema:\n<schema>\n${shown}\n</schema>` : ''}`;
  const grammar = new Grammar(schema as Schema);
  return inChat(engine, { instruction, prompt, signal }, (cursor) =>
    writeJson(cursor, tokenizer, grammar, { maxTokens, onText }),
  );
}

/** `generate` for `host.generate`. A bad request loads no model, and a second try after a lost GPU repeats no text. */
export async function generateWith(models: Pick<ModelSource, 'withEngine'>, request: GenerateRequest): Promise<string> {
  checkGenerateRequest(request);
  let sent = 0;
  return models.withEngine((engine) => {
    let written = '';
    function onText(delta: string): void {
      written += delta;
      if (written.length > sent) request.onText?.(written.slice(sent));
      sent = Math.max(sent, written.length);
    }
    return generate(engine, { ...request, onText });
  }, request.signal);
}

/** Writes one JSON value after `lead`. `root` is the schema that references point into. */
export async function continueJson(
  { model, tokenizer }: Engine,
  request: { lead: number[]; schema: Schema; root?: Schema; maxTokens: number } & Abortable,
): Promise<Json> {
  const { lead, schema, root, maxTokens, signal } = request;
  const cursor = new Cursor(model, model.empty, lead, signal);
  try {
    return JSON.parse(await writeJson(cursor, tokenizer, new Grammar(schema, root), { maxTokens }));
  } finally {
    cursor.release();
  }
}

/** What comes before every prompt of one kind. Its state is kept, so worked examples cost nothing after the first use. */
export type Lesson = { instruction: string; examples: [prompt: string, answer: string][] };

/** One line, or nothing if it takes more than `maxTokens`. Writing stops as soon as `isLost` holds for the text. */
export function writeLine(
  engine: Engine,
  { instruction, examples }: Lesson,
  request: { prompt: string; maxTokens: number; isLost(text: string): boolean } & Abortable,
): Promise<string | undefined> {
  const { prompt, maxTokens, isLost, signal } = request;
  const cut = (text: string): number | undefined => (isLost(text) ? 0 : /(?<=\S)\s*\n/.exec(text)?.index);
  return inChat(engine, { instruction, examples, prompt, signal }, async (cursor) => {
    const { text, finished } = await writeText(cursor, engine.tokenizer, { maxTokens, cut });
    return (finished && text.trim()) || undefined;
  });
}

/** Computes a lesson's state ahead of its first use. */
export function learnLesson(engine: Engine, lesson: Lesson, signal?: AbortSignal): Promise<void> {
  return inChat(engine, { ...lesson, prompt: 'Ready?', signal }, async () => {});
}

function inChat<T>(
  { model, tokenizer, prefixes }: Engine,
  request: Partial<Lesson> & { prompt: string } & Abortable,
  write: (cursor: Cursor) => Promise<T>,
): Promise<T> {
  const { instruction, examples = [], prompt, signal } = request;
  const opening: ChatMessage[] = instruction === undefined ? [] : [{ role: 'system', content: instruction }];
  for (const [asked, answer] of examples)
    opening.push({ role: 'user', content: asked }, { role: 'assistant', content: answer });
  const [tokens, blank] = [prompt, ''].map((content) => tokenizer.encodeChat([...opening, { role: 'user', content }]));
  checkLimit('The prompt', tokens.length, model.contextLength - 1, 'tokens');
  // What comes before the prompt is the same every time, so it is computed once.
  const shared = tokens.findIndex((token, index) => token !== blank[index] || index === tokens.length - 1);

  async function work(state: State): Promise<T> {
    const cursor = new Cursor(model, state, tokens.slice(shared), signal);
    try {
      return await write(cursor);
    } finally {
      cursor.release();
    }
  }
  return prefixes.use(tokens.slice(0, shared), work, signal);
}
