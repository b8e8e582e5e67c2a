import type { Args } from '../../types.ts';
import { about, listOf, oneOf, TEXT, TEXTS } from '../policy/shape.ts';
import { type CheckKind, CLAIM_KINDS } from '../policy/types.ts';
import { argument } from './argument.ts';
import { forbiddenTerms } from './forbidden.ts';
import { requiredParam } from './input.ts';
import { pattern } from './pattern.ts';
import { requiredTerms } from './required.ts';
import type { Checker, Kind } from './types.ts';

const LIMIT = {
  cap: about('The prompt may lower it, and never raise it.', { type: 'number', minimum: 0 }),
  currency: about('A sign, code or word. Without it, any currency is taken at face value.', TEXT),
};
const LABELS = { type: 'array', items: TEXT } as const;

/**
 * A kind with no `check` takes it from the library. Parameters are held to these shapes before they reach a checker,
 * which is what makes the cast safe.
 */
export const KINDS = {
  money_total: {
    description:
      'Fails when there is no explicit total, when it or the sum of the items exceeds the cap, or when it is below that sum.',
    parameters: LIMIT,
  },
  item_cap: {
    description: "Fails when a matching item's unit price exceeds the cap.",
    parameters: {
      ...LIMIT,
      items: about('The words that name an item. Default: tickets, tours and other paid visits.', TEXTS),
    },
  },
  forbidden_terms: forbiddenTerms,
  required_terms: requiredTerms,
  day_coverage: {
    description: 'Fails when the answer plans fewer distinct days than were requested, or more than an exact request.',
    parameters: { days: about('Used when the prompt names no period.', { type: 'integer', minimum: 1 }) },
  },
  required_param: requiredParam,
  allowed_sources: {
    description: 'Fails when a citation, link or named source is outside the allowed set.',
    parameters: {
      sources: about('Labels, authors, names or sites. The prompt may narrow them, and never add one.', LABELS),
      excluded: about('Never allowed, even if the prompt or the evidence names them.', LABELS),
    },
  },
  supported_claims: {
    description: 'Fails when a claim has no support in the prompt or the evidence, or reverses them.',
    parameters: { claims: about('Default: all.', listOf(oneOf(CLAIM_KINDS))) },
  },
  pattern,
  argument,
} as unknown as Record<CheckKind, Kind<Args> & Partial<Checker<Args>>>;
