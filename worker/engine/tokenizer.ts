import { Template } from '@huggingface/jinja';
import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { decodeText } from '../../core/text/decode.ts';
import { type ModelFiles, optionalObject, parseObject, requireFile } from './files.ts';
import type { ChatMessage, ChatTool, Tokenizer } from './types.ts';

type AddedToken = { id: number; content: string };

/** A Unicode noncharacter. Followed by four hex digits, it hides one character from the search for control tokens. */
const MASK = '\ufdd0';
const MASKED = /\ufdd0([0-9a-f]{4})/g;
const NO_BYTES = new Uint8Array(0);
const BYTE_OF_LETTER = byteAlphabet();

/** Reads tokenizer.json and, where present, the tokenizer, generation and model configs and the chat template. */
export function createTokenizer(files: ModelFiles): Tokenizer {
  const definition = parseObject(requireFile(files, 'tokenizer.json'), 'tokenizer.json');
  const config = optionalObject(files, 'tokenizer_config.json');
  const added = (definition.added_tokens ?? []) as AddedToken[];
  const plain = plainTokenizer(definition);
  const template = chatTemplate(files, config);
  const namedTokens = specialTokenNames(config);

  const controlIds = new Map(added.map(({ content, id }) => [content, id]));
  const controlTexts = new Map(added.map(({ content, id }) => [id, content]));
  const longestFirst = [...controlIds.keys()].sort((a, b) => b.length - a.length);
  const controlPattern = new RegExp(`(${longestFirst.map(escapePattern).join('|') || '(?!)'})`);
  // Masking first characters, not whole tokens, also stops a token that is spelled across two texts.
  const openers = new Set([MASK, ...longestFirst.map((content) => content[0])]);
  const openerPattern = new RegExp([...openers].map(escapePattern).join('|'), 'g');

  function encode(text: string): number[] {
    const { ids } = plain.encode(text, { add_special_tokens: false });
    // A vocabulary's own merges may reach a control token. Such a token is spelled out.
    return ids.flatMap((id: number) => {
      const control = controlTexts.get(id);
      if (control === undefined) return id;
      return control.length > 1 ? [...control].flatMap(encode) : [];
    });
  }

  function encodeAround(markup: string, encodeText: (text: string) => number[]): number[] {
    return markup.split(controlPattern).flatMap((part) => controlIds.get(part) ?? encodeText(part));
  }

  function mask(value: unknown): unknown {
    if (typeof value === 'string') return value.replace(openerPattern, (opener) => MASK + hexOf(opener));
    if (Array.isArray(value)) return value.map(mask);
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).filter(([, member]) => member !== undefined);
    return Object.fromEntries(entries.map(([key, member]) => [mask(key), mask(member)]));
  }

  function encodeChat(messages: ChatMessage[], tools: ChatTool[] = []): number[] {
    const functions = tools.map(({ name, description, parameters }) => ({
      type: 'function',
      function: { name, description, parameters },
    }));
    const markup = render(template, {
      ...namedTokens,
      messages: mask(messages),
      tools: functions.length > 0 ? mask(functions) : null,
      add_generation_prompt: true,
      enable_thinking: false,
    });
    return encodeAround(markup, (text) => encode(unmask(text)));
  }

  function bytesOf(token: number): Uint8Array {
    const letters = controlTexts.has(token) ? undefined : plain.id_to_token(token);
    if (!letters) return NO_BYTES;
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = BYTE_OF_LETTER[letters.charCodeAt(i)];
    return bytes;
  }

  if (!render(template, { ...namedTokens, messages: [{ role: 'user', content: MASK }] }).includes(MASK)) {
    throw new SaysoError('unsupported_model', 'The chat template leaves out what the user says.');
  }

  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  return {
    encode,
    encodeMarkup: (markup: string): number[] => encodeAround(markup, encode),
    encodeChat,
    decode: (tokens: number[]): string => decoder.decode(Uint8Array.from(tokens.flatMap((id) => [...bytesOf(id)]))),
    bytesOf,
    endTokens: endTokens(files, controlIds.get(namedTokens.eos_token)),
  };
}

/** Knows no added token, so no text can make it give one by name. */
function plainTokenizer(definition: Record<string, unknown>): HubTokenizer {
  const decoder = isRecord(definition.decoder) ? definition.decoder.type : 'none';
  if (decoder !== 'ByteLevel') {
    throw new SaysoError(
      'unsupported_model',
      `Only byte-level BPE tokenizers are supported, and the decoder in tokenizer.json is "${decoder}".`,
    );
  }
  try {
    const tokenizer = new HubTokenizer({ ...definition, added_tokens: [] }, {});
    // It has built tables of its own from these, and would keep them alive as well.
    const source = definition.model as { merges?: unknown[]; vocab?: unknown };
    source.merges?.splice(0);
    source.vocab = undefined;
    return tokenizer;
  } catch (cause) {
    throw new SaysoError('unsupported_model', `tokenizer.json cannot be used: ${messageOf(cause)}`, { cause });
  }
}

function chatTemplate(files: ModelFiles, config: Record<string, unknown>): Template {
  const file = files.get('chat_template.jinja');
  const listed = Array.isArray(config.chat_template) ? config.chat_template : undefined;
  const source = file
    ? decodeText(file, 'chat_template.jinja', 'unsupported_model')
    : (listed?.find(({ name }) => name === 'default')?.template ?? config.chat_template);
  if (typeof source !== 'string') {
    throw new SaysoError('unsupported_model', 'The model has no chat template. Use an instruction-tuned model.');
  }
  try {
    // Jinja reads every kind of line ending as a line feed.
    return new Template(source.replace(/\r\n?/g, '\n'));
  } catch (cause) {
    throw new SaysoError('unsupported_model', `The chat template cannot be read: ${messageOf(cause)}`, { cause });
  }
}

function render(template: Template, values: Record<string, unknown>): string {
  try {
    return template.render(values);
  } catch (cause) {
    throw new SaysoError('unsupported_model', `The model's chat template failed: ${messageOf(cause)}`, { cause });
  }
}

/** Templates refer to `bos_token` and its kin, which a config gives as text or as `{ content }`. */
function specialTokenNames(config: Record<string, unknown>): Record<string, string> {
  const names: Record<string, string> = {};
  for (const [name, value] of Object.entries(config)) {
    const content = isRecord(value) ? value.content : value;
    if (name.endsWith('_token') && typeof content === 'string') names[name] = content;
  }
  return names;
}

function endTokens(files: ModelFiles, named: number | undefined): number[] {
  const listed = ['generation_config.json', 'config.json'].flatMap((name) => optionalObject(files, name).eos_token_id);
  return [...new Set([named, ...listed])].filter((id) => typeof id === 'number');
}

/** Byte-level BPE writes printable bytes as themselves, and the others as the letters from U+0100 up. */
function byteAlphabet(): Uint8Array {
  const bytes = new Uint8Array(512);
  let nextLetter = 256;
  for (let byte = 0; byte < 256; byte++) {
    const printable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    bytes[printable ? byte : nextLetter++] = byte;
  }
  return bytes;
}

function hexOf(character: string): string {
  return character.charCodeAt(0).toString(16).padStart(4, '0');
}

function unmask(text: string): string {
  return text.replace(MASKED, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
