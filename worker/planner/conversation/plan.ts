import { SaysoError } from '../../../core/errors.ts';
import { type Heard, hear, read } from '../read.ts';
import type { Session } from '../scene.ts';
import { choose, fill, planSteps } from '../steps.ts';
import type { PlanRequest, Step } from '../types.ts';
import { Utterance } from '../utterance.ts';
import { continuing, revised, takenAsSaid } from './revise.ts';

/** Messages that drop an open question, rather than answer it. */
const DROPS = ['no', 'dont', 'thanks', 'undo', 'help', 'greeting'];

/** Decides whether a message is an answer, a follow-up or a new request, and plans it as that. */
export async function planMessage(
  session: Session,
  { message, tool, pending, previous }: PlanRequest,
): Promise<Step[]> {
  const heard = await hear(session, new Utterance(message));
  if (pending?.length && (tool === undefined || tool === pending[0].call.tool)) {
    const steps = await planWhileAsking(session, heard, pending, tool === undefined);
    if (steps) return steps;
  }
  if (tool === undefined) return planSteps(session, heard, pending?.length ? undefined : previous);

  const at = session.tools.findIndex(({ name }) => name === tool);
  if (at < 0) throw new SaysoError('invalid_argument', `No tool is registered as "${tool}".`);
  const [{ scene }] = await read(
    session,
    heard,
    [{ tool: session.tools[at], form: session.forms[at] }],
    previous ? [previous] : [],
  );
  return (await fill(session, scene)).slice(0, 1).map(({ call, words }) => ({ call, words }));
}

/** Undefined means that the message is a request of its own. */
async function planWhileAsking(
  session: Session,
  heard: Heard,
  pending: Step[],
  mayChoose: boolean,
): Promise<Step[] | undefined> {
  const [asking, ...later] = pending;
  const [{ kind }] = heard.windows;
  const chosen = mayChoose ? await choose(session, heard, [], asking) : undefined;
  if (chosen && chosen.scene.tool.name !== asking.call.tool) return undefined;
  const [answer] = chosen?.scene.form.isContinued
    ? [chosen]
    : await read(session, heard, continuing(session, asking), []);
  if (!answer) return undefined;

  const isBare = kind === 'yes' || DROPS.includes(kind);
  const isOffTopic =
    mayChoose && !chosen && (kind === 'howto' || /\?\s*$/.test(heard.utterance.text)) && kind !== 'answer';
  if (isOffTopic) return [];
  let steps = isBare && !chosen ? [] : await revised(session, answer.scene, asking);
  if (steps.length === 0 && (!chosen || chosen === answer))
    steps = await takenAsSaid(session, answer.scene, asking, kind);
  if (steps.length > 0) return [...steps, ...later];
  // An answer that does not fit is asked about again.
  return DROPS.includes(kind) ? [] : mayChoose ? pending : undefined;
}
