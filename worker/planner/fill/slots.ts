import { toPointer } from '../../../core/json.ts';
import type { JsonSchema } from '../../../core/schema/types.ts';
import { spellOut, stemsOf } from '../language/words.ts';
import { alternativesOf, propertiesOf, type Shape } from './shapes.ts';

/** One place in an object that takes a value. Nested objects are opened up, so it is never one with properties. */
export interface Slot {
  path: string[];
  pointer: string;
  schema: JsonSchema;
  shapes: Shape[];
  isRequired: boolean;
  /** The spelt-out name, with those of the objects around it. */
  name: string;
  description: string;
  nameStems: ReadonlySet<string>;
  descriptionStems: ReadonlySet<string>;
  /** The JSON from the object's opening `{"` to the colon before the value, as if this were the first key. */
  lead: string;
}

const MAX_DEPTH = 4;

export function hasProperties(shape: Shape): boolean {
  return shape.type === 'object' && propertiesOf(shape).length > 0;
}

export function slotsOf(object: Shape, root: JsonSchema, parent?: Slot): Slot[] {
  return propertiesOf(object).flatMap(([key, schema]) => {
    const shapes = alternativesOf(schema, root);
    const path = [...(parent?.path ?? []), key];
    const name = `${parent?.name ?? ''} ${spellOut(key)}`.trim();
    const description = shapes[0]?.description ?? shapes[0]?.title ?? '';
    const slot: Slot = {
      path,
      pointer: toPointer(path),
      schema,
      shapes,
      isRequired: (parent?.isRequired ?? true) && (object.required ?? []).includes(key),
      name,
      description,
      nameStems: stemsOf(name),
      descriptionStems: stemsOf(description),
      lead: `${parent ? `${parent.lead} {"` : ''}${JSON.stringify(key).slice(1)}:`,
    };
    const opensUp = shapes.length === 1 && hasProperties(shapes[0]) && path.length < MAX_DEPTH;
    return opensUp ? slotsOf(shapes[0], root, slot) : [slot];
  });
}
