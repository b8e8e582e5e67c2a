import type { AgentModels } from '../models/types.ts';
import { writeArgument } from './call.ts';
import type { CompleteRequest, Writer } from './types.ts';

const MAX_COMPOSED_TOKENS = 160;
const MAX_COMPLETED_TOKENS = 24;
/** A description that asks for a value of two parts, as in "such as 'Austin, TX'" or "the city and state". */
const TWO_PARTS = /(?:['"`]|e\.g\.,? |like |as )\p{Lu}[\p{L} ]+, \p{Lu}|\bcity and (?:state|country)/u;
const DEMANDS_FORM = /\bformat\b|\bform of\b/i;
/** A parameter that takes a well-known abbreviation, which only the model can supply for a name. */
const ABBREVIATION = /\bticker\b|\b(?:stock|trading) symbol|\bIATA\b|\bairport code/i;

export function createWriter(models: Pick<AgentModels, 'withWriter'>): Writer {
  return {
    compose: (request) =>
      models.withWriter(
        'compose',
        (engine) => writeArgument(engine, { ...request, maxTokens: MAX_COMPOSED_TOKENS }),
        request.signal,
      ),

    async complete(request) {
      const { tool, name, value, signal } = request;
      const pattern = formAskedBy(request);
      if (!pattern) return undefined;
      const call = { tool, parameter: name, arguments: {}, request: request.request, signal };
      const form = { schema: { type: 'string', pattern }, maxTokens: MAX_COMPLETED_TOKENS } as const;
      const written = await models.withWriter('model', (engine) => writeArgument(engine, { ...call, ...form }), signal);
      return typeof written === 'string' && written.toLowerCase() !== value.toLowerCase() ? written : undefined;
    },
  };
}

/** The pattern of a fuller or shorter form of the value, when its schema asks for one. */
function formAskedBy({ name, description, value }: CompleteRequest): string | undefined {
  if (ABBREVIATION.test(`${name.replaceAll('_', ' ')} ${description}`)) {
    return /^[A-Z.]{1,5}$/.test(value) ? undefined : '^[A-Z]{1,5}$';
  }
  if (value.includes(',') || !TWO_PARTS.test(description)) return undefined;
  const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return `^${literal}(, [A-Z][A-Za-z ]{1,24})${DEMANDS_FORM.test(description) ? '' : '?'}$`;
}
