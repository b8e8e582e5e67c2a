import { messageOf } from '../../../core/errors.ts';
import { evaluate } from '../../../web/apps/tasks/evaluate.ts';
import type { Task } from '../../../web/apps/tasks/task.ts';
import type { Participant } from './participants.ts';
import type { TaskResult } from './results.ts';
import type { Stage } from './subjects.ts';

/** A task that cannot be run fails, with its reason, and the others go on. */
export async function runTask(
  task: Task,
  stage: Stage,
  participant: Participant,
  isRawChecked: boolean,
): Promise<TaskResult> {
  const started = performance.now();
  const seconds = (): number => Math.round(performance.now() - started) / 1000;
  const names = { task_id: task.id, software: task.software };
  const isKnown = task.initial_state === 'default' || stage.states.includes(task.initial_state);
  const note = isKnown ? undefined : `There is no initial state "${task.initial_state}", so "default" was used.`;
  try {
    const { subject, raw } = await stage.open(isKnown ? task.initial_state : 'default');
    const attempt = await participant(task, subject);
    const final = await subject.observe();
    const evaluation = evaluate(task, final);
    const result: TaskResult = {
      ...names,
      ...evaluation,
      steps: attempt.trajectory.length,
      e2e_time_s: seconds(),
      ...attempt,
      note,
    };
    if (isRawChecked) {
      const { success, score } = evaluate(task, { ...final, interactive_elements: await raw(final) });
      result.raw_validation = { success, score, agrees: success === evaluation.success && score === evaluation.score };
    }
    return result;
  } catch (error) {
    const nothing = { success: false, score: 0, matched_path_id: '', checkpoints: [], unsupported_rules: [] };
    return {
      ...names,
      ...nothing,
      steps: 0,
      e2e_time_s: seconds(),
      deadlocked: false,
      trajectory: [],
      note,
      error: messageOf(error),
    };
  }
}
