import type { Trial } from './worker.ts';

export function measure(trial: Trial): Promise<Record<string, number>> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Record<string, number>>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(trial);
  }).finally(() => worker.terminate());
}
