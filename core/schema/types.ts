import type { Json } from '../types.ts';

export type SchemaType = 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object' | 'null';

/** The keywords that our own code reads. The validator enforces more. */
export interface JsonSchema {
  type?: SchemaType | SchemaType[];
  title?: string;
  description?: string;
  default?: Json;
  examples?: Json[];
  enum?: Json[];
  const?: Json;
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  items?: JsonSchema | boolean;
  prefixItems?: (JsonSchema | boolean)[];
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, JsonSchema | boolean>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  allOf?: (JsonSchema | boolean)[];
  anyOf?: (JsonSchema | boolean)[];
  oneOf?: (JsonSchema | boolean)[];
  $ref?: string;
  [keyword: string]: unknown;
}

export type Schema = JsonSchema | boolean;

/** `path` is a JSON Pointer into the value. `message` completes a sentence about it: "must be at least 1". */
export type Problem = { path: string; message: string };
