import {
  type Avec,
  type ParsedNode,
  type SttpDiagnostic,
  type SttpLayer,
  type SttpProfile,
  type SttpResult,
  TIERS,
} from '../../../core/memory/index.ts';
import { avecFrom } from '../avec.ts';
import { now } from '../time.ts';
import { Diagnostics, describeDiagnostic } from './diagnostics.ts';
import { readSpine, type Spine } from './structure.ts';
import { childrenOf, lookUp, readValueAt, textOf, type Value } from './syntax.ts';
import { TypedObject } from './typed.ts';

export const PROFILES = ['tolerant', 'strict', 'strict_typed_ir'] as const;
const TRIGGERS = ['scheduled', 'threshold', 'resonance', 'seed', 'manual'];
const RESPONSE_FORMATS = ['temporal_node', 'natural_language', 'hybrid'];
/** Just under 0.01, so that rounding does not let a difference of 0.01 pass. */
const PSI_TOLERANCE = 0.01 - 1e-9;

export type ParseOptions = { profile?: SttpProfile; sessionId?: string };

/** What the content layer says. `note` and `tool` are set on the nodes that Sayso itself writes. */
export type Content = { values: string; note?: string; tool?: string };

export interface Reading {
  result: SttpResult;
  content: Content;
  /** Why the node cannot be stored under this profile. */
  refusal?: SttpDiagnostic;
}

function findWithin(value: Value, name: string): Value | undefined {
  let found = lookUp(value, name);
  for (const child of childrenOf(value)) found ??= findWithin(child, name);
  return found;
}

/** Looks in every layer, then in the text around them. */
function findAnywhere(text: string, spine: Spine, name: string): Value | undefined {
  const layers = Object.values(spine);
  for (const { body } of layers) {
    const found = body && findWithin(body, name);
    if (found) return found;
  }
  for (const match of text.matchAll(new RegExp(`\\b${name}"?\\s*:`, 'gi'))) {
    const inLayer = layers.some(({ start, end }) => start <= match.index && match.index < end);
    if (!inLayer) return readValueAt(text, match.index + match[0].length);
  }
  return undefined;
}

function readNode(raw: string, spine: Spine, diagnostics: Diagnostics, sessionId?: string): ParsedNode {
  const layer = (name: SttpLayer): TypedObject => new TypedObject(spine[name]?.body, name, diagnostics);
  const recover = (name: string): Value | undefined => {
    const found = findAnywhere(raw, spine, name);
    if (found) diagnostics.add('none', 'STTP_FIELD_RECOVERED', `${name} was taken from outside its place.`, found);
    return found;
  };
  const avec = (parent: TypedObject, name: string): Avec | undefined => {
    const own = parent.object(name);
    const found = own.value ? own : new TypedObject(recover(name), name, diagnostics);
    if (!found.value) return undefined;
    found.number('psi');
    return found.asAvec();
  };

  const provenance = layer('provenance');
  provenance.choice('trigger', TRIGGERS);
  provenance.choice('response_format', RESPONSE_FORMATS);
  const originSession = provenance.text('origin_session');
  const compressionDepth = provenance.integer('compression_depth') ?? 0;
  const parentNodeId = provenance.text('parent_node')?.replace(/^ref:\s*/i, '') || null;

  const prime = provenance.object('prime');
  const attractor = prime.object('attractor_config');
  if (attractor.value) attractor.asAvec();
  const summary = prime.text('context_summary');
  const contextSummary =
    (lookUp(prime.value, 'context_summary') ? summary : textOf(recover('context_summary'))) ?? null;
  prime.choice('relevant_tier', TIERS);
  prime.integer('retrieval_budget');

  const envelope = layer('envelope');
  const timestamp = envelope.timestamp('timestamp') ?? now();
  const tier = envelope.choice('tier', TIERS, 'typed_and_storage') ?? 'raw';
  const ownSession = envelope.text('session_id');
  const userAvec = avec(envelope, 'user_avec') ?? avecFrom(() => 0);
  const modelAvec = avec(envelope, 'model_avec') ?? avecFrom(() => 0);

  const metrics = layer('metrics');
  const [rho, kappa, psi] = ['rho', 'kappa', 'psi'].map((key) => metrics.number(key) ?? 0);
  const compressionAvec = avec(metrics, 'compression_avec') ?? null;
  if (compressionAvec && Math.abs(psi - compressionAvec.psi) >= PSI_TOLERANCE) {
    const message = `psi is ${psi}, but the dimensions of compression_avec add up to ${compressionAvec.psi}.`;
    diagnostics.add('none', 'STTP_PSI_INCOHERENT', message, lookUp(metrics.value, 'psi'));
  }

  return {
    raw,
    sessionId: sessionId ?? (ownSession?.trim() ? ownSession : originSession?.trim() || 'default'),
    tier,
    timestamp,
    compressionDepth,
    parentNodeId,
    contextSummary,
    userAvec,
    modelAvec,
    compressionAvec,
    rho,
    kappa,
    psi,
  };
}

function valuesOf(value: Value): string[] {
  const text = textOf(value);
  return text === undefined ? childrenOf(value).flatMap(valuesOf) : [text];
}

function readContent({ provenance, content }: Spine): Content {
  const kind = textOf(lookUp(provenance?.body, 'sayso_kind'));
  const field = (name: string): string | undefined => textOf(lookUp(content?.body, name));
  return {
    values: content?.body ? valuesOf(content.body).join('\n') : '',
    note: kind === 'note' || kind === 'example' ? field('text') : undefined,
    tool: kind === 'example' ? field('tool') : undefined,
  };
}

/** Never throws: whatever is wrong with the text is a diagnostic. */
export function readSttp(text: string, { profile = 'tolerant', sessionId }: ParseOptions = {}): Reading {
  const diagnostics = new Diagnostics(text, profile);
  const spine = readSpine(text, diagnostics);
  const node = spine && readNode(text, spine, diagnostics, sessionId);
  const failure = !spine || profile !== 'tolerant' ? diagnostics.violation : undefined;
  const layers = Object.values(spine ?? {}).map((layer) => [
    layer.name,
    { source: text.slice(layer.start, layer.end), span: diagnostics.spanOf(layer) },
  ]);
  const refusal = failure ?? diagnostics.unstorable;
  if (spine && failure) {
    diagnostics.add('fatal', 'STTP_STRICT_PROFILE_VIOLATION', `The node does not meet the ${profile} profile.`);
  }
  return {
    result: {
      success: !failure,
      ...(failure ? { error: describeDiagnostic(failure) } : { node }),
      profile,
      strictValid: !diagnostics.violation,
      diagnostics: diagnostics.list,
      ...(spine && { canonicalAst: Object.fromEntries(layers) }),
    },
    content: readContent(spine ?? {}),
    refusal,
  };
}
