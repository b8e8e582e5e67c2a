// `sayso/gate` in Node. The examiner's weights are in the package, so it is used unasked, and nothing is downloaded.
import { isRecord } from '../core/json.ts';
import { type Examine, type RunRequest, type RunResult, runPolicy as runWith } from '../policies/index.ts';
import { Host } from './index.ts';

export * from '../policies/index.ts';

/** It keeps the process alive only while it works. */
let host: Promise<Host> | undefined;

const examineOnThread: Examine = async (request) => {
  host ??= Host.open();
  return (await host).examine(request);
};

/** Checks a candidate, or writes one, and repairs it if it can. Only `final_answer` may be shown as an answer. */
export function runPolicy(request: RunRequest): Promise<RunResult> {
  return runWith(isRecord(request as unknown) ? { ...request, examine: request.examine ?? examineOnThread } : request);
}
