import { SaysoError } from '../../../core/errors.ts';

export function refuse(message: string, cause?: unknown): never {
  throw new SaysoError('invalid_argument', message, cause === undefined ? undefined : { cause });
}

export async function succeeds(attempt: () => unknown): Promise<boolean> {
  try {
    await attempt();
    return true;
  } catch {
    return false;
  }
}
