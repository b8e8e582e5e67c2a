import { SaysoError } from '../../../core/errors.ts';
import { sha256 } from '../../../core/hash.ts';
import { type Bytes, sumOf } from '../../engine/files.ts';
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

export type WeightFiles = {
  version: string;
  /** One file, checked against its hash. Taking them in turn keeps the peak of memory low. */
  bytesOf(name: string): Promise<Uint8Array>;
};

/** The reader's files, wherever this platform has them. */
export interface ReaderWeights {
  /** Never asks a server. */
  status(): Promise<WeightsStatus>;
  read(reading: Reading): Promise<WeightFiles>;
  /** Deletes the copy that a browser keeps. */
  remove(): Promise<void>;
}

export function fileIn({ files }: Manifest, name: string): WeightFile {
  const file = files.find((each) => each.name === name);
  if (!file) throw new SaysoError('integrity', `The reader's manifest does not list ${name}.`);
  return file;
}

export async function isIntact(file: WeightFile, bytes: Bytes): Promise<boolean> {
  return bytes.length === file.bytes && (await sha256(bytes)) === file.sha256;
}

export function sizeOf(files: WeightFile[]): number {
  return sumOf(files, (file) => file.bytes);
}
