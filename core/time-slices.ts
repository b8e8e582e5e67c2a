/**
 * For a long loop that never leaves the microtask queue. Awaited on each turn, the result lets other work in, such as
 * an abort, once `ms` have passed.
 */
export function timeSlices(ms: number): () => Promise<void> {
  let start = performance.now();
  return async () => {
    if (performance.now() - start <= ms) return;
    await new Promise((resolve) => setTimeout(resolve));
    start = performance.now();
  };
}
