import * as z from 'zod/mini';
import { isRecord } from '../../../core/json.ts';
import type { Args, Json } from '../../../core/types.ts';
import { parsed } from '../onboarding/read.ts';
import { refuse } from '../shared/refuse.ts';
import { anyJson, conform, filled, members, or } from '../shared/shape.ts';

export interface Checkpoint {
  id: string;
  /** Each key names a rule, and all must hold. */
  rule: Args;
  weight: number;
  required: boolean;
  gui_visible_required: boolean;
}

export interface Task {
  id: string;
  instruction: string;
  software: string;
  initial_state: string;
  actions: Json[];
  selection: 'best_score' | 'first_complete';
  paths: { path_id: string; checkpoints: Checkpoint[] }[];
  /** The ids of the checkpoints that a person could see on the screen. */
  visible: string[];
}

const OVERRIDDEN = ['software', 'difficulty', 'description', 'actions', 'validation', 'initial_state'];

const checkpointShape = z.object({
  id: z.optional(z.string()),
  rule: members,
  weight: z.nullish(z.number().check(z.gte(0))),
  required: or(z.boolean(), true),
  gui_visible_required: or(z.boolean(), false),
});

const pathShape = z.object({
  path_id: z.optional(z.string()),
  exclusive_group: or(z.string(), 'default'),
  checkpoints: or(z.array(checkpointShape), []),
  conditions: or(z.array(members), []),
});

const taskShape = z.object({
  id: filled,
  instruction: z.optional(z.string()),
  description: or(z.string(), ''),
  software: or(z.string(), ''),
  initial_state: or(z.string(), 'default'),
  actions: or(z.array(anyJson), []),
  validation: z.nullish(members),
  evaluator: z.nullish(
    z.object({
      selection: or(z.enum(['best_score', 'first_complete']), 'best_score'),
      paths: or(z.array(pathShape), []),
    }),
  ),
  gui_expectations: z.nullish(z.object({ checkpoint_visibility: or(members, {}) })),
});

const plain = (rule: Args): z.infer<typeof checkpointShape> => ({ rule, required: true, gui_visible_required: false });

/** Reads a task in ASIL's format, from JSON text or parsed. One that checks nothing is refused. */
export function readTask(source: unknown, subject = 'The task'): Task {
  const json = parsed(source, subject);
  const overrides = Object.entries(isRecord(json) && isRecord(json._asil) ? json._asil : {}).filter(([key]) =>
    OVERRIDDEN.includes(key),
  );
  const task = conform(taskShape, isRecord(json) ? { ...json, ...Object.fromEntries(overrides) } : json, subject);
  const declared = task.evaluator?.paths ?? [];
  const validation = task.validation ?? {};
  const conditions = conform(z.optional(z.array(members)), validation.conditions, subject) ?? [validation];
  if (declared.length === 0 && conditions.every((rule) => Object.keys(rule).length === 0)) {
    refuse(`${subject} checks nothing: it has no evaluator path and no validation.`);
  }
  // Validation is all or nothing, so it is one checkpoint.
  const fallback = { path_id: 'validation', exclusive_group: 'default', checkpoints: [], conditions: [{ conditions }] };
  const paths = (declared.length > 0 ? declared : [fallback]).map((path, index) => {
    const path_id = path.path_id ?? `path_${index + 1}`;
    const checks = path.checkpoints.length > 0 ? path.checkpoints : path.conditions.map(plain);
    if (checks.length === 0 || checks.some(({ rule }) => Object.keys(rule).length === 0)) {
      refuse(`${subject} has an empty check in its path ${path_id}.`);
    }
    const isWeighted = checks.some(({ weight }) => weight);
    const checkpoints = checks.map((check, place) => ({
      ...check,
      id: check.id ?? `${path_id}_${place + 1}`,
      weight: isWeighted ? (check.weight ?? 0) : 1 / checks.length,
    }));
    return { path_id, checkpoints };
  });
  return {
    id: task.id,
    instruction: task.instruction ?? task.description,
    software: task.software,
    initial_state: task.initial_state,
    actions: task.actions,
    selection: task.evaluator?.selection ?? 'best_score',
    paths,
    visible: Object.keys(task.gui_expectations?.checkpoint_visibility ?? {}),
  };
}
