// The entry `sayso/react`. The build marks it 'use client'.
import '../../elements/index.ts';

export { defineTool } from '../../host/tool.ts';
export { type AgentState, useAgent, useTool } from './hooks.ts';
export type * from './jsx.ts';
export { Assistant, type ProviderProps, SaysoProvider } from './provider.ts';
