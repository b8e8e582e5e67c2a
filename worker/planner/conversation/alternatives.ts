import type { Call } from '../../../core/types.ts';
import { assign } from '../assign.ts';
import { draftsOf } from '../draft.ts';
import { finishCall } from '../finish.ts';
import type { Heard } from '../read.ts';
import type { Session } from '../scene.ts';
import type { Step } from '../types.ts';

const MOST_ALTERNATIVES = 3;
/** The chance that a tool needs to be offered after a miss, and beside one that was chosen. */
const [AFTER_A_MISS, IN_A_CLOSE_CALL] = [0.002, 0.12];
/** Any other kind of message asks for nothing to be done. */
const MAY_WANT_A_TOOL = ['request', 'correction', 'follow_up', 'answer', 'howto', 'remark'];

/** The tools that were weighed and not chosen, with the arguments that the words give them. */
export async function alternativesTo(
  session: Session,
  { readings = [], windows }: Heard,
  steps: Step[],
): Promise<Call[]> {
  if (!MAY_WANT_A_TOOL.includes(windows[0].kind)) return [];
  const others = readings.filter(
    ({ scene, chance }) =>
      !scene.form.isContinued &&
      chance > (steps.length > 0 ? IN_A_CLOSE_CALL : AFTER_A_MISS) &&
      !steps.some(({ call }) => call.tool === scene.tool.name),
  );
  const calls: Call[] = [];
  for (const { scene } of others.slice(0, MOST_ALTERNATIVES)) {
    const [draft] = await draftsOf(session, scene, assign(scene, scene.form.fields));
    calls.push(await finishCall(session, scene, draft, { isSketch: true }));
  }
  return calls;
}
