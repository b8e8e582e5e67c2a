import type { AgentCallbacks, PolicyDescription } from '../../core/agent-protocol.ts';
import type { Generate, PolicyOption } from '../../core/gate/types.ts';
import type { Json } from '../../core/types.ts';
import { library } from '../../policies/library.ts';
import type { AgentModels } from '../models/types.ts';
import { generate } from '../writer/generate/index.ts';
import { type Gate, openGate } from './gate.ts';
import { inventions } from './support.ts';

/** Joins a policy to its hooks in the page. The gate checks what they return, and gives them deadlines. */
export function connectPolicy(description: PolicyDescription, page: AgentCallbacks): Gate {
  const { policy, params, verifiers = [], hasRetrieve, hasReview } = description;
  const option = {
    policy,
    params,
    verifiers: Object.fromEntries(verifiers.map((id) => [id, (input: Json): Promise<Json> => page.verify(id, input)])),
    retrieve: hasRetrieve ? (need: Json): Promise<Json[]> => page.retrieve(need) : undefined,
    review: hasReview ? (request: Json): Promise<boolean> => page.review(request) : undefined,
  };
  return openGate(library, option as unknown as PolicyOption);
}

/**
 * The gate's writer, if the page set `model` and it is on the device. A rewritten answer is held to the rule for all
 * replies: nothing that `known` lacks.
 */
export function generatorFor(models: AgentModels, known: Json): Generate | undefined {
  if (!models.isWriterChosen) return undefined;
  return async (request): Promise<string> => {
    const text = await models.withStoredWriter((engine) => generate(engine, request), request.signal);
    if (text === undefined) throw new Error('The model is not on this device.');
    if (!request.schema && inventions(text, known).length > 0) {
      throw new Error('The rewritten answer held a figure or a name that no tool returned.');
    }
    return text;
  };
}
