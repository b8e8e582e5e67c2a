/**
 * Frees an array that nothing will read again, where the platform can. A browser would wait for tens of megabytes of
 * them before it collects any. One that shares its buffer is left alone.
 */
export function discard({ buffer, byteLength }: ArrayBufferView): void {
  if (buffer instanceof ArrayBuffer && byteLength === buffer.byteLength) buffer.transfer?.(0);
}
