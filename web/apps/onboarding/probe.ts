import type { Action, Observation } from '../protocol.ts';
import { redact } from '../shared/redact.ts';
import { refuse } from '../shared/refuse.ts';
import { readAction } from '../shared/shape.ts';
import { auditedBundle } from './audit.ts';
import { bundleHash, canonicalHash } from './canonical.ts';
import { fromBundle } from './runtime.ts';
import { secretsOf } from './transports.ts';
import type { Environment } from './types.ts';

export interface ProbeOptions extends Environment {
  action?: Action;
  /** Without it, an action is refused before any request is sent. */
  allowActions?: boolean;
}

export interface ProbeReport {
  ok: boolean;
  software_id: string;
  schema_version: string;
  bundle_sha256: string;
  environment: 'page' | 'isolated_frame';
  audit: { ok: boolean; errors: number; warnings: number };
  observation: {
    sha256: string;
    hash_excludes: string[];
    source: string;
    element_count: number;
    element_ids: string[];
    data_summary: string;
  };
  action: {
    validated: boolean;
    action: Action;
    before_sha256: string;
    after_sha256: string;
    state_changed: boolean;
  } | null;
  elapsed_s: number;
}

export function stateHash(state: Observation): string {
  return canonicalHash({ ...state, meta: { ...state.meta, timestamp: undefined } });
}

export function permittedAction({ action, allowActions }: ProbeOptions): Action | undefined {
  if (action === undefined) return undefined;
  if (allowActions !== true)
    refuse(
      'An action changes the real application, so it needs permission: allowActions, or --allow-actions. Nothing was sent.',
    );
  return readAction(action);
}

/** Audits a bundle and observes through it. With an action and permission, it acts and observes again. */
export async function probe(source: unknown, options: ProbeOptions = {}): Promise<ProbeReport> {
  const started = performance.now();
  const action = permittedAction(options);
  const bundle = auditedBundle(source);
  const adapter = fromBundle(bundle, options);
  const before = await adapter.observe();
  const after = action ? await adapter.execute(action) : before;
  const [before_sha256, after_sha256] = [before, after].map(stateHash);
  const shown = <T>(value: T): T => redact(value, secretsOf(bundle.profile, options));
  return {
    ok: true,
    software_id: bundle.profile.software_id,
    schema_version: bundle.schema_version,
    bundle_sha256: bundleHash(bundle),
    environment: 'page',
    audit: { ok: true, errors: 0, warnings: 0 },
    observation: {
      sha256: after_sha256,
      hash_excludes: ['meta.timestamp'],
      source: after.meta.observation_source,
      element_count: after.interactive_elements.length,
      element_ids: shown(after.interactive_elements.map(({ id }) => id)),
      data_summary: shown(after.data_summary),
    },
    action: action
      ? {
          validated: true,
          action: shown(action),
          before_sha256,
          after_sha256,
          state_changed: before_sha256 !== after_sha256,
        }
      : null,
    elapsed_s: Math.round(performance.now() - started) / 1000,
  };
}
