/** What OpenAPI 3 and Swagger 2 have in common, read into one form. */
import { parse } from 'yaml';
import { messageOf } from '../../../core/errors.ts';
import { atPointer, isRecord } from '../../../core/json.ts';
import { parseExact } from '../shared/exact-json.ts';
import { refuse } from '../shared/refuse.ts';

export type Node = Record<string, unknown>;

export interface Field {
  name: string;
  /** `path`, `query`, `body`, `header` and so on. */
  place: string;
  required: boolean;
  description: string;
  schema: unknown;
}

export interface Endpoint {
  method: string;
  /** With the document's base path. */
  path: string;
  /** As the document lists it. */
  route: string;
  operation: Node;
  /** Those that the path declares for all its methods. */
  shared: unknown;
}

/** Something that a plan cannot express. It becomes a limitation. */
export class Unsupported extends Error {}

export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

const METHODS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];
const MOST_HOPS = 32;

const record = (value: unknown): Node => (isRecord(value) ? value : {});
const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const words = (value: unknown): string => (typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : '');

function parseText(text: string): unknown {
  const subject = 'The OpenAPI document';
  if (/^\s*\{/.test(text)) return parseExact(text, subject);
  try {
    // YAML allows a lone carriage return as a line end, which the parser does not.
    return parse(text.replace(/\r\n?/g, '\n'), { merge: true, logLevel: 'error' });
  } catch (error) {
    return refuse(`${subject} is not valid YAML: ${messageOf(error).split('\n')[0]}`, error);
  }
}

export class ApiDocument {
  readonly #root: Node;

  /** Takes the parsed document, or its text in JSON or YAML. */
  constructor(source: unknown) {
    this.#root = record(typeof source === 'string' ? parseText(source) : source);
    if (!/^3\b/.test(String(this.#root.openapi)) && !/^2\b/.test(String(this.#root.swagger))) {
      refuse('The document is neither OpenAPI 3 nor Swagger 2: it has no "openapi" or "swagger" version.');
    }
  }

  get info(): Node {
    return record(this.#root.info);
  }

  endpoints(): Endpoint[] {
    return Object.entries(record(this.#root.paths)).flatMap(([route, declared]) => {
      // A path item in another file has no endpoints here.
      const item = attempt(() => this.resolve(declared)) ?? {};
      return METHODS.filter((method) => isRecord(item[method])).map((method) => {
        const operation = record(item[method]);
        const path = this.#basePath(operation, item) + route;
        return { method: method.toUpperCase(), path, route, operation, shared: item.parameters };
      });
    });
  }

  /** Of the nearest server's URL only the path is used. Hosts are for a person to allow. */
  #basePath(...holders: Node[]): string {
    const { url, variables } = record([...holders, this.#root].flatMap(({ servers }) => listed(servers))[0]);
    const filled = words(url).replace(/\{([^}]*)\}/g, (all, name) =>
      String(record(record(variables)[name]).default ?? all),
    );
    const base = words(this.#root.basePath) || filled.replace(/^([^/]*\/\/)?[^/]*/, '');
    const [open] = /\{[^}]*\}/.exec(base) ?? [];
    return open
      ? refuse(`The server variable ${open} has no default, so the paths are unknown.`)
      : base.replace(/\/+$/, '');
  }

  /** Follows local references, and joins the parts of an `allOf`. A choice between one schema and null is that schema. */
  resolve(value: unknown, hops = 0): Node {
    if (hops > MOST_HOPS) throw new Unsupported('a reference leads back to itself');
    const { $ref, allOf, ...own } = record(value);
    const parts = [...listed(allOf)];
    for (const key of ['anyOf', 'oneOf']) {
      const others = listed(own[key]).filter((option) => record(option).type !== 'null');
      if (others.length !== 1) continue;
      parts.push(others[0]);
      delete own[key];
    }
    if (typeof $ref === 'string') {
      const target = $ref.startsWith('#/') ? atPointer(this.#root, decodeURIComponent($ref.slice(1))) : undefined;
      if (target === undefined) throw new Unsupported(`the reference ${$ref} is not in this document`);
      return this.resolve({ ...own, allOf: [target, ...parts] }, hops + 1);
    }
    const all: Node = {};
    for (const part of [...parts.map((each) => this.resolve(each, hops + 1)), own]) {
      const { properties, required } = all;
      Object.assign(all, part);
      if (properties) all.properties = { ...record(properties), ...record(part.properties) };
      if (Array.isArray(required)) all.required = [...required, ...listed(part.required)];
    }
    return all;
  }

  propertiesOf(schema: Node): [string, unknown][] {
    return Object.entries(record(schema.properties));
  }

  /** Parameters, then the top-level fields of a JSON body. */
  fieldsOf({ operation, shared }: Endpoint): Field[] {
    const declared = [...listed(shared), ...listed(operation.parameters)].map((each) => this.resolve(each));
    const parameters = [...new Map(declared.map((each) => [`${each.in} ${each.name}`, each])).values()];
    const fields = parameters
      .filter((each) => each.in !== 'body')
      .map((each) => ({
        name: String(each.name),
        place: String(each.in),
        required: each.required === true || each.in === 'path',
        description: words(each.description),
        schema: each.schema ?? each,
      }));
    const holder =
      parameters.find((each) => each.in === 'body') ?? (operation.requestBody && this.resolve(operation.requestBody));
    if (!holder) return fields;
    const body = this.#jsonSchemaIn(record(holder));
    if (!body?.properties) throw new Unsupported('its body is not a JSON object with named fields');
    const members = this.propertiesOf(body).map(([name, schema]) => ({
      name,
      place: 'body',
      required: listed(body.required).includes(name),
      description: words(record(schema).description),
      schema,
    }));
    return [
      ...fields,
      ...members.filter(({ schema }) => (attempt(() => this.resolve(schema)) ?? record(schema)).readOnly !== true),
    ];
  }

  answerOf({ operation }: Endpoint): Node | undefined {
    const [, response] = Object.entries(record(operation.responses)).find(([status]) => status.startsWith('2')) ?? [];
    return this.#jsonSchemaIn(this.resolve(response));
  }

  #jsonSchemaIn(holder: Node): Node | undefined {
    const [, media] = Object.entries(record(holder.content)).find(([type]) => /[/+]json\b|^\*\/\*$/.test(type)) ?? [];
    const schema = holder.schema ?? record(media).schema;
    return schema ? this.resolve(schema) : undefined;
  }
}
