// Importing this module defines the elements.
export { type ProposalDetail, SaysoAgent } from './agent/agent.ts';
export { type AskOptions, type Decision, SaysoConfirm } from './confirm/confirm.ts';
