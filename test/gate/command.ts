import { vi } from 'vitest';
import { policyCommand } from '../../cli/policy/index.ts';

/** `sayso policy`, in this process. */
export async function sayso(...args) {
  const spies = [vi.spyOn(console, 'log'), vi.spyOn(console, 'error')].map((spy) => spy.mockImplementation(() => {}));
  await policyCommand().parseAsync(args, { from: 'user' });
  const [out, error] = spies.map((spy) => spy.mock.calls.join('\n'));
  const code = process.exitCode;
  process.exitCode = 0;
  vi.restoreAllMocks();
  return { code, out, error, json: args.includes('--json') ? JSON.parse(out) : undefined };
}
