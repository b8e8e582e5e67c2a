// The file that holds a store's memories, in the export format. Writes are synchronous, because they happen inside an
// IndexedDB transaction, which ends if it waits for anything but its own requests.
import { closeSync, fstatSync, fsyncSync, ftruncateSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import { HEADER_LINE } from '../../worker/memory/transfer/format.ts';
import { ifAbsent } from '../../worker/store/storage/disk.ts';
import { backOff, type Claim, tryClaim } from '../../worker/store/storage/disk-locks.ts';

const OWNER_ONLY = { file: 0o600, folder: 0o700 };

/** A new name is on disk only once its folder is. Windows cannot open a folder, and does not need to. */
function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export class Journal {
  readonly #path: string;
  readonly #draft: string;
  readonly #claim: Claim;

  private constructor(path: string, claim: Claim) {
    this.#path = path;
    this.#draft = `${path}.draft`;
    this.#claim = claim;
  }

  /** One host at a time has it. */
  static async open(path: string, attempts: number): Promise<Journal> {
    await mkdir(dirname(dirname(path)), { recursive: true });
    await mkdir(dirname(path), { recursive: true, mode: OWNER_ONLY.folder });
    for (let attempt = 0; attempt < attempts; attempt++) {
      if (attempt > 0) await backOff();
      const claim = await tryClaim(dirname(path), basename(path));
      if (claim) return new Journal(path, claim);
    }
    const fix = 'Close that one, or give this one another folder or namespace.';
    throw new SaysoError('storage', `Another host is using the memory in ${path}. ${fix}`);
  }

  /** The file, without a last line that a killed process left half written. `isWhole` says that it can be added to. */
  async read(): Promise<{ contents?: Blob; isWhole: boolean }> {
    await rm(this.#draft, { force: true });
    const bytes = await readFile(this.#path).catch(ifAbsent);
    if (!bytes?.length) return { isWhole: false };
    // Saved by an editor, perhaps in another encoding.
    if (bytes.toString('utf8', 0, HEADER_LINE.length) !== HEADER_LINE)
      return { contents: new Blob([bytes]), isWhole: false };
    const end = bytes.lastIndexOf('\n') + 1;
    const isTorn = !isJson(bytes.subarray(end).toString());
    return { contents: new Blob([isTorn ? bytes.subarray(0, end) : bytes]), isWhole: end === bytes.length };
  }

  /** All of the lines are on disk when it returns, or none if it throws. */
  append(lines: string): void {
    this.#checkHeld();
    const descriptor = openSync(this.#path, 'a', OWNER_ONLY.file);
    const { size } = fstatSync(descriptor);
    try {
      writeFileSync(descriptor, lines);
      fsyncSync(descriptor);
    } catch (error) {
      ftruncateSync(descriptor, size);
      throw error;
    } finally {
      closeSync(descriptor);
    }
  }

  /** Replaces the file in one step, so nothing of the old one stays. */
  async rewrite(parts: AsyncIterable<string>): Promise<void> {
    this.#checkHeld();
    const descriptor = openSync(this.#draft, 'w', OWNER_ONLY.file);
    try {
      writeFileSync(descriptor, HEADER_LINE);
      for await (const lines of parts) writeFileSync(descriptor, lines);
      fsyncSync(descriptor);
    } catch (error) {
      rmSync(this.#draft, { force: true });
      throw error;
    } finally {
      closeSync(descriptor);
    }
    this.#checkHeld();
    renameSync(this.#draft, this.#path);
    syncFolder(dirname(this.#path));
  }

  close(): Promise<void> {
    return this.#claim.release();
  }

  #checkHeld(): void {
    if (this.#claim.isHeld()) return;
    const cause = `The lock on ${this.#path} was removed, or taken by another host while this one stood still.`;
    throw new SaysoError('storage', `${cause} Nothing was written. Open a new host.`);
  }
}
