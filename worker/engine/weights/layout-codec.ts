import { SaysoError } from '../../../core/errors.ts';
import { startKernels, WASM_PAGE_BYTES, WEIGHT_BLOCK_BYTES } from '../wasm/kernels.ts';
import type { WasmPlatform } from '../wasm/platform.ts';
import { Regions } from '../wasm/regions.ts';
import { BLOCK_COLUMNS, checkStoredSize, PANEL_ROWS, type Piece, panelsOf } from './layout.ts';

const DTYPES = ['BF16', 'F16', 'F32'] as const;
export type Dtype = (typeof DTYPES)[number];

export function isDtype(value: unknown): value is Dtype {
  return DTYPES.includes(value as Dtype);
}

export interface Codec {
  /** Turns a piece's bytes in a safetensors file into its stored form. */
  convert(piece: Piece, dtype: Dtype, raw: Uint8Array): Uint8Array<ArrayBuffer>;
  /** A stored matrix piece as bytes around 128, row by row, with a scale for every 32. Nothing is lost. */
  unpack(piece: Piece, stored: Uint8Array): { blocks: Uint8Array<ArrayBuffer>; scales: Float32Array<ArrayBuffer> };
}

export async function createCodec(platform: WasmPlatform): Promise<Codec> {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1024 });
  const { kernels } = await startKernels(platform, memory, 'plain');

  /** The addresses of consecutive regions, valid until the next call. */
  function regions<const Sizes extends number[]>(...sizes: Sizes): { [Index in keyof Sizes]: number } {
    const free = new Regions();
    const addresses = sizes.map((size) => free.reserve(size));
    const missing = free.wasmPages - memory.buffer.byteLength / WASM_PAGE_BYTES;
    if (missing > 0) memory.grow(missing);
    return addresses as { [Index in keyof Sizes]: number };
  }

  function convert(piece: Piece, dtype: Dtype, raw: Uint8Array): Uint8Array<ArrayBuffer> {
    const { rows, columns, bits, storedBytes } = piece;
    const rowBytes = columns * (dtype === 'F32' ? 4 : 2);
    if (raw.length !== rows * rowBytes) {
      throw new SaysoError('integrity', `${piece.key} has ${raw.length} bytes, but should have ${rows * rowBytes}.`);
    }
    const panelBytes = PANEL_ROWS * rowBytes;
    const [source, floats, stored, scratch] = regions(panelBytes, PANEL_ROWS * columns * 4, storedBytes, 4096);
    const bytes = new Uint8Array(memory.buffer);

    if (bits === 32) {
      bytes.set(raw, source);
      kernels.widen(source, DTYPES.indexOf(dtype), columns, stored);
      if (!new Float32Array(memory.buffer, stored, columns).every(Number.isFinite)) throw notFinite(piece);
    } else {
      const panels = panelsOf(rows);
      for (let panel = 0; panel < panels; panel++) {
        const part = raw.subarray(panel * panelBytes, (panel + 1) * panelBytes);
        bytes.set(part, source);
        bytes.fill(0, source + part.length, source + panelBytes);
        kernels.widen(source, DTYPES.indexOf(dtype), PANEL_ROWS * columns, floats);
        const target = stored + (panel * storedBytes) / panels;
        if (!kernels.packPanel(floats, columns / BLOCK_COLUMNS, bits, target, scratch)) throw notFinite(piece);
      }
    }
    return bytes.slice(stored, stored + storedBytes);
  }

  function unpack(piece: Piece, stored: Uint8Array): ReturnType<Codec['unpack']> {
    checkStoredSize(piece, stored);
    const panels = panelsOf(piece.rows);
    const blocks = piece.columns / BLOCK_COLUMNS;
    const weights = piece.rows * piece.columns;
    const expandedBytes = panels * blocks * WEIGHT_BLOCK_BYTES;
    const [source, expanded, codes, scales] = regions(stored.length, expandedBytes, weights, weights / 8);
    new Uint8Array(memory.buffer).set(stored, source);
    kernels.expandPanels(source, panels, blocks, piece.bits, expanded);
    kernels.exportRows(expanded, blocks, piece.rows, codes, scales);
    return {
      blocks: new Uint8Array(memory.buffer, codes, weights).slice(),
      scales: new Float32Array(memory.buffer, scales, weights / 32).slice(),
    };
  }

  return { convert, unpack };
}

function notFinite(piece: Piece): SaysoError {
  return new SaysoError(
    'integrity',
    `The model is damaged: ${piece.tensor} holds a weight that is not a finite number.`,
  );
}
