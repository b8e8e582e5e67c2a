import type { ModelSource } from '../models/types.ts';
import type { Writer } from '../writer/types.ts';
import { standingPrompt } from './choose/ballot.ts';
import { descriptionsOf } from './choose/shortlist.ts';
import { HeadStart } from './conversation/head-start.ts';
import { planMessage } from './conversation/plan.ts';
import { refill } from './conversation/refill.ts';
import type { Weights } from './scoring.ts';
import { promptOf, type Session } from './session.ts';
import type { PlanContext, Planner } from './types.ts';
import { cachedVectors, vectorCache } from './vectors.ts';
import fitted from './weights/granite-minilm.json' with { type: 'json' };

export type WithSession = <T>(context: PlanContext, work: (session: Session) => Promise<T>) => Promise<T>;

/** Lends `work` the models. Vectors are kept from one request to the next. */
export function sessionsOn(models: ModelSource, weights: Weights): WithSession {
  const cache = vectorCache();
  return async (context, work) => {
    const vectors = cachedVectors(await models.embedder(context.signal), cache, context.signal);
    return models.withEngine((engine) => work({ ...context, engine, vectors, weights }), context.signal);
  };
}

/** The weights were fitted for the default model and embedder, and serve for others until those have their own. */
export function createPlanner(models: ModelSource, _writer?: Writer, weights: Weights = fitted): Planner {
  const withSession = sessionsOn(models, weights);
  const headStart = new HeadStart((request) => withSession(request, (session) => planMessage(session, request)));
  return {
    plan: (request) => headStart.plan(request),
    anticipate: (request) => headStart.anticipate(request),
    refill: (step, context) => withSession(context, (session) => refill(session, step, context.hints)),
    prepare: (context) =>
      withSession(context, async (session) => {
        const { tools, signal, onProgress } = context;
        await session.vectors.keep(tools.flatMap(descriptionsOf));
        const prompts = [...tools.map((tool) => () => promptOf(session, tool)), () => standingPrompt(session)];
        for (const [i, prompt] of prompts.entries()) {
          const { prefix } = prompt() ?? {};
          if (prefix) await session.engine.prefixes.use(prefix, async () => {}, { signal });
          onProgress?.({ stage: 'prepare', loaded: i + 1, total: prompts.length });
        }
      }),
  };
}
