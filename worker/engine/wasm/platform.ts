/** What a thread needs to start: it instantiates the module on the shared memory and serves jobs until told to stop. */
export type ThreadStart = { module: WebAssembly.Module; memory: WebAssembly.Memory; scratch: number };

export type Thread = { terminate(): void };

/** How the engine reaches the built kernels folder, and starts threads from it. */
export interface WasmPlatform {
  /** How many threads can usefully run at once, the caller's included. 1 where memory cannot be shared. */
  readonly cores: number;
  read(file: string): Promise<Uint8Array<ArrayBuffer>>;
  /** Resolves once the thread is serving. */
  spawn(start: ThreadStart): Promise<Thread>;
}
