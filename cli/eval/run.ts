import { messageOf, SaysoError } from '../../core/errors.ts';
import type { Plan } from '../../core/types.ts';
import type { Case, CaseTool } from './cases.ts';
import { type Fault, judge } from './judge.ts';

export type Result = { case: Case; plan?: Plan; fault?: Fault };

/** The part of a host that an evaluation uses, so that it can be in this process or in a browser. */
export interface Subject {
  agent(options: { instructions?: string; now?: string; timeZone: string; locale: string }): Promise<{
    registerTool(tool: CaseTool & { handler(): never }): Promise<void>;
    plan(message: string, options: { tool?: string }): Promise<Plan>;
    close(): Promise<void>;
  }>;
}

/** These are faults of one case. Any other, such as a failed download, would fail them all. */
const CASE_ERRORS = ['invalid_argument', 'invalid_schema', 'limit'];

function handler(): never {
  throw new Error('An evaluation runs no tool.');
}

/** Plans each case through `agent.plan`. Cases with the same tools share an agent. */
export async function* evaluate(host: Subject, cases: Case[]): AsyncGenerator<Result> {
  let current: { key: string; agent: Awaited<ReturnType<Subject['agent']>> } | undefined;
  try {
    for (const one of cases) {
      const { tools, instructions, now } = one;
      const key = JSON.stringify([tools, instructions, now]);
      try {
        if (current?.key !== key) {
          await current?.agent.close();
          current = { key: '', agent: await host.agent({ instructions, now, timeZone: 'UTC', locale: 'en-US' }) };
          for (const tool of tools) await current.agent.registerTool({ ...tool, handler });
          current.key = key;
        }
        const plan = await current.agent.plan(one.request, { tool: one.tool });
        yield { case: one, plan, fault: judge(one, plan) };
      } catch (error) {
        if (!(error instanceof SaysoError && CASE_ERRORS.includes(error.code))) throw error;
        yield { case: one, fault: { cause: 'error', detail: messageOf(error) } };
      }
    }
  } finally {
    await current?.agent.close();
  }
}
