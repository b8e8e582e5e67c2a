// One job at a time: a function, its arguments, and a number of units that any thread may claim.
// The words that threads contend for are a cache line apart, below the static data.
const UNCLAIMED: usize = 64;
const UNFINISHED: usize = 128;
const SLEEPERS: usize = 192;
const CALLER_ASLEEP: usize = 196;
const THREADS: usize = 256;
const CALLER_SCRATCH: usize = 260;
const TASK: usize = 320;
const UNITS: usize = 324;
/** Where a job's arguments go, as an unmanaged object of up to 128 bytes. */
export const ARGUMENTS: usize = 328;
/** Where the shape of the cache goes, likewise. */
export const CACHE_SHAPE: usize = 512;

/** About a tenth of a millisecond: longer than the gaps within a pass, and cheap to lose on a shared core. */
const SPINS = 150_000;
const NAP_NANOSECONDS: i64 = 100_000_000;
/** Counted in naps and not by the clock, which also runs while a laptop sleeps. */
const NAPS_BEFORE_GIVING_UP = 200;
const STOPPED = -1;

/** Does units `first` up to `end`. `scratch` belongs to the thread. */
type Task = (first: usize, end: usize, scratch: usize) => void;

export function useThreads(threads: i32, callerScratch: usize): void {
  store<i32>(THREADS, threads);
  store<usize>(CALLER_SCRATCH, callerScratch);
}

/** Returns once every unit is done. The caller works too, so a busy or absent helper only makes it slower. */
export function inParallel(task: Task, units: usize): void {
  const scratch = load<usize>(CALLER_SCRATCH);
  if (SHARED && units > 1 && load<i32>(THREADS) > 1) {
    store<u32>(TASK, task.index);
    store<usize>(UNITS, units);
    atomic.store<i32>(UNFINISHED, i32(units));
    atomic.store<i32>(UNCLAIMED, i32(units));
    if (atomic.load<i32>(SLEEPERS) > 0) atomic.notify(UNCLAIMED);
    work(scratch);
    awaitHelpers();
  } else {
    task(0, units, scratch);
  }
}

/** A helper thread's whole life. */
export function serve(scratch: usize): void {
  if (!SHARED) return;
  let spins = 0;
  while (true) {
    const unclaimed = atomic.load<i32>(UNCLAIMED);
    if (unclaimed === STOPPED) return;
    if (unclaimed > 0) {
      work(scratch);
      spins = 0;
    } else if (++spins > SPINS) {
      atomic.add<i32>(SLEEPERS, 1);
      atomic.wait<i32>(UNCLAIMED, 0, -1);
      atomic.sub<i32>(SLEEPERS, 1);
      spins = 0;
    }
  }
}

export function stopThreads(): void {
  if (!SHARED) return;
  atomic.store<i32>(UNCLAIMED, STOPPED);
  atomic.notify(UNCLAIMED);
}

/** Claims shrink as the job drains: long runs suit the prefetcher, and short ones let threads finish together. */
function work(scratch: usize): void {
  if (!SHARED) return;
  while (true) {
    const unclaimed = atomic.load<i32>(UNCLAIMED);
    if (unclaimed <= 0) return;
    const claim = max(1, unclaimed / (2 * load<i32>(THREADS)));
    if (atomic.cmpxchg<i32>(UNCLAIMED, unclaimed, unclaimed - claim) !== unclaimed) continue;
    // The job cannot change while a claim is open, so it is safe to read only now.
    const first = load<usize>(UNITS) - usize(unclaimed);
    call_indirect<void>(load<u32>(TASK), first, first + usize(claim), scratch);
    const last = atomic.sub<i32>(UNFINISHED, claim) === claim;
    if (last && atomic.load<i32>(CALLER_ASLEEP)) atomic.notify(UNFINISHED);
  }
}

/** Traps if a helper has died holding a claim. */
function awaitHelpers(): void {
  if (!SHARED) return;
  for (let spins = 0; spins < SPINS; spins++) if (atomic.load<i32>(UNFINISHED) === 0) return;
  atomic.store<i32>(CALLER_ASLEEP, 1);
  for (let naps = 0; ; naps++) {
    const unfinished = atomic.load<i32>(UNFINISHED);
    if (unfinished === 0) break;
    if (naps === NAPS_BEFORE_GIVING_UP) unreachable();
    atomic.wait<i32>(UNFINISHED, unfinished, NAP_NANOSECONDS);
  }
  atomic.store<i32>(CALLER_ASLEEP, 0);
}
