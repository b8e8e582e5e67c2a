// Locks between processes, without a native module. Each contender leaves a claim of its own and then looks for
// others, so two can both give way but never both win. No name is used twice, so a dead claim is safe to delete.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readlink, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifAbsent } from './disk.ts';
import type { Locks, Release } from './types.ts';

const HEARTBEAT_MS = 1000;
const ABANDONED_AFTER_MS = 10_000;
const WAIT_MS = 250;
const CLAIM = /^(?<name>.*)\.(?<machine>[\da-f]+)\.(?<pid>\d+)\.[\da-f-]+\.lock$/;

export interface Claim {
  /** False once another process has taken it for abandoned, as it may while this one is suspended. */
  isHeld(): boolean;
  release: Release;
}

/** Names the processes whose ids mean the same as ours. Containers that share a folder differ. */
async function thisMachine(): Promise<string> {
  const space = await readlink('/proc/self/ns/pid').catch(() => '');
  return createHash('sha256').update(`${hostname()} ${space}`).digest('hex').slice(0, 12);
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

async function hasRival(root: string, name: string, own: string, machine: string): Promise<boolean> {
  for (const file of await readdir(root)) {
    const claim = CLAIM.exec(file)?.groups;
    if (claim?.name !== name || file === own) continue;
    const touched = (await stat(join(root, file)).catch(ifAbsent))?.mtimeMs ?? 0;
    const isDead = claim.machine === machine && hasEnded(Number(claim.pid));
    if (!isDead && Date.now() - touched <= ABANDONED_AFTER_MS) return true;
    await rm(join(root, file), { force: true });
  }
  return false;
}

/** Gives nothing if another holds it. */
export async function tryClaim(root: string, name: string): Promise<Claim | undefined> {
  const machine = await thisMachine();
  const own = `${name}.${machine}.${process.pid}.${randomUUID()}.lock`;
  const path = join(root, own);
  await mkdir(root, { recursive: true });
  await writeFile(path, '');
  if (await hasRival(root, name, own, machine)) {
    await rm(path, { force: true });
    return undefined;
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS).unref();
  return {
    isHeld: () => existsSync(path),
    release() {
      clearInterval(heartbeat);
      return rm(path, { force: true });
    },
  };
}

/** Uneven, so that two who gave way to each other do not meet again. */
export function backOff(): Promise<undefined> {
  return sleep(WAIT_MS * (0.5 + Math.random()), undefined);
}

export function diskLocks(root: string): Locks {
  return { tryAcquire: async (name) => (await tryClaim(root, name))?.release ?? backOff() };
}
