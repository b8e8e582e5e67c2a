// The seam: all that the planner asks of the reader.
import { bestBy } from '../../core/best-by.ts';
import type { Span } from '../../core/text/spans.ts';
import { TERM } from '../../core/text/words.ts';
import type { Choice } from '../../core/types.ts';
import type { Encounter, Hearing } from '../reader/index.ts';
import { softmax } from '../reader/meeting.ts';
import type { Guest, Scene, Session } from './scene.ts';
import type { ToolForm } from './slots.ts';
import { listThings, searchThings, withOptions } from './things/options.ts';
import type { Step } from './types.ts';
import { Utterance } from './utterance.ts';
import { mentionsIn, readValues, type Values } from './values.ts';

/** The reader is trained on sentences and paragraphs, so a longer text is read in windows of about this many terms. */
const WINDOW_TERMS = 130;
/** At most this many tools are read beside the message, and none that is this far behind the nearest. */
const [MOST_MET, TOO_FAR_BEHIND] = [5, 8];

/** A cut with these log-odds is tried. */
const WORTH_CUTTING = -2;

/** The odds of no tool. Training shows the reader many requests without their tool, so it is too quick to see none. */
const NO_TOOL = -1;

/** An utterance, before any tool is in view. */
export type Heard = Values & {
  windows: Hearing[];
  /** Once a tool has been chosen or not, all that were weighed. */
  readings?: Reading[];
};
/** `odds` are in log-odds against no tool, and `chance` is among all that were read. */
export type Reading = { scene: Scene; odds: number; chance: number };

export async function hear(session: Session, utterance: Utterance): Promise<Heard> {
  const values = readValues(utterance, session.clock);
  const mentions = mentionsIn(values);
  const windows: Hearing[] = [];
  for (let start = utterance.span.start; ; ) {
    const end = endOfWindow(utterance, start);
    const { text } = new Utterance(utterance.message, { start, end });
    const hearing = await session.reader.hear(text, mentions, session.forms, session);
    windows.push(hearing);
    start = hearing.terms.at(-1)?.term?.end ?? end;
    if (!/\S/.test(utterance.text.slice(start))) return { ...values, windows };
  }
}

/** A window ends with a sentence or a line, if one ends in its second half. */
function endOfWindow({ text, span }: Utterance, start: number): number {
  const terms = [...text.slice(start).matchAll(TERM)];
  if (terms.length <= WINDOW_TERMS) return span.end;
  const [middle, limit] = [terms[WINDOW_TERMS / 2].index, terms[WINDOW_TERMS].index];
  const stop = [...text.slice(start + middle, start + limit).matchAll(/[.?!]\s|\n/g)].at(-1);
  return start + (stop ? middle + stop.index + 1 : limit);
}

export async function likeliestTools(session: Session, { windows }: Heard): Promise<Guest[]> {
  const nearness = new Map<ToolForm, number>();
  for (const window of windows) {
    for (const near of await session.reader.nearest(window, session.forms, session))
      nearness.set(near.form, Math.max(near.nearness, nearness.get(near.form) ?? -Infinity));
  }
  const nearest = bestBy([...nearness], MOST_MET, ([, value]) => value);
  return nearest
    .filter(([, value]) => value > nearest[0][1] - TOO_FAR_BEHIND)
    .map(([form, value]) => ({ tool: session.tools[session.forms.indexOf(form)], form, nearness: value }));
}

/** Reads the utterance beside each guest. The likeliest comes first, and has had its things searched for. */
export async function read(session: Session, heard: Heard, guests: Guest[], earlier: Step[]): Promise<Reading[]> {
  const things = await Promise.all(guests.map(listThings));
  const readings = await readWith(session, heard, guests, things, earlier);
  const [best] = bestBy(readings, 1, ({ odds }) => odds);
  const found = best && (await searchThings(best.scene));
  if (found) {
    const at = readings.indexOf(best);
    [readings[at]] = await readWith(session, heard, [guests[at]], [found], earlier);
  }
  const chances = softmax([...readings.map(({ odds }) => odds), NO_TOOL]);
  return bestBy(
    readings.map((reading, i) => ({ ...reading, chance: chances[i] })),
    guests.length,
    ({ odds }) => odds,
  );
}

/** Reads the utterance beside a tool that is settled already. */
export async function readFor(
  session: Session,
  heard: Heard,
  guest: Guest,
  earlier = session.earlier ?? [],
): Promise<Scene> {
  const [{ scene }] = await read(session, heard, [guest], earlier);
  return scene;
}

async function readWith(
  session: Session,
  { windows, ...values }: Heard,
  guests: Guest[],
  things: Map<string, Choice[]>[],
  earlier: Step[],
): Promise<Omit<Reading, 'chance'>[]> {
  const said = windows.flatMap(({ terms }) => terms.flatMap(({ term }) => term ?? []));
  const shown = guests.map(({ form, nearness }, i) => ({ form: withOptions(form, things[i], said), nearness }));
  const encounters: Encounter<ToolForm>[][] = [];
  for (const window of windows) encounters.push(await session.reader.meet(window, shown, session));
  return guests.map(({ tool }, i) => {
    const meetings = encounters.map((each) => each[i].meeting);
    let roles: Scene['roles'] | undefined;
    const scene: Scene = {
      ...values,
      tool,
      form: shown[i].form,
      meetings,
      things: things[i],
      earlier,
      // Most tools that are read are not chosen, and need none of the heads.
      get roles() {
        roles ??= meetings.flatMap((meeting) => meeting.roles());
        return roles;
      },
    };
    return { scene, odds: Math.max(...encounters.map((each) => each[i].odds)) };
  });
}

/** The requests that the reader may hear in an utterance, if there are several, and whether it is sure of them. */
export function clausesOf({ utterance, windows }: Heard): { clauses: Span[]; isSure: boolean } {
  const isQuoted = (at: number): boolean => utterance.quotations.some(({ start, end }) => at >= start && at < end);
  const possible = windows.flatMap(({ cuts }) => cuts).filter(({ at, odds }) => odds > WORTH_CUTTING && !isQuoted(at));
  const isSure = possible.some(({ odds }) => odds > 0);
  const cuts = isSure ? possible.filter(({ odds }) => odds > 0) : bestBy(possible, 1, ({ odds }) => odds);
  const starts = [utterance.span.start];
  // "And then" is one joint, though the reader may mark both words.
  for (const { at } of cuts)
    if (utterance.within({ start: starts.at(-1) as number, end: at }).some((word) => word.isContent)) starts.push(at);
  const clauses = starts.map((start, i) => {
    const text = utterance.text.slice(start, starts[i + 1]);
    return { start, end: start + text.replace(/[\s,;]+$/, '').length };
  });
  return { clauses: clauses.length > 1 ? clauses : [], isSure };
}
