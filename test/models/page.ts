export function startWorker(): void {
  Object.assign(globalThis, { worker: new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }) });
}
