import { SaysoError } from '../../../core/errors.ts';
import { sha256 } from '../../../core/hash.ts';

export type WeightFile = { name: string; bytes: number; sha256: string };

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

export async function isIntact(file: WeightFile, bytes: Uint8Array<ArrayBuffer>): Promise<boolean> {
  return bytes.length === file.bytes && (await sha256(bytes)) === file.sha256;
}

export function damaged(location: string | URL): SaysoError {
  const message = `${location} is damaged or cut short: it does not match its hash. Copy the runtime folder again.`;
  return new SaysoError('integrity', message);
}

export function sizeOf(files: WeightFile[]): number {
  return files.reduce((sum, file) => sum + file.bytes, 0);
}
