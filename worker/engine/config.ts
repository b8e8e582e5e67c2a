import { SaysoError } from '../../core/errors.ts';

/** The shape of a decoder-only transformer, as every back end needs it. */
export type ModelConfig = {
  /** The `model_type` of config.json. */
  family: string;
  layers: number;
  hiddenSize: number;
  mlpSize: number;
  heads: number;
  keyValueHeads: number;
  headSize: number;
  vocabularySize: number;
  maxPositions: number;
  normEpsilon: number;
  /** Radians per position, for each pair of dimensions `i` and `i + headSize / 2`. Any scaling is applied. */
  ropeFrequencies: number[];
  /** The output head is the embedding table. */
  tiedHead: boolean;
  /** Queries, keys and values have a bias (Qwen2). */
  attentionBias: boolean;
  /** Each head's query and key are normalised before rotation (Qwen3). */
  headNorm: boolean;
  /** The gate and up projections are one tensor, gate first (Granite 4). */
  fusedMlp: boolean;
  embeddingMultiplier: number;
  /** What a query-key product is multiplied by. */
  attentionMultiplier: number;
  residualMultiplier: number;
  logitsDivisor: number;
};

type Settings = Record<string, unknown>;

const FAMILIES = ['llama', 'qwen2', 'qwen3', 'granite', 'granitemoehybrid'];

/** Settings that change the arithmetic, with the values that we implement. Absent and null also pass. */
const IMPLEMENTED: Record<string, unknown[]> = {
  hidden_act: ['silu', 'swish'],
  mlp_bias: [false],
  num_local_experts: [0],
  normalization_function: ['rmsnorm'],
  position_embedding_type: ['rope'],
  partial_rotary_factor: [1],
  rope_interleaved: [false],
  use_sliding_window: [false],
  quantization_config: [],
};

/** Reads a parsed config.json. Whatever we could not run exactly is refused by name, with `unsupported_model`. */
export function parseConfig(json: unknown): ModelConfig {
  if (!isSettings(json)) throw unsupported('config.json does not hold a JSON object.');
  const family = json.model_type;
  if (typeof family !== 'string' || !FAMILIES.includes(family)) {
    throw unsupported(`Its model_type is ${show(family)}. Choose one of ${FAMILIES.join(', ')}.`);
  }
  refuseUnimplemented(json, family);

  const granite = family.startsWith('granite');
  const fusedMlp = family === 'granitemoehybrid';
  const hiddenSize = count(json, 'hidden_size', { multipleOf: 64 });
  const heads = count(json, 'num_attention_heads', { most: 256 });
  const keyValueHeads = count(json, 'num_key_value_heads', { fallback: heads });
  const usualHeadSize = family === 'qwen3' ? 128 : hiddenSize / heads;
  const headSize = count(json, 'head_dim', { fallback: usualHeadSize, multipleOf: 16, most: 256 });
  if (heads % keyValueHeads !== 0) throw unsupported('num_attention_heads is not a multiple of num_key_value_heads.');
  if ((heads * headSize) % 64 !== 0) throw unsupported('num_attention_heads times head_dim is not a multiple of 64.');

  return {
    family,
    layers: count(json, 'num_hidden_layers', { most: 256 }),
    hiddenSize,
    mlpSize: count(json, fusedMlp ? 'shared_intermediate_size' : 'intermediate_size', { multipleOf: 64 }),
    heads,
    keyValueHeads,
    headSize,
    vocabularySize: count(json, 'vocab_size', { most: 2 ** 20 }),
    maxPositions: count(json, 'max_position_embeddings', { fallback: 2048, most: 2 ** 30 }),
    normEpsilon: positive(json, 'rms_norm_eps', 1e-6),
    ropeFrequencies: ropeFrequencies(json, headSize),
    tiedHead: json.tie_word_embeddings === true,
    attentionBias: family === 'qwen2',
    headNorm: family === 'qwen3',
    fusedMlp,
    embeddingMultiplier: granite ? positive(json, 'embedding_multiplier', 1) : 1,
    attentionMultiplier: granite ? positive(json, 'attention_multiplier', 1) : headSize ** -0.5,
    residualMultiplier: granite ? positive(json, 'residual_multiplier', 1) : 1,
    logitsDivisor: granite ? positive(json, 'logits_scaling', 1) : 1,
  };
}

function refuseUnimplemented(settings: Settings, family: string): void {
  for (const [name, values] of Object.entries(IMPLEMENTED)) {
    const value = settings[name] ?? undefined;
    if (value !== undefined && !values.includes(value)) throw notImplemented(name, value);
  }
  if (family !== 'qwen2' && settings.attention_bias) throw notImplemented('attention_bias', settings.attention_bias);

  const layerTypes = settings.layer_types ?? settings.layers_block_type;
  if (family === 'granitemoehybrid') {
    // Left out, these mean Mamba layers, experts and no rotation.
    if (!Array.isArray(layerTypes)) throw notImplemented('layer_types', layerTypes);
    for (const name of ['num_local_experts', 'position_embedding_type']) {
      if ((settings[name] ?? undefined) === undefined) throw notImplemented(name, settings[name]);
    }
  }
  for (const type of Array.isArray(layerTypes) ? layerTypes : []) {
    if (type !== 'attention' && type !== 'full_attention') throw notImplemented('layer_types', type);
  }
}

function ropeFrequencies(settings: Settings, headSize: number): number[] {
  // Version 5 of the transformers library moved rope_theta and rope_scaling into rope_parameters.
  const name = settings.rope_scaling ? 'rope_scaling' : 'rope_parameters';
  const rope = settings[name] ?? {};
  if (!isSettings(rope)) throw notImplemented(name, rope);
  if ((rope.partial_rotary_factor ?? 1) !== 1) {
    throw notImplemented('partial_rotary_factor', rope.partial_rotary_factor);
  }
  const newer = isSettings(settings.rope_parameters) ? settings.rope_parameters : {};
  const theta = positive({ ...settings, ...newer, ...rope }, 'rope_theta', 10_000);
  const frequencies = Array.from({ length: headSize / 2 }, (_, pair) => theta ** ((-2 * pair) / headSize));

  const type = rope.rope_type ?? rope.type ?? 'default';
  if (type === 'default') return frequencies;
  if (type === 'linear') return frequencies.map((frequency) => frequency / positive(rope, 'factor'));
  if (type === 'llama3') return frequencies.map((frequency) => scaleAsLlama3(frequency, rope));
  throw notImplemented(`${name}.rope_type`, type);
}

/** Slows the slow rotations by `factor`, keeps the fast ones, and blends those between. */
function scaleAsLlama3(frequency: number, rope: Settings): number {
  const low = positive(rope, 'low_freq_factor');
  const high = positive(rope, 'high_freq_factor');
  if (high <= low) throw unsupported('high_freq_factor is not above low_freq_factor.');
  const turns = (positive(rope, 'original_max_position_embeddings') * frequency) / (2 * Math.PI);
  const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)));
  return frequency * (kept + (1 - kept) / positive(rope, 'factor'));
}

function count(
  settings: Settings,
  name: string,
  { fallback, multipleOf = 1, most = 65_536 }: { fallback?: number; multipleOf?: number; most?: number },
): number {
  const value = positive(settings, name, fallback);
  if (value % multipleOf === 0 && value <= most) return value;
  const kind = multipleOf === 1 ? 'a whole number' : `a multiple of ${multipleOf}`;
  throw unsupported(`${name} is ${value}, but must be ${kind} up to ${most}.`);
}

function positive(settings: Settings, name: string, fallback?: number): number {
  const value = settings[name] ?? fallback;
  if (typeof value === 'number' && Number.isFinite(value) && value > 0) return value;
  throw unsupported(`${name} is ${show(value)}, but must be a positive number.`);
}

function isSettings(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function show(value: unknown): string {
  return value === undefined ? 'missing' : JSON.stringify(value).slice(0, 80);
}

function notImplemented(name: string, value: unknown): SaysoError {
  return unsupported(`Its setting ${name} (${show(value)}) is not implemented. Choose a model without it.`);
}

function unsupported(reason: string): SaysoError {
  return new SaysoError('unsupported_model', `Sayso cannot run this model. ${reason}`);
}
