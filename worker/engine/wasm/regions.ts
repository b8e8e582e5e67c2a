import { FIRST_FREE_ADDRESS, WASM_PAGE_BYTES } from './kernels.ts';

/** Hands out consecutive regions of the kernels' memory, each starting a cache line. */
export class Regions {
  end: number = FIRST_FREE_ADDRESS;

  reserve(bytes: number): number {
    const start = Math.ceil(this.end / 64) * 64;
    this.end = start + bytes;
    return start;
  }

  get wasmPages(): number {
    return Math.ceil(this.end / WASM_PAGE_BYTES);
  }
}
