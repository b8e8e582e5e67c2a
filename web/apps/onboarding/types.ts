import type { Args, Awaitable, Json } from '../../../core/types.ts';
import type { ActionType } from '../protocol.ts';

export interface Evidence {
  id: string;
  kind: 'api_spec' | 'command_help' | 'sample_json' | 'source_code' | 'script' | 'file_format';
  locator: string;
  excerpt: string;
  sample: Json;
}

/** What a person has established about some software, and what they allow an adapter for it to reach. */
export interface Profile {
  software_id: string;
  display_name: string;
  version: string;
  description: string;
  integration_pattern: 'file_backed' | 'native_script' | 'service_api' | 'hybrid';
  evidence: Evidence[];
  runtime: {
    base_url: string;
    base_url_env: string;
    allowed_hosts: string[];
    allowed_executables: string[];
    filesystem_root: string;
    headers: Record<string, string>;
    request_timeout_s: number;
  };
  requirements: string[];
  known_limitations: string[];
}

type Cited = { evidence_refs: string[] };

export type PlanProbe = Cited & { items_pointer: string } & (
    | { transport: 'http_json'; method: 'GET'; path: string; query: Args }
    | { transport: 'command_json'; argv: string[] }
    | { transport: 'json_file'; path: string }
  );

export type PlanRequest =
  | { transport: 'http_json'; method: 'POST' | 'PUT' | 'PATCH' | 'DELETE'; path: string; query: Args; body: Json }
  | { transport: 'command_json'; argv: string[]; stdin: Json };

export interface PlanView extends Cited {
  id: string;
  description: string;
  probe: PlanProbe;
  element: Cited & {
    id_prefix: string;
    id_pointer: string;
    type: string;
    label_pointer: string;
    value_fields: Record<string, string>;
    metadata_fields: Record<string, string>;
    editable: boolean;
    actions: string[];
  };
}

export interface PlanParameter {
  name: string;
  value_type: 'string' | 'integer' | 'number' | 'boolean' | 'object' | 'array';
  required: boolean;
  description: string;
  enum: Json[];
  minimum: number | null;
  maximum: number | null;
}

export interface PlanOperation extends Cited {
  name: string;
  description: string;
  action_type: ActionType;
  target: string;
  parameters: PlanParameter[];
  request: PlanRequest;
}

/** How to read the software's state, and how to change it. It is data, and holds no code. */
export interface AdapterPlan {
  summary: string;
  observation_views: PlanView[];
  operations: PlanOperation[];
  limitations: string[];
}

export interface Provenance {
  provider: string;
  model: string;
  profile_sha256: string;
  plan_sha256: string;
  prompt_sha256: string;
  api_calls: number;
  elapsed_s: number;
}

export interface Bundle {
  schema_version: '1.0';
  profile: Profile;
  plan: AdapterPlan;
  provenance: Provenance;
}

/** What the page grants to a bundle. */
export interface Environment {
  /** For `base_url_env`, and for `${ENV:NAME}` in headers. */
  variables?: Record<string, string>;
  /** For `json_file`, by path. Text and blobs are parsed. A function is asked at each observation. */
  documents?: Record<string, Blob | Json | (() => Awaitable<Blob | Json>)>;
  /** For `command_json`, by the name in `allowed_executables`. Each returns JSON. */
  functions?: Record<string, (args: string[], stdin: Json) => unknown>;
}
