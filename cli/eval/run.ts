import { messageOf, SaysoError } from '../../core/errors.ts';
import type { Plan } from '../../core/types.ts';
import type { Case, CaseTool } from './cases.ts';
import type { Conversation, Judged, Turn } from './conversations.ts';
import { type Fault, judge } from './judge.ts';

/** `refused` has the reason for each of the case's tools that did not register, and so was not offered. */
export type Result = { case: Case; plan?: Plan; fault?: Fault; refused?: Map<string, string>; conversation?: string };

/** The part of a host that an evaluation uses, so that it can be in this process or in a browser. */
export interface Subject {
  agent(options: { instructions?: string; now?: string; timeZone: string; locale: string }): Promise<{
    register(tool: CaseTool): Promise<void>;
    plan(request: Pick<Case, 'request' | 'tool' | 'before'>): Promise<Plan>;
    hold?(turns: Turn[]): AsyncGenerator<Judged>;
    close(): Promise<void>;
  }>;
}

type SubjectAgent = Awaited<ReturnType<Subject['agent']>>;
type Setup = { key: string; agent: SubjectAgent; refused: Map<string, string> };

/** These are faults of one case. Any other, such as a failed download, would fail them all. */
const CASE_ERRORS = ['invalid_argument', 'invalid_schema', 'limit'];

function isCaseError(error: unknown): boolean {
  return error instanceof SaysoError && CASE_ERRORS.includes(error.code);
}

async function register(agent: SubjectAgent, tools: CaseTool[]): Promise<Map<string, string>> {
  const refused = new Map<string, string>();
  for (const tool of tools) {
    try {
      await agent.register(tool);
    } catch (error) {
      if (!isCaseError(error)) throw error;
      refused.set(tool.name, messageOf(error));
    }
  }
  return refused;
}

async function resultOf(one: Case, { agent, refused }: Setup): Promise<Result> {
  const failed = (detail: string): Result => ({ case: one, fault: { cause: 'error', detail }, refused });
  const needed = [...one.expect.map(({ name }) => name), one.missing?.name, one.tool];
  for (const [name, reason] of refused) if (needed.includes(name)) return failed(reason);
  try {
    const plan = await agent.plan({ request: one.request, tool: one.tool, before: one.before });
    return { case: one, plan, fault: judge(one, plan), refused };
  } catch (error) {
    if (!isCaseError(error)) throw error;
    return failed(messageOf(error));
  }
}

/** A result for each message. A fault of the conversation itself fails those that are left. */
async function* converse(
  host: Subject,
  { id, turns, tools, now, timeZone, locale }: Conversation,
): AsyncGenerator<Result> {
  const offered = await tools();
  let agent: SubjectAgent | undefined;
  let held = 0;
  try {
    agent = await host.agent({ now, timeZone, locale });
    if (!agent.hold) throw new SaysoError('invalid_argument', 'Conversations run only in Node.');
    const refused = await register(agent, offered);
    for await (const judged of agent.hold(turns)) {
      held++;
      yield { ...judged, refused, conversation: id };
    }
  } catch (error) {
    if (!isCaseError(error)) throw error;
    const fault = { cause: 'error', detail: messageOf(error) } as const;
    for (const turn of turns.slice(held)) yield { case: turn.case, fault, conversation: id };
  } finally {
    await agent?.close();
  }
}

/** Plans each case through `agent.plan`. Cases with the same tools share an agent. */
export async function* evaluate(host: Subject, cases: (Case | Conversation)[]): AsyncGenerator<Result> {
  let current: Setup | undefined;
  try {
    for (const one of cases) {
      if ('turns' in one) {
        yield* converse(host, one);
        continue;
      }
      const { tools, instructions, now, timeZone, locale } = one;
      const key = JSON.stringify([tools, instructions, now, timeZone, locale]);
      // A module's tools may be made anew for each case, with a state that the key cannot see.
      if (current?.key !== key || tools.some((tool) => 'handler' in tool)) {
        await current?.agent.close();
        current = undefined;
        try {
          const agent = await host.agent({ instructions, now, timeZone, locale });
          current = { key, agent, refused: await register(agent, tools) };
        } catch (error) {
          if (!isCaseError(error)) throw error;
          yield { case: one, fault: { cause: 'error', detail: messageOf(error) } };
          continue;
        }
      }
      yield await resultOf(one, current);
    }
  } finally {
    await current?.agent.close();
  }
}
