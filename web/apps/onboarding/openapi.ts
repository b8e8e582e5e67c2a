import { toPointer } from '../../../core/json.ts';
import type { Args, Json } from '../../../core/types.ts';
import { refuse } from '../shared/refuse.ts';
import { clip, unusedName } from '../shared/words.ts';
import { ApiDocument, attempt, type Endpoint, type Field, type Node, Unsupported, words } from './openapi-document.ts';
import { readPlan, readProfile, VALUE_TYPES } from './read.ts';
import { placeholder } from './template.ts';
import type { AdapterPlan, PlanParameter, Profile } from './types.ts';

export interface OpenApiSelection {
  /** Each as `METHOD /path`, with or without the document's base path. */
  endpoints: string[];
  /** Default: from the document's title. */
  software_id?: string;
  /** The hosts and headers that you allow. Nothing here is taken from the document. */
  runtime: Partial<Profile['runtime']>;
}

const KEYS = ['id', 'full_name', 'name'];
const LABELS = ['full_name', 'title', 'name'];
const WRITES = ['POST', 'PUT', 'PATCH', 'DELETE'];

/** A profile and a plan for the selected endpoints of an OpenAPI 3 or Swagger 2 document. Equal input gives equal output. */
export function fromOpenApi(document: unknown, selection: OpenApiSelection): { profile: Profile; plan: AdapterPlan } {
  const api = new ApiDocument(document);
  const title = words(api.info.title) || 'Service';
  const software_id = selection.software_id ?? identifier(title.replace(/\s+API\W*$/i, '')).toLowerCase();
  const evidence: { id: string; kind: string; locator: string; excerpt: string }[] = [];
  const plan = { observation_views: [] as object[], operations: [] as object[], limitations: [] as string[] };

  for (const endpoint of select(api, selection.endpoints)) {
    const { method, path, operation } = endpoint;
    const locator = `${method} ${path}`;
    const wanted = identifier(words(operation.operationId) || `${method.toLowerCase()} ${endpoint.route}`);
    const id = unusedName(wanted, (name) => evidence.some((each) => each.id === name));
    const description = clip(words(operation.summary) || words(operation.description) || locator, 300);
    evidence.push({ id, kind: 'api_spec', locator, excerpt: description });
    const common = { description, evidence_refs: [id] };
    const notes: string[] = [];
    try {
      if (method === 'GET') plan.observation_views.push({ id, ...common, ...viewOf(api, endpoint, id, notes) });
      else
        plan.operations.push({
          name: id,
          ...common,
          action_type: 'api_call',
          target: software_id,
          ...requestOf(api, endpoint, notes),
        });
      plan.limitations.push(...notes.map((note) => `${locator}: ${note}.`));
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      plan.limitations.push(`${locator} is left out: ${error.message}.`);
    }
  }
  if (plan.observation_views.length === 0 || plan.operations.length === 0) {
    const needed = plan.operations.length === 0 ? 'a POST, PUT, PATCH or DELETE' : 'a GET that lists objects';
    refuse([`A plan needs ${needed} that it can use. Select one.`, ...plan.limitations].join('\n'));
  }
  const description = `Selected endpoints of ${title}.`;
  const profile = { software_id, display_name: title, version: words(api.info.version), description, evidence };
  return {
    profile: readProfile({ ...profile, integration_pattern: 'service_api', runtime: selection.runtime }),
    plan: readPlan({ summary: description, ...plan }),
  };
}

/** In the document's order, whatever the order of the selection. */
function select(api: ApiDocument, wanted: string[]): Endpoint[] {
  const all = api.endpoints();
  const found = wanted.map((text) => {
    const [verb, where] = text.trim().split(/\s+/);
    const isIt = ({ method, path, route }: Endpoint): boolean =>
      method === verb.toUpperCase() && (path === where || route === where);
    return all.find(isIt) ?? refuse(`The document has no endpoint "${text}". Write it as METHOD /path.`);
  });
  return all.filter((endpoint) => found.includes(endpoint));
}

function identifier(text: string): string {
  const name = text.replace(/\W+/g, '_').replace(/^_+|_+$/g, '');
  return /^[a-z]/i.test(name) ? name : `x${name}`;
}

function typeOf(schema: Node): PlanParameter['value_type'] | undefined {
  const types = [schema.type ?? (schema.properties ? 'object' : [])].flat().filter((type) => type !== 'null');
  return types.length === 1 ? VALUE_TYPES.find((type) => type === types[0]) : undefined;
}

function viewOf(api: ApiDocument, endpoint: Endpoint, id: string, notes: string[]): object {
  const fields = api.fieldsOf(endpoint);
  const needed = fields.find(({ required }) => required);
  if (needed) throw new Unsupported(`it needs the parameter ${needed.name}`);
  const answer = api.answerOf(endpoint) ?? {};
  const holders: [string, unknown][] =
    typeOf(answer) === 'array'
      ? [['', answer]]
      : api.propertiesOf(answer).map(([name, schema]) => [toPointer([name]), schema]);
  const lists = holders
    .map(([pointer, schema]) => ({ pointer, item: api.resolve(api.resolve(schema).items) }))
    .filter(({ item }) => typeOf(item) === 'object');
  if (lists.length !== 1) throw new Unsupported('it does not answer with exactly one list of objects');

  const [{ pointer, item }] = lists;
  const names = api.propertiesOf(item).map(([name]) => name);
  const key = KEYS.find((name) => names.includes(name));
  if (!key) throw new Unsupported(`its items have no ${KEYS.join(' or ')}`);
  const label = LABELS.find((name) => names.includes(name)) ?? key;
  // An observation fails on a missing field, so only those that every item should have are named. `record` has all.
  const shown = names.filter((name) => [key, label].includes(name) || [item.required].flat().includes(name));
  if (fields.some(({ name }) => /^(page|limit|offset|cursor|per_?page)$/i.test(name)))
    notes.push('only the first page is read');
  const evidence_refs = [id];
  return {
    probe: { transport: 'http_json', path: endpoint.path, items_pointer: pointer, evidence_refs },
    element: {
      id_prefix: `${id}:`,
      id_pointer: toPointer([key]),
      type: endpoint.route.split('/').find(Boolean) ?? 'item',
      label_pointer: toPointer([label]),
      value_fields: { ...Object.fromEntries(shown.map((name) => [name, toPointer([name])])), record: '' },
      evidence_refs,
    },
  };
}

function parameterOf(api: ApiDocument, { name, place, required, description, schema }: Field): PlanParameter {
  if (!['path', 'query', 'body'].includes(place)) throw new Unsupported(`${name} is a ${place} parameter`);
  const resolved = api.resolve(schema);
  const value_type = typeOf(resolved);
  if (!value_type) throw new Unsupported(`${name} has no single JSON type`);
  const mistyped = (key: string, type: string): never =>
    refuse(`The ${key} of the parameter ${name} must be ${type}, not ${JSON.stringify(resolved[key])}.`);
  function bound(key: 'minimum' | 'maximum'): number | null {
    const value = resolved[key] ?? null;
    return value === null || typeof value === 'number' ? value : mistyped(key, 'a number');
  }
  return {
    name: identifier(name),
    value_type,
    required,
    description: clip(description || words(resolved.description), 200),
    enum: Array.isArray(resolved.enum ?? []) ? ((resolved.enum ?? []) as Json[]) : mistyped('enum', 'a list'),
    minimum: bound('minimum'),
    maximum: bound('maximum'),
  };
}

function requestOf(api: ApiDocument, endpoint: Endpoint, notes: string[]): object {
  const { method } = endpoint;
  if (!WRITES.includes(method)) throw new Unsupported(`${method} neither lists nor changes anything`);
  const parameters: PlanParameter[] = [];
  const places: Record<string, Args> = { path: {}, query: {}, body: {} };
  for (const field of api.fieldsOf(endpoint)) {
    if (field.place === 'path' && !endpoint.path.includes(`{${field.name}}`)) continue;
    const parameter = field.required ? parameterOf(api, field) : attempt(() => parameterOf(api, field));
    if (!parameter) {
      notes.push(`the optional ${field.place} parameter ${field.name} is left out`);
      continue;
    }
    parameter.name = unusedName(parameter.name, (name) => parameters.some((each) => each.name === name));
    parameters.push(parameter);
    places[field.place][field.name] = placeholder(parameter.name);
  }
  const path = endpoint.path.replace(/\{([^}]*)\}/g, (_, name: string) => {
    if (!Object.hasOwn(places.path, name)) throw new Unsupported(`the path parameter ${name} is not declared`);
    return String(places.path[name]);
  });
  return { parameters, request: { transport: 'http_json', method, path, query: places.query, body: places.body } };
}
