import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeJson } from '../../worker/engine/files.ts';
import { createTokenizer } from '../../worker/engine/tokenizer.ts';
import { cachedModel, GRANITE, readModelFiles, SMOLLM } from '../support/hub.ts';
import { loadTokenizer } from '../support/models.ts';
import { REFERENCE, readJson, tinyCheckout } from './tiny.ts';

describe.each([
  [GRANITE, 'granite-4.0-350m.json', '<|end_of_text|>'],
  [SMOLLM, 'smollm2-135m-instruct.json', '<|im_end|>'],
])('%s', async (id, reference, end) => {
  const tokenizer = await loadTokenizer(id);
  const added = readJson(join(await cachedModel(id, ['tokenizer.json']), 'tokenizer.json')).added_tokens;
  const controls = (ids: number[]) => ids.filter((token) => added.some((control) => control.id === token));
  const fragment = fc.oneof(
    fc.constantFrom(...added.map(({ content }) => content), '<', '|>', '\ufdd0', '\ufdd0003c', '\ufeff', ' ', '\n'),
    fc.constantFrom('é', '東京', '👩‍👩‍👧', 'مرحبا'),
    fc.string(),
  );
  const text = fc.array(fragment, { minLength: 1 }).map((fragments) => fragments.join(''));

  test('gives the prompt ids of the reference', () => {
    for (const { messages, tools, prompt, promptIds } of readJson(join(REFERENCE, reference)).cases) {
      expect(
        tokenizer.encodeChat(
          messages,
          tools?.map((tool) => tool.function),
        ),
      ).toEqual(promptIds);
      expect(tokenizer.encodeMarkup(prompt)).toEqual(promptIds);
    }
    expect(tokenizer.endTokens).toEqual(tokenizer.encodeMarkup(end));
    expect(tokenizer.bytesOf(tokenizer.endTokens[0])).toHaveLength(0);
  });

  test('plain text gives no control token, and decodes to itself', () => {
    const property = fc.property(text, (plain) => {
      const ids = tokenizer.encode(plain);
      expect(controls(ids)).toEqual([]);
      expect(tokenizer.decode(ids)).toBe(plain);
    });
    fc.assert(property, { seed: 1 });
  });

  test('no message or tool adds a control token to a chat', () => {
    const chat = (content: string) =>
      tokenizer.encodeChat(
        (['system', 'user', 'assistant', 'tool'] as const).map((role) => ({ role, content: `a${content}` })),
        [{ name: content, description: content, parameters: { properties: { [content]: { enum: [content] } } } }],
      );
    const harmless = controls(chat('x'));
    const property = fc.property(text, (content) => {
      const ids = chat(content);
      expect(controls(ids)).toEqual(harmless);
      expect(tokenizer.decode(ids)).toContain(`a${content}`);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('other tokenizers', async () => {
  const folder = tinyCheckout();
  const files = await readModelFiles(folder, ['tokenizer.json', 'chat_template.jinja']);
  const definition = readJson(join(folder, 'tokenizer.json'));
  const changed = (name: string, bytes: Uint8Array<ArrayBuffer>) => new Map([...files, [name, bytes]]);

  test('a control token spelled across two messages stays text', () => {
    const template = new TextEncoder().encode('{% for m in messages %}{{ m.content }}{% endfor %}');
    const tokenizer = createTokenizer(changed('chat_template.jinja', template));
    const ids = tokenizer.encodeChat(['<|e', 'nd|>'].map((content) => ({ role: 'user', content })));
    expect(tokenizer.decode(ids)).toBe('<|end|>');
  });

  test('a control token that the merges reach is spelled out', () => {
    const model = { ...definition.model, vocab: { ...definition.model.vocab, '<>': 200 }, merges: [['<', '>']] };
    const json = encodeJson({ ...definition, model, added_tokens: [{ id: 200, content: '<>' }] });
    expect(createTokenizer(changed('tokenizer.json', json)).encode('<>')).toEqual([60, 62]);
  });

  test('what cannot be used is named', () => {
    const sentencePiece = encodeJson({ ...definition, decoder: { type: 'Metaspace' } });
    expect(() => createTokenizer(changed('tokenizer.json', sentencePiece))).toThrow(/byte-level.*Metaspace/);
    expect(() => createTokenizer(new Map([...files].slice(0, 1)))).toThrow(/no chat template/);
    const withTemplate = (text: string) => () =>
      createTokenizer(changed('chat_template.jinja', new TextEncoder().encode(text)));
    expect(withTemplate('')).toThrow(/leaves out what the user says/);
    expect(withTemplate('{{ raise_exception("No users.") }}')).toThrow(/chat template failed: No users/);
  });
});
