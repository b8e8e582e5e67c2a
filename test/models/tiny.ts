import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inject } from 'vitest';

export const REFERENCE = fileURLToPath(new URL('../fixtures/engine/', import.meta.url));
export const TINY_MODELS = ['tiny-llama', 'tiny-qwen2', 'tiny-qwen3'];

export type Top = { ids: number[]; logprobs: number[] };

export function newFolder(): string {
  return mkdtempSync(join(inject('scratch'), 'folder-'));
}

export function readJson(path: string) {
  return JSON.parse(readFileSync(path, 'utf8'));
}

/** `top[i]` is what follows `ids[0..i]`. */
export function expectedOf(name: string): { ids: number[]; top: Top[] } {
  return readJson(join(REFERENCE, name, 'expected.json'));
}

/** A reference model as a hub checkout. It gets a tokenizer of single bytes and two control tokens. */
export function tinyCheckout(name = 'tiny-llama'): string {
  const folder = join(newFolder(), name);
  mkdirSync(folder);
  for (const file of ['config.json', 'model.safetensors'])
    copyFileSync(join(REFERENCE, name, file), join(folder, file));

  const letterOf = (byte: number) => String.fromCharCode(byte <= 32 ? 256 + byte : byte);
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false };
  const tokenizer = {
    added_tokens: [
      { id: 200, content: '<|turn|>' },
      { id: 201, content: '<|end|>' },
    ],
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: null,
    decoder: byteLevel,
    model: {
      type: 'BPE',
      vocab: Object.fromEntries(Array.from({ length: 127 }, (_, byte) => [letterOf(byte), byte])),
      merges: [],
    },
  };
  const template = '{% for m in messages %}<|turn|>{{ m.role }}:\n{{ m.content }}<|end|>{% endfor %}<|turn|>assistant:';
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(tokenizer));
  writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify({ eos_token: '<|end|>' }));
  writeFileSync(join(folder, 'chat_template.jinja'), template);
  return folder;
}

export function editJson(path: string, change: object): void {
  writeFileSync(path, JSON.stringify({ ...readJson(path), ...change }));
}

export function flipByte(path: string, at: number): void {
  const bytes = readFileSync(path);
  bytes[at] ^= 1;
  writeFileSync(path, bytes);
}

type Tensors = Record<string, { dtype: string; shape: number[]; data: Buffer }>;

export function readTensors(path: string): Tensors {
  const file = readFileSync(path);
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__, ...header } = JSON.parse(file.subarray(8, start).toString());
  const tensors: Tensors = {};
  for (const name of Object.keys(header)) {
    const { dtype, shape, data_offsets: offsets } = header[name];
    tensors[name] = { dtype, shape, data: file.subarray(start + offsets[0], start + offsets[1]) };
  }
  return tensors;
}

export function writeTensors(path: string, tensors: Tensors): void {
  const header: Record<string, object> = {};
  let offset = 0;
  for (const [name, { dtype, shape, data }] of Object.entries(tensors)) {
    header[name] = { dtype, shape, data_offsets: [offset, offset + data.length] };
    offset += data.length;
  }
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length));
  writeFileSync(path, Buffer.concat([length, json, ...Object.values(tensors).map(({ data }) => data)]));
}
