import { messageOf } from '../../../core/errors.ts';
import type { Json, Outcome } from '../../../core/types.ts';
import type { Adapter } from '../../../web/apps/adapter.ts';
import { connect } from '../../../web/apps/connect.ts';
import { stateHash } from '../../../web/apps/onboarding/probe.ts';
import { type Action, withContext } from '../../../web/apps/protocol.ts';
import type { Task } from '../../../web/apps/tasks/task.ts';
import type { Agent } from '../../../web/host/types.ts';

export interface Step {
  step_num: number;
  action: Json;
  success: boolean;
  latency_ms: number;
  error?: string;
}

export interface Attempt {
  trajectory: Step[];
  deadlocked: boolean;
  /** How the agent's run ended. */
  outcome?: string;
}

/** As much of an adapter as a participant uses. */
export type Subject = Pick<Adapter, 'application' | 'observe' | 'execute' | 'context'>;
export type Participant = (task: Task, adapter: Subject) => Promise<Attempt>;

const MOST_STEPS = 20;
const DEADLOCK_STEPS = 5;

function record(trajectory: Step[], action: Json, started: number, error?: string): void {
  const latency_ms = Math.round(performance.now() - started);
  trajectory.push({
    step_num: trajectory.length + 1,
    action,
    success: error === undefined,
    latency_ms,
    ...(error && { error }),
  });
}

export const idle: Participant = async () => ({ trajectory: [], deadlocked: false });

/** Replays the task's own actions. A step that fails is recorded, and the rest still run. */
export const deterministic: Participant = async (task, adapter) => {
  const trajectory: Step[] = [];
  for (const step of withContext(task.actions, await adapter.context())) {
    const action = step as unknown as Action;
    if (action?.action_type === 'done') break;
    const started = performance.now();
    record(trajectory, step, started, await adapter.execute(action).then(() => undefined, messageOf));
  }
  return { trajectory, deadlocked: false };
};

/** One `run` of the instruction. It approves every proposal, so give it fixtures only. Questions go unanswered. */
export function agentParticipant(openAgent: (options: { maxSteps: number }) => Promise<Agent>): Participant {
  return async ({ instruction }, adapter) => {
    const agent = await openAgent({ maxSteps: MOST_STEPS });
    try {
      await connect(agent, adapter);
      const trajectory: Step[] = [];
      let state = stateHash(await adapter.observe());
      let unchanged = 0;
      let started = performance.now();
      const note = ({ calls }: Outcome): void => {
        for (const call of calls.slice(trajectory.length)) {
          record(
            trajectory,
            { tool: call.tool, arguments: call.arguments },
            started,
            'error' in call ? call.error : undefined,
          );
          started = performance.now();
        }
      };
      let outcome = await agent.run(instruction);
      note(outcome);
      while (outcome.kind === 'action_proposal' && unchanged < DEADLOCK_STEPS) {
        outcome = await agent.confirm(outcome.proposal, true);
        note(outcome);
        const next = stateHash(await adapter.observe());
        unchanged = next === state ? unchanged + 1 : 0;
        state = next;
      }
      return {
        trajectory,
        deadlocked: unchanged >= DEADLOCK_STEPS,
        outcome: `${outcome.kind}: ${outcome.text ?? outcome.reason ?? ''}`,
      };
    } finally {
      await agent.close();
    }
  };
}
