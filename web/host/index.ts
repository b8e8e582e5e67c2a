export { type ErrorCode, SaysoError } from '../../core/errors.ts';
export type * from '../../core/memory/index.ts';
export type { HostInfo, ModelStatus } from '../../core/protocol.ts';
export type * from '../../core/types.ts';
export { Host } from './host.ts';
export type * from './types.ts';
