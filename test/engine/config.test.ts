import { expect, test } from 'vitest';
import { parseConfig } from '../../worker/engine/config.ts';
import { fixture, readJson } from './support.ts';

const llama = await readJson(fixture('tiny-llama'), 'config.json');
const frequenciesOf = (settings) => parseConfig({ ...llama, rope_parameters: undefined, ...settings }).ropeFrequencies;

test.each([
  [{ model_type: 'gpt2' }, 'gpt2'],
  [{ hidden_act: 'gelu' }, 'hidden_act'],
  [{ attention_bias: true }, 'attention_bias'],
  [{ use_sliding_window: true }, 'use_sliding_window'],
  [{ quantization_config: { bits: 4 } }, 'quantization_config'],
  [{ rope_scaling: { rope_type: 'yarn', factor: 4 } }, 'yarn'],
  [{ layer_types: ['attention', 'mamba'] }, 'mamba'],
  [{ model_type: 'granitemoehybrid' }, 'layer_types'],
  [{ hidden_size: 100 }, 'hidden_size'],
  [{ vocab_size: '256' }, 'vocab_size'],
  [{ num_hidden_layers: undefined }, 'num_hidden_layers'],
])('%j is refused by name', (settings, name) => {
  expect(() => parseConfig({ ...llama, ...settings })).toThrow(
    expect.objectContaining({ code: 'unsupported_model', message: expect.stringContaining(name) }),
  );
});

test('the older and the newer keys for rotation read alike', () => {
  const older = frequenciesOf({ rope_theta: 500_000, rope_scaling: null });
  expect(older).toEqual(frequenciesOf({ rope_parameters: { rope_type: 'default', rope_theta: 500_000 } }));
  expect(older[older.length / 2]).toBeCloseTo(500_000 ** -0.5, 10);
});

test("Llama 3's scaling keeps fast rotations and slows slow ones by its factor", () => {
  const rope_scaling = {
    rope_type: 'llama3',
    factor: 8,
    low_freq_factor: 1,
    high_freq_factor: 4,
    original_max_position_embeddings: 8192,
  };
  const usual = frequenciesOf({ rope_theta: 500_000 });
  const scaled = frequenciesOf({ rope_theta: 500_000, rope_scaling });
  expect([scaled[0], scaled.at(-1)]).toEqual([usual[0], usual.at(-1) / 8]);
});
