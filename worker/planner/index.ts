import { Memo, perObject } from '../../core/memo.ts';
import type { ModelSource } from '../models/types.ts';
import { Reader } from '../reader/index.ts';
import type { Network } from '../reader/network.ts';
import type { Writer } from '../writer/types.ts';
import { planMessage } from './conversation/plan.ts';
import { refill } from './conversation/refill.ts';
import { hear, likeliestTools } from './read.ts';
import type { Session } from './scene.ts';
import { formOf, type ToolForm } from './slots.ts';
import type { PlanContext, Planner, PlannerTool } from './types.ts';
import { Utterance } from './utterance.ts';

/** Agents on one host share what has been encoded. */
const readerOf = perObject((network: Network) => new Reader(network));
const forms = new Memo<ToolForm>(2000);

/** By a tool's schema, which the agent never changes: writing out a thousand on each request takes longer than the model. */
const latest = new WeakMap<object, { facts: unknown[]; form: ToolForm }>();
/** A pattern is compiled on its first use and again on its second, which for all the rules takes several requests' time. */
const REHEARSALS = ['Move 2 kg of "these" to Friday at 5 pm.', 'And ten tomorrow.'];

function knownForm(tool: PlannerTool): ToolForm {
  const { name, title, description, parameters, effect, examples = [], choices = {} } = tool;
  const facts = [name, title, description, effect, examples.length, ...examples, ...Object.keys(choices)];
  const known = latest.get(parameters);
  if (known?.facts.length === facts.length && facts.every((fact, i) => fact === known.facts[i])) return known.form;
  const form = forms.obtain(JSON.stringify([facts, parameters]), () => formOf(tool));
  latest.set(parameters, { facts, form });
  return form;
}

export function createPlanner(models: Pick<ModelSource, 'reader'>, writer: Writer): Planner {
  async function sessionFor(context: PlanContext): Promise<Session> {
    const reader = readerOf(await models.reader(context.signal));
    return { ...context, reader, writer, forms: context.tools.map(knownForm) };
  }

  return {
    plan: async (request) => planMessage(await sessionFor(request), request),
    refill: async (step, context) => refill(await sessionFor(context), step, context),
    async prepare(context) {
      const session = await sessionFor(context);
      await session.reader.prepare(session.forms, context);
      for (const text of REHEARSALS) await likeliestTools(session, await hear(session, new Utterance(text)));
    },
    async anticipate(request) {
      const session = await sessionFor(request);
      await likeliestTools(session, await hear(session, new Utterance(request.message)));
    },
  };
}
