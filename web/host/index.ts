export { type ErrorCode, SaysoError } from '../../core/errors.ts';
export type * from '../../core/memory/index.ts';
export type { HostInfo, ModelSelection, ModelStatus } from '../../core/protocol.ts';
export type * from '../../core/types.ts';
export { Host } from './host.ts';
export { importWebMcpTools, type WebMcpImportOptions } from './mcp/import.ts';
export { offerWebMcpTools, type WebMcpOfferOptions } from './mcp/offer.ts';
export { type Imported, importMcpTools, type McpOptions, type McpTool } from './mcp/tools.ts';
export type * from './types.ts';
