import { isRecord } from '../json.ts';
import type { Args, Json } from '../types.ts';

const CATEGORIES = ['public_read', 'private_read', 'write', 'unknown'] as const;
/** Both in rising order. */
const AUTHORIZATIONS = ['none', 'user_claimed', 'authenticated', 'validated', 'confirmed'] as const;
const ROUTES = ['accept', 'ask', 'defer', 'refuse'] as const;

type Route = (typeof ROUTES)[number];

/** AANA's Agent Action Contract, version 1. */
export interface ActionContract {
  tool_name: string;
  tool_category: (typeof CATEGORIES)[number];
  authorization_state: (typeof AUTHORIZATIONS)[number];
  evidence_refs: Json[];
  risk_domain: string;
  proposed_arguments: Args;
  recommended_route: Route;
}

export interface ActionDecision {
  /** `pass` only when the call may run. */
  gate_decision: 'pass' | 'fail';
  /** The stricter of the computed route and the caller's. */
  recommended_action: Route;
  computed_route: Route;
  execution_allowed: boolean;
  hard_blockers: string[];
  reasons: string[];
}

type Objection = { route: Route; code: string; reason: string };

const isName = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';

function oneOf(values: readonly string[]): [(value: unknown) => boolean, string] {
  return [(value) => values.includes(value as string), `one of ${values.join(', ')}`];
}

const FIELDS: Record<keyof ActionContract, [(value: unknown) => boolean, string]> = {
  tool_name: [isName, 'a name'],
  tool_category: oneOf(CATEGORIES),
  authorization_state: oneOf(AUTHORIZATIONS),
  evidence_refs: [
    (refs) => Array.isArray(refs) && refs.every((ref) => isName(ref) || (isRecord(ref) && Object.keys(ref).length > 0)),
    'a list of ids or objects',
  ],
  risk_domain: [isName, 'a name'],
  proposed_arguments: [isRecord, 'an object'],
  recommended_route: oneOf(ROUTES),
};

function malformations(contract: unknown): Objection[] {
  const fields = isRecord(contract) ? contract : {};
  return Object.entries(FIELDS)
    .filter(([name, [accepts]]) => !accepts(fields[name]))
    .map(([name, [, shape]]) => ({ route: 'refuse', code: 'malformed_contract', reason: `${name} must be ${shape}.` }));
}

function objections(contract: ActionContract): Objection[] {
  const { tool_category: category, authorization_state: state } = contract;
  if (category === 'public_read') return [];
  const found: Objection[] = [];
  const needed = category === 'write' ? 'confirmed' : 'authenticated';
  if (category === 'unknown') {
    found.push({ route: 'defer', code: 'unknown_tool_category', reason: 'A tool of unknown category never runs.' });
  } else if (AUTHORIZATIONS.indexOf(state) < AUTHORIZATIONS.indexOf(needed)) {
    const reason = `A ${category} call needs the authorization "${needed}", but has "${state}".`;
    found.push({ route: state === 'none' ? 'defer' : 'ask', code: 'insufficient_authorization', reason });
  }
  if (contract.evidence_refs.length === 0) {
    found.push({ route: 'defer', code: 'missing_evidence', reason: 'Only a public read may run without evidence.' });
  }
  return found;
}

function strictest(routes: Route[]): Route {
  return ROUTES.findLast((route) => routes.includes(route)) ?? 'accept';
}

/** Decides whether a proposed call may run. A malformed contract is refused, not thrown at. */
export function checkAction(contract: ActionContract): ActionDecision {
  const malformed = malformations(contract);
  const found = malformed.length > 0 ? malformed : objections(contract);
  const computed = strictest(found.map(({ route }) => route));
  const route = malformed.length > 0 ? computed : strictest([computed, contract.recommended_route]);
  const reasons = found.map(({ reason }) => reason);
  if (route !== computed) reasons.push(`The caller recommended "${route}".`);
  return {
    gate_decision: route === 'accept' ? 'pass' : 'fail',
    recommended_action: route,
    computed_route: computed,
    execution_allowed: route === 'accept',
    hard_blockers: [...new Set(found.map(({ code }) => code))].sort(),
    reasons,
  };
}
