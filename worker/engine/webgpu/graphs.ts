import type { ModelConfig } from '../config.ts';
import type { LayerTensors, Layout, Tensor } from '../weights/layout.ts';
import { GraphBuilder, type OnnxModel } from './onnx.ts';
import { BLOCK, type GpuWeights } from './weights.ts';

export type GraphParts = { config: ModelConfig; layout: Layout; weights: GpuWeights; contextLength: number };

/**
 * Both ends of the model: `tokens` to `embeddings`, and `hidden` to `logits`. They share a graph so that a tied
 * table is on the GPU once. A run leaves one of the two inputs empty.
 */
export function vocabularyGraph(parts: GraphParts): OnnxModel {
  const { config, layout, weights } = parts;
  const graph = new ModelGraph(parts);
  const table = graph.blocksOf(layout.embedding);
  const scales = weights(layout.embedding).floats.map((scale) => scale * config.embeddingMultiplier);
  const inputs = [
    table,
    graph.input('tokens', 'int32', ['count']),
    graph.constant('float32', [config.vocabularySize, config.hiddenSize / BLOCK, 1], scales),
  ];
  const attributes = { bits: 8, block_size: BLOCK, gather_axis: 0, quantize_axis: 2 };
  graph.node('GatherBlockQuantized', inputs, [graph.output('embeddings')], attributes);

  const hidden = graph.input('hidden', 'float32', ['reads', config.hiddenSize]);
  graph.linear(hidden, layout.head, 1 / config.logitsDivisor, graph.output('logits'));
  return graph.build();
}

/** The layers: `embeddings` and `past.N` to `hidden` and `present.N`. Keys have even N, and values odd. */
export function layersGraph(parts: GraphParts): OnnxModel {
  const { config, layout } = parts;
  const graph = new ModelGraph(parts);
  const embeddings = graph.input('embeddings', 'float32', ['count', config.hiddenSize / BLOCK, BLOCK]);
  // Worked out in the graph, these two would be computed on the processor.
  const positions = [graph.input('last_index', 'int32', [1]), graph.input('total_length', 'int32', [1])];
  const rotations = [Math.cos, Math.sin].map((wave) => graph.rotationTable(wave));

  let stream = graph.reshape(embeddings, config.hiddenSize);
  let normed = graph.norm(stream, layout.layers[0].attentionNorm);
  for (const [index, layer] of layout.layers.entries()) {
    const attended = graph.attention(normed, layer, index, [...positions, ...rotations]);
    [normed, stream] = graph.addAndNorm(stream, attended, layer.mlpNorm);
    const next = layout.layers[index + 1]?.attentionNorm;
    const output = next ? undefined : graph.output('hidden');
    [normed, stream] = graph.addAndNorm(stream, graph.mlp(normed, layer), next ?? layout.finalNorm, output);
  }
  return graph.build();
}

class ModelGraph extends GraphBuilder {
  readonly #parts: GraphParts;
  readonly #blocks = new Map<string, string>();

  constructor(parts: GraphParts) {
    super();
    this.#parts = parts;
  }

  attention(input: string, layer: LayerTensors, index: number, positioning: string[]): string {
    const { config } = this.#parts;
    const projections = layer.queryKeyValue.map((tensor, i) => {
      let value = this.linear(input, tensor);
      if (layer.queryKeyValueBias[i]) value = this.apply('Add', [value, this.#vector(layer.queryKeyValueBias[i])]);
      if (!layer.headNorms[i]) return value;
      return this.reshape(this.norm(this.reshape(value, config.headSize), layer.headNorms[i]), tensor.shape[0]);
    });
    const slots = [2 * index, 2 * index + 1];
    const past = slots.map((slot) =>
      this.input(`past.${slot}`, 'float32', [1, config.keyValueHeads, 'past', config.headSize]),
    );
    const [attended] = this.node(
      'GroupQueryAttention',
      [...projections, ...past, ...positioning],
      [undefined, ...slots.map((slot) => this.output(`present.${slot}`))],
      {
        num_heads: config.heads,
        kv_num_heads: config.keyValueHeads,
        scale: { float: config.attentionMultiplier },
        do_rotary: 1,
      },
    );
    return this.linear(attended, layer.attentionOutput, config.residualMultiplier);
  }

  mlp(input: string, layer: LayerTensors): string {
    const { config } = this.#parts;
    const products = layer.gateUp.map((tensor) => this.linear(input, tensor));
    const [gate, up] = config.fusedMlp
      ? this.node('Split', products, [undefined, undefined], { axis: -1, num_outputs: 2 })
      : products;
    const activated = this.apply('Mul', [gate, this.apply('Sigmoid', [gate])]);
    return this.linear(this.apply('Mul', [activated, up]), layer.down, config.residualMultiplier);
  }

  /** `multiplier` is folded into the scales. */
  linear(input: string, tensor: Tensor, multiplier = 1, output?: string): string {
    const [N, K] = tensor.shape;
    const { floats } = this.#parts.weights(tensor);
    const scales = multiplier === 1 ? floats : floats.map((scale) => scale * multiplier);
    const inputs = [input, this.blocksOf(tensor), this.constant('float32', [N, K / BLOCK], scales)];
    return this.node('MatMulNBits', inputs, [output], { N, K, bits: 8, block_size: BLOCK })[0];
  }

  blocksOf(tensor: Tensor): string {
    const [rows, columns] = tensor.shape;
    const { blocks } = this.#parts.weights(tensor);
    const name = this.#blocks.get(tensor.name) ?? this.constant('uint8', [rows, columns / BLOCK, BLOCK], blocks);
    this.#blocks.set(tensor.name, name);
    return name;
  }

  norm(input: string, weight: Tensor): string {
    const epsilon = { float: this.#parts.config.normEpsilon };
    return this.apply('SimplifiedLayerNormalization', [input, this.#vector(weight)], { axis: -1, epsilon });
  }

  /** Gives the normed sum, then the sum. */
  addAndNorm(stream: string, update: string, weight: Tensor, output?: string): [string, string] {
    const epsilon = { float: this.#parts.config.normEpsilon };
    const inputs = [stream, update, this.#vector(weight)];
    const outputs = this.node('SkipSimplifiedLayerNormalization', inputs, [output, '', '', undefined], { epsilon });
    return [outputs[0], outputs[3]];
  }

  /** To a batch of one, with rows of `width`. */
  reshape(input: string, width: number): string {
    return this.apply('Reshape', [input, this.constant('int64', [3], BigInt64Array.of(1n, -1n, BigInt(width)))]);
  }

  rotationTable(wave: (angle: number) => number): string {
    const { config, contextLength } = this.#parts;
    const pairs = config.ropeFrequencies.length;
    const table = new Float32Array(contextLength * pairs).map((_, i) =>
      wave(Math.floor(i / pairs) * config.ropeFrequencies[i % pairs]),
    );
    return this.constant('float32', [contextLength, pairs], table);
  }

  #vector(tensor: Tensor): string {
    return this.constant('float32', tensor.shape, this.#parts.weights(tensor).floats);
  }
}
