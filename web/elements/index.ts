// Importing this module defines the elements.
export { SaysoAgent } from './agent/agent.ts';
export type { ProposalDetail } from './agent/decide.ts';
export { type AskOptions, type Decision, SaysoConfirm } from './confirm/confirm.ts';
export { SaysoMemory } from './memory/memory.ts';
