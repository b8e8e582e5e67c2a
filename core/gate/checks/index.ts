import type { Args } from '../../types.ts';
import type { CheckKind } from '../policy/types.ts';
import { argument } from './argument.ts';
import { supportedClaims } from './claims.ts';
import { dayCoverage } from './days.ts';
import { forbiddenTerms } from './forbidden.ts';
import { requiredParam } from './input.ts';
import { itemCap, moneyTotal } from './money.ts';
import { pattern } from './pattern.ts';
import { requiredTerms } from './required.ts';
import { allowedSources } from './sources.ts';
import type { Checker } from './types.ts';

/** Parameters are checked against each checker's shapes before they reach it, which is what makes the cast safe. */
export const CHECKERS = {
  money_total: moneyTotal,
  item_cap: itemCap,
  forbidden_terms: forbiddenTerms,
  required_terms: requiredTerms,
  day_coverage: dayCoverage,
  required_param: requiredParam,
  allowed_sources: allowedSources,
  supported_claims: supportedClaims,
  pattern,
  argument,
} as unknown as Record<CheckKind, Checker<Args>>;
