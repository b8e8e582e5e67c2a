import { isRecord, toPointer } from '../../../core/json.ts';
import type { Json } from '../../../core/types.ts';
import { draftObject } from '../fill/draft.ts';
import { CallBuilder, finishCall } from '../fill/finish.ts';
import { ownEntry } from '../fill/gather.ts';
import { readValues } from '../fill/scene.ts';
import { alternativesOf } from '../fill/shapes.ts';
import { contains, Utterance } from '../language/utterance.ts';
import { spellOut } from '../language/words.ts';
import { shorten } from '../prompt/describe.ts';
import { type Session, withOpenCall } from '../session.ts';
import { type Hint, isMissing, type PlannerTool, type Step } from '../types.ts';
import { toolOf, wordsOf } from './revise.ts';

const MAX_HINT_CHARACTERS = 700;
const MAX_HINTS = 3;
/** Nobody said that a hint holds the value, so it must fit better than the person's own words need to. */
const HINT_FLOOR = 1;

/** See `Planner.refill`. */
export async function refill(session: Session, step: Step, hints: Hint[]): Promise<Step> {
  const tool = toolOf(session, step);
  if (!tool) return step;
  let filled = await withFreshChoices(session, tool, step);
  for (const hint of hints.slice(-MAX_HINTS).reverse()) {
    if (isMissing(filled.call) && !filled.call.options) filled = await fromHint(session, tool, filled, hint);
  }
  return filled;
}

/** An earlier step may have made or removed the thing that this one names. */
async function withFreshChoices(session: Session, tool: PlannerTool, step: Step): Promise<Step> {
  const { call, words } = step;
  if (Object.keys(tool.choices ?? {}).length === 0 || step.sharesWords) return step;
  return withOpenCall(session, tool, readValues(wordsOf(step), session.clock), undefined, async ({ scene, cursor }) => {
    const draft = await draftObject(scene, cursor, alternativesOf(tool.parameters, tool.parameters), {
      isTopLevel: true,
    });
    // The words are read again as a whole: a name that matched nothing may have gone to another parameter.
    const kept = new CallBuilder(tool.name, call);
    for (const name of Object.keys(call.arguments)) {
      const source = call.sources[toPointer([name])];
      const isOwn = source?.from === 'request' && source.message === words.message && contains(words, source);
      if (isOwn || (!isMissing(call) && ownEntry(tool.choices, name))) kept.remove(name);
    }
    return { ...step, call: await finishCall(scene, cursor, draft, { base: kept.build() }) };
  });
}

async function fromHint(session: Session, tool: PlannerTool, step: Step, { from, value }: Hint): Promise<Step> {
  const { call } = step;
  const utterance = new Utterance(linesOf(value, '').join('\n').slice(0, MAX_HINT_CHARACTERS));
  if (!isMissing(call) || utterance.words.length === 0) return step;
  const earlier = {
    request: shorten(wordsOf(step).shown, MAX_HINT_CHARACTERS),
    reply: `What is the ${call.parameters.map(spellOut).join(' and the ')}?`,
  };
  return withOpenCall(session, tool, readValues(utterance, session.clock), earlier, async ({ scene, cursor }) => {
    const draft = await draftObject(scene, cursor, alternativesOf(tool.parameters, tool.parameters), {
      isTopLevel: true,
      adjust: (slots) => slots.filter((slot) => call.parameters.includes(slot.path[0])),
    });
    if (draft.placed.length === 0 || draft.score < HINT_FLOOR) return step;
    return { ...step, call: await finishCall(scene, cursor, { ...draft, doubts: [] }, { base: call, from }) };
  });
}

/** A result as lines of "name: value", which the pointing reads as it reads a request. */
function linesOf(value: Json, name: string): string[] {
  if (Array.isArray(value)) return value.slice(0, 10).flatMap((item) => linesOf(item, name));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => linesOf(item, spellOut(key)));
  return value === null ? [] : [name ? `${name}: ${value}` : `${value}`];
}
