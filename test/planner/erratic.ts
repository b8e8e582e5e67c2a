const SIZES = { alone: [384, 32], term_in: [384, 256], item_in: [384, 256], own: [256, 32] };

/** A network with no sense at all, and eager: any words may be a value. What holds with it holds by construction. */
export function erraticNetwork() {
  let state = 1;
  const noise = (length, size = 1) =>
    Float32Array.from({ length }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return size * (state / 2 ** 31 - 1);
    });
  const tensors = { nearness: [2, 0, 1, 1, 1], features: new Float32Array(74 * 256), lexical: noise(20) };
  return {
    vocabulary: ['[UNK]', '[CLS]', '[SEP]'],
    encode: (sequences) => noise(sequences.flat().length * 384),
    linear(name, rows) {
      const [from, to] = SIZES[name] ?? [256, 256];
      return noise((rows.length / from) * to, name === 'alone' ? 4.2 : 3);
    },
    meet: (rows) => rows,
    dots: (a, b, width) => noise((a.length / width) * (b.length / width)),
    tensor: (name) => tensors[name],
  };
}
