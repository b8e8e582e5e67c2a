import type { Application } from './adapter.ts';
import type { Action, ActionType } from './protocol.ts';

/** What an application publishes about its actions, in the layout of ASIL's `action_schema.json`. */
export interface ActionSchema {
  software: string;
  supported_action_types: ActionType[];
  target: string;
  description: string;
  actions: { name: string; description: string; params_schema: object; examples?: string[] }[];
  done_action: Action;
  limitations: string[];
}

export const DONE: Action = { action_type: 'done', target: '', params: {} };

export function actionSchema(application: Application): ActionSchema {
  return {
    software: application.id,
    supported_action_types: application.actionTypes,
    target: application.target,
    description: application.description,
    actions: application.operations.map(({ name, description, parameters, examples }) => ({
      name,
      description,
      params_schema: { ...parameters, additionalProperties: false },
      ...(examples && { examples }),
    })),
    done_action: DONE,
    limitations: application.limitations,
  };
}
