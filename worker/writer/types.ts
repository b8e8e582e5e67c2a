import type { JsonSchema } from '../../core/schema/types.ts';
import type { Abortable, Args, Json } from '../../core/types.ts';

export type WriterTool = { name: string; description: string; parameters: JsonSchema };

export interface ComposeRequest extends Abortable {
  tool: WriterTool;
  /** The name of one of the tool's own parameters. */
  parameter: string;
  /** The values that are known so far. */
  arguments: Args;
  /** The person's words. */
  request: string;
  instructions?: string;
}

export interface CompleteRequest extends Abortable {
  tool: WriterTool;
  /** The name and the description of the value's schema, at any depth. */
  name: string;
  description: string;
  value: string;
  request: string;
}

/** What the planner asks of the language model. Either call may wait for the person, so a draft makes neither. */
export interface Writer {
  /** A value that passes the parameter's schema. Nothing if the person declines the download. */
  compose(request: ComposeRequest): Promise<Json | undefined>;
  /**
   * The other form of `value` that the description asks for: "City, State", a ticker or an airport code. Nothing if
   * it asks for none, or the page has not set `model`. The caller checks the answer against the schema.
   */
  complete(request: CompleteRequest): Promise<string | undefined>;
}
