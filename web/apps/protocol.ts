import type { Args, Json } from '../../core/types.ts';

export const ACTION_TYPES = ['set_value', 'invoke_function', 'modify_file', 'api_call', 'navigate', 'batch'] as const;
export type ActionType = (typeof ACTION_TYPES)[number];
export type ObservationSource = 'file_parse' | 'script_api' | 'rest_api' | 'dom_snapshot' | 'hybrid_api';

export interface Action {
  /** `done` ends a run. No adapter executes it. */
  action_type: ActionType | 'done';
  target: string;
  params?: Args;
  expect_observation?: boolean;
}

/** One thing in an application. Its `id` stays the same from one observation to the next. */
export interface AppElement {
  id: string;
  type: string;
  label: string;
  value: Json;
  editable: boolean;
  data_type: string;
  constraints: Args;
  actions: string[];
  /** Ids. */
  children: string[];
  metadata: Args;
}

export interface View {
  id: string;
  label: string;
  description: string;
}

export interface Observation {
  meta: {
    app_name: string;
    observation_source: ObservationSource;
    app_version: string;
    asil_version: string;
    timestamp: string;
  };
  app_state: { current_view: string; active_document: string; document_path: string };
  interactive_elements: AppElement[];
  environment: {
    undo_stack_depth: number;
    clipboard_content_type: string;
    active_processes: { name: string; status: string; progress: number }[];
    unsaved_changes: boolean;
    recent_errors: string[];
    system: Record<string, number>;
  };
  navigation: { available_views: View[]; current_path: string; breadcrumb: string[]; reachable_from_here: string[] };
  data_summary: string;
}

/** The parts of an observation that an application reports. The rest take their defaults. */
export interface Report {
  elements: AppElement[];
  summary: string;
  state?: Partial<Observation['app_state']>;
  environment?: Partial<Observation['environment']>;
  navigation?: Partial<Observation['navigation']>;
}

export function element(fields: Pick<AppElement, 'id' | 'type'> & Partial<AppElement>): AppElement {
  const { id, type, label = '', value = null, editable = true, data_type = 'string' } = fields;
  const { constraints = {}, actions = [], children = [], metadata = {} } = fields;
  return { id, type, label, value, editable, data_type, constraints, actions, children, metadata };
}

export function observation(name: string, source: ObservationSource, report: Report, version = ''): Observation {
  return {
    meta: {
      app_name: name,
      observation_source: source,
      app_version: version,
      asil_version: '1.0',
      timestamp: new Date().toISOString(),
    },
    app_state: { current_view: '', active_document: '', document_path: '', ...report.state },
    interactive_elements: report.elements,
    environment: {
      undo_stack_depth: 0,
      clipboard_content_type: '',
      active_processes: [],
      unsaved_changes: false,
      recent_errors: [],
      system: {},
      ...report.environment,
    },
    navigation: {
      available_views: [],
      current_path: '',
      breadcrumb: [],
      reachable_from_here: [],
      ...report.navigation,
    },
    data_summary: report.summary,
  };
}

/** Replaces `{{name}}` in every string. Unknown names stay as they are. */
export function withContext<T>(value: T, context: Record<string, string>): T {
  const fill = (text: string): string =>
    text.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => (Object.hasOwn(context, name) ? context[name] : whole));
  return JSON.parse(JSON.stringify(value), (_, member) => (typeof member === 'string' ? fill(member) : member));
}
