import type { Evaluation } from '../../../web/apps/tasks/evaluate.ts';
import type { Attempt } from './participants.ts';

export interface TaskResult extends Evaluation, Attempt {
  task_id: string;
  software: string;
  steps: number;
  e2e_time_s: number;
  /** The same checks on the saved bytes or the service's answers, read by another parser. */
  raw_validation?: { success: boolean; score: number; agrees: boolean };
  note?: string;
  /** Why the task could not be run to its end. */
  error?: string;
}

export interface Aggregate {
  success_rate: number;
  passed: number;
  total_tasks: number;
  avg_steps: number;
  avg_latency_ms: number;
  avg_e2e_s: number;
  deadlock_rate: number;
}

export interface BenchResult {
  aggregate: Aggregate;
  per_software: Record<string, Aggregate>;
  participant: string;
  tasks: TaskResult[];
}

function mean(values: (number | boolean)[]): number {
  return values.reduce<number>((sum, value) => sum + Number(value), 0) / (values.length || 1);
}

function aggregate(tasks: TaskResult[]): Aggregate {
  return {
    success_rate: mean(tasks.map(({ success }) => success)),
    passed: tasks.filter(({ success }) => success).length,
    total_tasks: tasks.length,
    avg_steps: mean(tasks.map(({ steps }) => steps)),
    avg_latency_ms: mean(tasks.flatMap(({ trajectory }) => trajectory.map(({ latency_ms }) => latency_ms))),
    avg_e2e_s: mean(tasks.map(({ e2e_time_s }) => e2e_time_s)),
    deadlock_rate: mean(tasks.map(({ deadlocked }) => deadlocked)),
  };
}

export function benchResult(participant: string, tasks: TaskResult[]): BenchResult {
  const names = [...new Set(tasks.map(({ software }) => software))];
  const per_software = Object.fromEntries(
    names.map((name) => [name, aggregate(tasks.filter(({ software }) => software === name))]),
  );
  return { aggregate: aggregate(tasks), per_software, participant, tasks };
}
