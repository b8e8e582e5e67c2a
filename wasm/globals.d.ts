/** Whether this build uses relaxed SIMD. */
declare const RELAXED: bool;
/** Whether this build runs on shared memory, with threads. */
declare const SHARED: bool;
