import { concat } from '../files.ts';

// Writes the few messages of onnx.proto that a graph needs. The numbers passed to `field` are its field numbers.

export type ElementType = keyof typeof ELEMENT_TYPES;
/** A plain number is an integer. */
export type Attribute = number | { float: number };
export type ExternalData = { path: string; data: Uint8Array };
export type OnnxModel = { bytes: Uint8Array; externalData: ExternalData[] };

const ELEMENT_TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7 };
const ATTRIBUTE_TYPES = { float: 1, int: 2 };
const MICROSOFT = 'com.microsoft';
const MICROSOFT_OPERATORS = [
  'MatMulNBits',
  'GatherBlockQuantized',
  'GroupQueryAttention',
  'SkipSimplifiedLayerNormalization',
];
const IR_VERSION = 10;
const OPSET = 21;
const EXTERNAL = 1;
const MAX_INLINE_BYTES = 2 ** 14;

/** Methods give the name of the value that they add. */
export class GraphBuilder {
  readonly #fields: Uint8Array[] = [field(2, 'sayso')];
  readonly #externalData: ExternalData[] = [];

  /** A string in `shape` is a size that varies. */
  input(name: string, type: ElementType, shape: (number | string)[]): string {
    const dimensions = shape.map((size) => field(1, field(typeof size === 'number' ? 1 : 2, size)));
    this.#fields.push(field(11, valueInfo(name, type, field(2, concat(dimensions)))));
    return name;
  }

  output(name: string): string {
    this.#fields.push(field(12, valueInfo(name, 'float32')));
    return name;
  }

  /** Large data stays outside the graph, so it is not copied on its way to the GPU. */
  constant(type: ElementType, shape: number[], values: ArrayBufferView): string {
    const name = this.#newName();
    const data = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const tensor = [...shape.map((size) => field(1, size)), field(2, ELEMENT_TYPES[type]), field(8, name)];
    if (data.length <= MAX_INLINE_BYTES) {
      tensor.push(field(9, data));
    } else {
      tensor.push(field(13, concat([field(1, 'location'), field(2, name)])), field(14, EXTERNAL));
      this.#externalData.push({ path: name, data });
    }
    this.#fields.push(field(5, concat(tensor)));
    return name;
  }

  /** An operator with one output. */
  apply(operator: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    return this.node(operator, inputs, [undefined], attributes)[0];
  }

  /** An undefined output gets a new name, and an empty one is not computed. */
  node(
    operator: string,
    inputs: string[],
    outputs: (string | undefined)[],
    attributes: Record<string, Attribute> = {},
  ): string[] {
    const names = outputs.map((name, i) => name ?? `${this.#newName()}.${i}`);
    const node = [
      ...inputs.map((name) => field(1, name)),
      ...names.map((name) => field(2, name)),
      field(3, this.#newName()),
      field(4, operator),
      ...Object.entries(attributes).map(([name, value]) => field(5, attribute(name, value))),
      field(7, MICROSOFT_OPERATORS.includes(operator) ? MICROSOFT : ''),
    ];
    this.#fields.push(field(1, concat(node)));
    return names;
  }

  build(): OnnxModel {
    const opsets = [field(8, field(2, OPSET)), field(8, concat([field(1, MICROSOFT), field(2, 1)]))];
    const bytes = concat([field(1, IR_VERSION), field(7, concat(this.#fields)), ...opsets]);
    return { bytes, externalData: this.#externalData };
  }

  #newName(): string {
    return `v${this.#fields.length}`;
  }
}

function valueInfo(name: string, type: ElementType, shape: Uint8Array = new Uint8Array(0)): Uint8Array {
  return concat([field(1, name), field(2, field(1, concat([field(1, ELEMENT_TYPES[type]), shape])))]);
}

function attribute(name: string, value: Attribute): Uint8Array {
  if (typeof value === 'number') return concat([field(1, name), field(3, value), field(20, ATTRIBUTE_TYPES.int)]);
  const float = concat([tag(2, 'fixed32'), new Uint8Array(Float32Array.of(value.float).buffer)]);
  return concat([field(1, name), float, field(20, ATTRIBUTE_TYPES.float)]);
}

function field(number: number, value: number | string | Uint8Array): Uint8Array {
  if (typeof value === 'number') return concat([tag(number, 'varint'), varint(value)]);
  const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
  return concat([tag(number, 'bytes'), varint(bytes.length), bytes]);
}

function tag(number: number, wireType: 'varint' | 'bytes' | 'fixed32'): Uint8Array {
  return varint(number * 8 + { varint: 0, bytes: 2, fixed32: 5 }[wireType]);
}

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest >= 128n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Uint8Array.from([...bytes, Number(rest)]);
}
