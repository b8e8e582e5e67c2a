import type { GateDecision } from '../summary.ts';
import { ACTIONS, type Action } from '../summary.ts';
import { blocks, type Ruling, statusOf, type Verification } from './verify.ts';

const FALLBACKS: Action[] = ['defer', 'ask', 'revise', 'refuse', 'retrieve'];

export function strictest(actions: Action[]): Action {
  return ACTIONS.findLast((action) => actions.includes(action)) ?? 'accept';
}

/** An action that the caller cannot take becomes one that it can, and never `accept`. */
export function permitted(action: Action, allowed: readonly Action[] = ACTIONS): Action {
  return allowed.includes(action) ? action : (FALLBACKS.find((other) => allowed.includes(other)) ?? 'refuse');
}

export function decisionOf({ rulings }: Verification): GateDecision {
  const statuses = rulings.filter(blocks).map(statusOf);
  if (statuses.includes('fail')) return 'block';
  return statuses.length > 0 ? 'needs_adapter_implementation' : 'pass';
}

/** What stands in the way. A judge that was never asked does not. */
export function obstacles({ rulings }: Verification): Ruling[] {
  return rulings.filter((ruling) => blocks(ruling) && !(ruling.postponed && ruling.faults.length === 0));
}

export function wantsEvidence({ rule, faults, needsEvidence }: Ruling): boolean {
  return needsEvidence === true || (faults.length > 0 && rule.constraint.correction.on_fail === 'retrieve');
}

function routeOf({ rule, faults, needsEvidence }: Ruling): Action {
  if (faults.length > 0) return rule.constraint.correction.on_fail;
  return needsEvidence ? 'retrieve' : 'defer';
}

/** The route of a verified text, before any repair. */
export function routeFor(verification: Verification): Action {
  const found = obstacles(verification);
  if (found.length > 0) return strictest(found.map(routeOf));
  return verification.asksFor.length > 0 ? 'ask' : 'accept';
}

/** The route once nothing more can be tried. */
export function lastRoute(verification: Verification): Action {
  const routes = obstacles(verification).map(routeOf);
  // An answer to the question starts a new run, so it is worth asking even if other faults remain.
  const route = strictest(routes);
  return route === 'revise' || route === 'retrieve' ? 'defer' : route;
}

/** The repairs that may clear what blocks a text, most promising first. */
export function repairsFor(verification: Verification): ('retrieve' | 'revise')[] {
  const found = obstacles(verification);
  const isHopeless = (ruling: Ruling): boolean =>
    /defer|refuse/.test(routeOf(ruling)) ||
    (routeOf(ruling) === 'ask' && ruling.faults.some(({ lacks }) => lacks === 'input'));
  if (found.some(isHopeless)) return [];
  // No wording can pass a constraint that has nothing to compare it with.
  if (found.some(({ needsEvidence }) => needsEvidence)) return ['retrieve'];
  const wanting = found.filter(wantsEvidence);
  if (wanting.length === 0) return ['revise'];
  const lacksEvidence = wanting.some(({ faults }) => faults.some(({ lacks }) => lacks === 'evidence'));
  return lacksEvidence ? ['retrieve', 'revise'] : ['revise', 'retrieve'];
}
