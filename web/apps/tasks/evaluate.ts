import { distinct } from '../shared/words.ts';
import { holds, inspectsHidden, type Scene, unsupportedIn } from './rules.ts';
import type { Task } from './task.ts';

export interface Evaluation {
  success: boolean;
  /** From 0 to 1. */
  score: number;
  matched_path_id: string;
  checkpoints: { id: string; passed: boolean }[];
  /** Rules that the task uses and this evaluator lacks. They fail. */
  unsupported_rules: string[];
}

/** Scores the final state against a task from `readTask`. */
export function evaluate(
  task: Task,
  state: { interactive_elements: Scene['elements']; app_state: { current_view: string } },
): Evaluation {
  const scene = { elements: state.interactive_elements, view: state.app_state.current_view };
  const results = task.paths.map(({ path_id, checkpoints }) => {
    const passed = checkpoints.map(({ id, rule, gui_visible_required }) => {
      const isUnseen = gui_visible_required && (!task.visible.includes(id) || inspectsHidden(rule));
      return !isUnseen && holds(scene, rule);
    });
    const weigh = (counts: (index: number) => boolean): number =>
      checkpoints.reduce((sum, { weight }, index) => sum + (counts(index) ? weight : 0), 0);
    return {
      success: checkpoints.every(({ required }, index) => passed[index] || !required),
      score: weigh((index) => passed[index]) / weigh(() => true),
      matched_path_id: path_id,
      checkpoints: checkpoints.map(({ id }, index) => ({ id, passed: passed[index] })),
    };
  });
  // The best of each group's best is the best of all, so the groups need no pass of their own.
  const [best] = results.toSorted((a, b) => Number(b.success) - Number(a.success) || b.score - a.score);
  const first = task.selection === 'first_complete' ? results.find(({ success }) => success) : undefined;
  const rules = task.paths.flatMap(({ checkpoints }) => checkpoints.map(({ rule }) => rule));
  return { ...(first ?? best), unsupported_rules: distinct(rules.flatMap(unsupportedIn)) };
}
