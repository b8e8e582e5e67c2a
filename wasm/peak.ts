// A module of its own, which the speed benchmark runs to learn how fast this processor can multiply in WASM.

/** Runs rounds of 12 independent dot instructions, with no loads or additions. Returns the products in a round. */
export function dots(rounds: i32, seed: i32, wide: bool): i32 {
  if (RELAXED && wide) inline.always(repeat(rounds, seed, true));
  else inline.always(repeat(rounds, seed, false));
  return 12 * (RELAXED ? 16 : 8);
}

function repeat(rounds: i32, seed: i32, wide: bool): void {
  const weights = i8x16.splat(i8(seed));
  let a = i32x4.splat(seed + 1);
  let b = i32x4.splat(seed + 2);
  let c = i32x4.splat(seed + 3);
  let d = i32x4.splat(seed + 4);
  let e = i32x4.splat(seed + 5);
  let f = i32x4.splat(seed + 6);
  let g = i32x4.splat(seed + 7);
  let h = i32x4.splat(seed + 8);
  let i = i32x4.splat(seed + 9);
  let j = i32x4.splat(seed + 10);
  let k = i32x4.splat(seed + 11);
  let l = i32x4.splat(seed + 12);
  for (let round = 0; round < rounds; round++) {
    a = dot(a, weights, wide);
    b = dot(b, weights, wide);
    c = dot(c, weights, wide);
    d = dot(d, weights, wide);
    e = dot(e, weights, wide);
    f = dot(f, weights, wide);
    g = dot(g, weights, wide);
    h = dot(h, weights, wide);
    i = dot(i, weights, wide);
    j = dot(j, weights, wide);
    k = dot(k, weights, wide);
    l = dot(l, weights, wide);
  }
  // Storing the results keeps the compilers from dropping the loop.
  v128.store(0, v128.xor(v128.xor(v128.xor(a, b), v128.xor(c, d)), v128.xor(e, f)));
  v128.store(16, v128.xor(v128.xor(v128.xor(g, h), v128.xor(i, j)), v128.xor(k, l)));
}

function dot(inputs: v128, weights: v128, wide: bool): v128 {
  if (!RELAXED) return i32x4.dot_i16x8_s(inputs, weights);
  else if (wide) return i32x4.relaxed_dot_i8x16_i7x16_add_s(inputs, weights, inputs);
  else return i16x8.relaxed_dot_i8x16_i7x16_s(inputs, weights);
}
