export { type ActionSchema, actionSchema } from './action-schema.ts';
export type { Adapter, Application, DocumentAdapter, Operation, Prepared, Rendering } from './adapter.ts';
export { type ConnectOptions, connect, type ToolRegistry } from './connect.ts';
export { openDocument } from './documents/open.ts';
export type { Action, ActionType, AppElement, Observation, ObservationSource, View } from './protocol.ts';
