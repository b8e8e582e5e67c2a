import * as z from 'zod/mini';
import { atPointer } from '../../../core/json.ts';
import type { JsonSchema } from '../../../core/schema/types.ts';
import { describeProblems, validate } from '../../../core/schema/validate.ts';
import type { Args, Json } from '../../../core/types.ts';
import type { Adapter, Application, Operation, Rendering } from '../adapter.ts';
import { type Action, type AppElement, element, type Observation, observation } from '../protocol.ts';
import { httpUrl } from '../shared/http.ts';
import { drawElements, renderDrawing } from '../shared/picture.ts';
import { refuse, succeeds } from '../shared/refuse.ts';
import { conform, filled, members, or, readAction } from '../shared/shape.ts';
import { count } from '../shared/words.ts';
import { auditedBundle } from './audit.ts';
import { asText } from './template.ts';
import { baseUrlOf, prepare, type Ready } from './transports.ts';
import type { Bundle, Environment, PlanOperation, PlanParameter, PlanView } from './types.ts';

const SOURCES = { http_json: 'rest_api', command_json: 'script_api', json_file: 'file_parse' } as const;
const paramsShape = z.strictObject({ operation: filled, arguments: or(members, {}) });

/** An adapter from a bundle, given as JSON text or parsed. Throws unless the bundle passes its audit. */
export function fromBundle(bundle: Bundle | object | string, environment: Environment = {}): Adapter {
  return new BundleAdapter(auditedBundle(bundle), environment);
}

export function constraintsOf({ value_type, enum: values, minimum, maximum, description }: PlanParameter): JsonSchema {
  return {
    type: value_type,
    ...(values.length > 0 && { enum: values }),
    ...(minimum !== null && { minimum }),
    ...(maximum !== null && { maximum }),
    ...(description && { description }),
  };
}

function schemaOf({ parameters }: PlanOperation): JsonSchema {
  return {
    type: 'object',
    properties: Object.fromEntries(parameters.map((parameter) => [parameter.name, constraintsOf(parameter)])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
    additionalProperties: false,
  };
}

function elementsOf({ id: view, probe, element: mapping }: PlanView, answer: Json): AppElement[] {
  function at(root: Json, pointer: string): Json {
    const value = atPointer(root, pointer);
    return value === undefined ? refuse(`In the view ${view}, the answer has nothing at ${pointer}.`) : value;
  }
  const pick = (item: Json, fields: Record<string, string>): Args =>
    Object.fromEntries(Object.entries(fields).map(([name, pointer]) => [name, at(item, pointer)]));
  const items = at(answer, probe.items_pointer);
  return (Array.isArray(items) ? items : [items]).map((item) => {
    const id = asText(at(item, mapping.id_pointer) ?? '');
    if (id.trim() === '') refuse(`In the view ${view}, an item has an empty id at ${mapping.id_pointer}.`);
    return element({
      id: mapping.id_prefix + id,
      type: mapping.type,
      label: mapping.label_pointer ? asText(at(item, mapping.label_pointer) ?? id) : id,
      value: pick(item, mapping.value_fields),
      editable: mapping.editable,
      data_type: 'object',
      actions: [...mapping.actions],
      metadata: { ...pick(item, mapping.metadata_fields), view_id: view },
    });
  });
}

class BundleAdapter implements Adapter {
  readonly application: Application;
  readonly #bundle: Bundle;
  readonly #environment: Environment;

  constructor(bundle: Bundle, environment: Environment) {
    this.#bundle = bundle;
    this.#environment = environment;
    const { profile, plan } = bundle;
    this.application = {
      id: profile.software_id,
      name: profile.display_name,
      description: profile.description,
      actionTypes: [...new Set(plan.operations.map(({ action_type }) => action_type))],
      target: plan.operations[0].target,
      destination: httpUrl(baseUrlOf(profile, environment))?.origin ?? 'This page',
      // Nothing in a plan can vouch that what it reads is public.
      private: true,
      operations: plan.operations.map((each) => this.#toOperation(each)),
      limitations: [...profile.known_limitations, ...plan.limitations],
    };
  }

  async setup(state = 'default'): Promise<void> {
    if (state !== 'default')
      refuse(`There is no initial state "${state}". A generated adapter starts from the state that it finds.`);
  }

  async observe(): Promise<Observation> {
    const { profile, plan } = this.#bundle;
    const views = plan.observation_views;
    const lists = await Promise.all(
      views.map(async (view) => elementsOf(view, await prepare(view.probe, {}, profile, this.#environment).send())),
    );
    const sources = [...new Set(views.map(({ probe }) => SOURCES[probe.transport]))];
    const report = {
      elements: lists.flat(),
      summary: `${profile.display_name}: ${views.map(({ id }, index) => `${count(lists[index].length, 'item')} in ${id}`).join(', ')}.`,
      state: { current_view: views[0].id },
      navigation: {
        available_views: views.map(({ id, description }) => ({ id, label: id, description })),
        current_path: views[0].id,
        reachable_from_here: views.map(({ id }) => id),
      },
    };
    return observation(profile.display_name, sources.length === 1 ? sources[0] : 'hybrid_api', report, profile.version);
  }

  validate(action: Action): Promise<boolean> {
    return succeeds(() => this.#ready(action));
  }

  async execute(action: Action): Promise<Observation> {
    await this.#ready(action).send();
    return this.observe();
  }

  /** Every operation reaches a service or a page function, whose state cannot be copied. */
  async clone(): Promise<Adapter> {
    return refuse(`${this.application.name} is live, and cannot be cloned.`);
  }

  async context(): Promise<Record<string, string>> {
    return { software_id: this.application.id };
  }

  async render(): Promise<Rendering> {
    const state = await this.observe();
    return renderDrawing(drawElements(state), this.application.id, state.data_summary);
  }

  #ready(action: Action): Ready {
    const { action_type, target, params } = readAction(action);
    const { operation: name, arguments: args } = conform(paramsShape, params, "The action's params");
    const { profile, plan } = this.#bundle;
    const operation = plan.operations.find((each) => each.name === name) ?? refuse(`There is no operation "${name}".`);
    if (action_type !== operation.action_type || target !== operation.target) {
      refuse(`${name} needs the action type ${operation.action_type} and the target "${operation.target}".`);
    }
    const problems = validate(schemaOf(operation), args);
    if (problems.length > 0) refuse(`The arguments of ${name} are not valid: ${describeProblems(problems)}`);
    return prepare(operation.request, args, profile, this.#environment);
  }

  #toOperation(operation: PlanOperation): Operation {
    const { name, description, action_type, target } = operation;
    return {
      name,
      description: description || name,
      parameters: schemaOf(operation),
      prepare: (args) => {
        const action = { action_type, target, params: { operation: name, arguments: args } };
        return { action, summary: `${this.#ready(action).description}.` };
      },
    };
  }
}
