import type { Bytes } from '../../engine/files.ts';

export type Durability = 'persistent' | 'evictable' | 'session';

export type StoredFile = { name: string; bytes: number };

/** Files in flat folders. A write that is cut short may leave part of a file, so whoever reads one checks it. */
export interface Store {
  durability(): Promise<Durability>;
  read(folder: string, name: string): Promise<Bytes | undefined>;
  write(folder: string, name: string, bytes: Bytes): Promise<void>;
  list(folder: string): Promise<StoredFile[]>;
  /** Without a name, the whole folder goes. */
  remove(folder: string, name?: string): Promise<void>;
  /** Where a folder did not fit, gives back the space that its first files took. They can still be read. */
  vacate?(folder: string): Promise<void>;
}

export type Release = () => Promise<void>;

export interface Locks {
  /** Waits a moment at most. Gives nothing while another holds the lock. */
  tryAcquire(name: string): Promise<Release | undefined>;
}
