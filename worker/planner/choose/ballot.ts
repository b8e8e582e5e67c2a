// A vote among tools that the model sees side by side. Alone in a prompt, a near miss looks as good as the right tool.
import { describeBriefly } from '../prompt/describe.ts';
import { dialectOf } from '../prompt/dialect.ts';
import { scoreSequences, withProbes } from '../prompt/probe.ts';
import type { Prompt } from '../prompt/prompt.ts';
import { promptAmong, type Session } from '../session.ts';
import type { PlannerTool } from '../types.ts';
import type { Nearness } from './shortlist.ts';

/** The log-probability that the model names each tool, and the decoy. */
export type Ballot = { votes: Map<PlannerTool, number>; decoy: number };

/** Up to this many tools all stand, so that one stored prefix serves every request. */
const ALL_STAND = 20;
const NEAREST_STAND = 4;

/** The prompt of every vote, when that does not depend on the request. */
export function standingPrompt(session: Session): Prompt | undefined {
  const { tools } = session;
  return tools.length > 1 && tools.length <= ALL_STAND ? promptAmong(session, tools.map(describeBriefly)) : undefined;
}

export async function holdBallot(session: Session, request: string, ranked: Nearness[]): Promise<Ballot> {
  const { engine, signal } = session;
  const { tokenizer } = engine;
  const standing = standingPrompt(session);
  const nearest = new Set(ranked.slice(0, NEAREST_STAND).map(({ tool }) => tool));
  const tools = session.tools.filter((tool) => standing || nearest.has(tool));
  const prompt = standing ?? promptAmong(session, tools.map(describeBriefly));
  const { opening, afterName } = dialectOf(engine.family);
  const lead = [...tokenizer.encode(request), ...prompt.handover, ...tokenizer.encodeMarkup(opening)];
  const names = [prompt.decoy, ...tools.map(({ name }) => name)].map((name) => tokenizer.encode(name + afterName));
  const [decoy, ...votes] = await engine.prefixes.use(
    prompt.prefix,
    (state) =>
      withProbes(engine.model, signal, (run) => run(scoreSequences(state, lead, names, { untilDistinct: true }))),
    // Which tools were nearest says something of the request, so that prefix is not written to storage.
    { signal, store: Boolean(standing) },
  );
  return { decoy, votes: new Map(tools.map((tool, i) => [tool, votes[i]])) };
}
