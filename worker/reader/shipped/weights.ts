import { sha256 } from '../../../core/hash.ts';
import { type Bytes, sumOf } from '../../store/files.ts';
import type { Pin } from '../../store/pins.ts';

export type WeightFile = Pin & { name: string };

/** manifest.json, as train/pack.py writes it in worker/reader/weights/. */
export type Manifest = { version: string; files: WeightFile[] };

/** `downloadBytes` is what is still to fetch. */
export type WeightsStatus = { stored: boolean; downloadBytes: number; storedBytes: number };

export type Reading = {
  signal?: AbortSignal;
  /** Hears of bytes from the network only. */
  onDownload?(loaded: number, total: number): void;
};

/** The reader's files, wherever this platform has them. */
export interface ReaderWeights {
  /** Never asks a server. */
  status(): Promise<WeightsStatus>;
  /** Each file by its name, checked against its hash. */
  read(reading: Reading): Promise<{ version: string; files: Map<string, Uint8Array> }>;
  /** Deletes the copy that a browser keeps. */
  remove(): Promise<void>;
}

export async function isIntact(file: WeightFile, bytes: Bytes): Promise<boolean> {
  return bytes.length === file.bytes && (await sha256(bytes)) === file.sha256;
}

export function sizeOf(files: WeightFile[]): number {
  return sumOf(files, (file) => file.bytes);
}
