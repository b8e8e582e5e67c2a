import { type Bounds, type MemoryNode, TIERS } from '../../core/memory/index.ts';
import type { Fields } from './fields.ts';

/** What every condition but `textContains` looks at. `session` is the id in lower case. */
export type Facts = Pick<MemoryNode, 'tier' | 'psi' | 'rho' | 'kappa' | 'embeddingModel'> & {
  session: string;
  time: number;
};

const METRICS = ['psi', 'rho', 'kappa'] as const;

/** A scope and a filter, checked, with all text in lower case. */
export interface Conditions extends Partial<Record<(typeof METRICS)[number], Bounds>> {
  tenant?: string;
  sessions?: string[];
  tiers?: string[];
  from?: number;
  to?: number;
  hasEmbedding?: boolean;
  model?: string;
  text?: string;
}

export function readConditions(request: Fields): Conditions {
  const scope = request.object('scope', ['tenantId', 'sessionIds', 'tiers', 'fromUtc', 'toUtc']);
  const filter = request.object('filter', ['hasEmbedding', 'embeddingModel', ...METRICS, 'textContains']);
  const time = (key: string): number | undefined => {
    const timestamp = scope.timestamp(key);
    return timestamp === undefined ? undefined : Date.parse(timestamp);
  };
  const bounds = (key: string): Bounds | undefined => {
    const fields = filter.object(key, ['min', 'max']);
    return fields.keys().length === 0 ? undefined : { min: fields.number('min'), max: fields.number('max') };
  };
  const tierNamed = (name: string): string =>
    TIERS.find((tier) => tier === name.toLowerCase()) ?? scope.refuse('tiers', `from ${TIERS.join(', ')}`, name);
  const sessions = scope.strings('sessionIds')?.map((id) => id.toLowerCase());
  return {
    tenant: scope.string('tenantId')?.toLowerCase(),
    sessions: sessions && [...new Set(sessions)].sort(),
    tiers: scope.strings('tiers')?.map(tierNamed),
    from: time('fromUtc'),
    to: time('toUtc'),
    hasEmbedding: filter.boolean('hasEmbedding'),
    model: filter.string('embeddingModel')?.toLowerCase(),
    psi: bounds('psi'),
    rho: bounds('rho'),
    kappa: bounds('kappa'),
    text: filter.string('textContains')?.trim().toLowerCase() || undefined,
  };
}

export function isUnconditional(conditions: Conditions): boolean {
  return Object.values(conditions).every((condition) => condition === undefined);
}

function within(value: number, min = -Infinity, max = Infinity): boolean {
  return value >= min && value <= max;
}

function tenantOf(session: string): string {
  return /^tenant:(.+?)::session:./s.exec(session)?.[1] ?? 'default';
}

export function scopeTest({ tenant, sessions, tiers, from, to }: Conditions): (facts: Facts) => boolean {
  const sessionSet = sessions && new Set(sessions);
  return (facts) =>
    within(facts.time, from, to) &&
    (sessionSet?.has(facts.session) ?? true) &&
    (tiers?.includes(facts.tier) ?? true) &&
    (tenant === undefined || tenant === tenantOf(facts.session));
}

/** Leaves out `textContains`, which needs the whole node. */
export function filterTest({ hasEmbedding, model, psi, rho, kappa }: Conditions): (facts: Facts) => boolean {
  return (facts) =>
    (hasEmbedding === undefined || hasEmbedding === (facts.embeddingModel !== null)) &&
    (model === undefined || model === facts.embeddingModel?.toLowerCase()) &&
    within(facts.psi, psi?.min, psi?.max) &&
    within(facts.rho, rho?.min, rho?.max) &&
    within(facts.kappa, kappa?.min, kappa?.max);
}

export function nodeTest(conditions: Conditions): (node: Facts & MemoryNode) => boolean {
  const inScope = scopeTest(conditions);
  const passesFilter = filterTest(conditions);
  const { text } = conditions;
  // `text` is searched too, since `raw` holds quotes and line breaks escaped.
  const holdsText = (node: MemoryNode): boolean =>
    text === undefined ||
    [node.text, node.contextSummary, node.raw, node.sessionId].some((field) => field?.toLowerCase().includes(text));
  return (node) => inScope(node) && passesFilter(node) && holdsText(node);
}
