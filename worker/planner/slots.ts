import { ownEntry, sameJson, toPointer } from '../../core/json.ts';
import { alternativesOf, itemsOf, propertiesOf, type Shape } from '../../core/schema/shapes.ts';
import type { JsonSchema } from '../../core/schema/types.ts';
import type { Unit } from '../../core/text/units.ts';
import { shorten, spellOut } from '../../core/text/words.ts';
import type { Choice, Json } from '../../core/types.ts';
import type { Field, FieldKind, Form } from '../reader/types.ts';
import { isAboutTime, type MomentForm, momentFormsOf, wantsDate, wantsTime } from './moment-forms.ts';
import { unitOfParameter } from './parameter-unit.ts';
import type { PlannerTool } from './types.ts';

/** One place in a tool's arguments that takes a value. Objects are opened up, in unions and lists too. */
export interface Slot extends Field {
  path: string[];
  pointer: string;
  /** How much of `path` leads to a list of objects, when the slot is a property of each. */
  recordDepth?: number;
  /** What the whole value may be. */
  shapes: Shape[];
  /** What one value may be: for a list, one item. */
  shape: Shape;
  options: Choice[];
  forms: MomentForm[];
  unit?: Unit;
}

/** A tool as the reader is shown it. */
export type ToolForm = Form<Slot>;
type Place = Pick<Slot, 'path' | 'name' | 'isRequired' | 'recordDepth'>;

const MAX_DEPTH = 4;
const MAX_SLOTS = 80;

function hasProperties(shape: Shape): boolean {
  return shape.type === 'object' && propertiesOf(shape).length > 0;
}

export function formOf(tool: PlannerTool): ToolForm {
  const root = alternativesOf(tool.parameters, tool.parameters);
  const name = spellOut(tool.name);
  return {
    name: tool.title && spellOut(tool.title) !== name ? `${name}, ${tool.title}` : name,
    description: tool.description,
    examples: tool.examples ?? [],
    writes: tool.effect === 'state_changing',
    fields: slotsIn(tool, root, { path: [], name: '', isRequired: true }).slice(0, MAX_SLOTS),
  };
}

/** A union's shapes share the slots of the same name, so the tag that tells them apart becomes an enum. */
function slotsIn(tool: PlannerTool, objects: Shape[], parent: Place): Slot[] {
  const schemas = new Map<string, JsonSchema[]>();
  for (const [key, schema] of objects.flatMap(propertiesOf)) schemas.set(key, [...(schemas.get(key) ?? []), schema]);
  return [...schemas].flatMap(([key, alternatives]) => {
    const shapes = alternatives.flatMap((schema) => alternativesOf(schema, tool.parameters));
    const place = {
      ...parent,
      path: [...parent.path, key],
      name: `${parent.name} ${spellOut(key)}`.trim(),
      isRequired: parent.isRequired && objects.every(({ required }) => required?.includes(key)),
    };
    const list = shapes.find(({ type }) => type === 'array');
    const values = list ? alternativesOf(itemsOf(list), tool.parameters) : shapes;
    const isThing = place.path.length === 1 && ownEntry(tool.choices, key) !== undefined;
    const opensUp =
      !isThing && values.some(hasProperties) && place.path.length < MAX_DEPTH && !(list && parent.recordDepth);
    if (!opensUp) return shapes.length > 0 ? slotOf(place, shapes, values, isThing) : [];
    return slotsIn(tool, values.filter(hasProperties), list ? { ...place, recordDepth: place.path.length } : place);
  });
}

function slotOf(place: Place, shapes: Shape[], values: Shape[], isThing: boolean): Slot {
  const [shape = {}] = values;
  const description = shapes[0].description ?? shapes[0].title ?? shape.description ?? '';
  const listed = values.every((one) => one.enum) && !isThing ? values.flatMap(optionsOf(description)) : [];
  const options = listed.filter(({ value }, i) => listed.findIndex((other) => sameJson(other.value, value)) === i);
  const forms = shape.type === 'string' ? momentFormsOf({ description, ...shape }, place.name) : [];
  const unit = unitOfParameter(place.name, description);
  const kind = isThing ? 'thing' : options.length > 0 ? 'enum' : kindOf(shape, forms);
  return {
    ...place,
    pointer: toPointer(place.path),
    description: shorten(description, 160),
    kind,
    isList: place.recordDepth !== undefined || shapes.some(({ type }) => type === 'array'),
    hasDefault: shapes[0].default !== undefined,
    takes: takesOf(kind, forms, place.name),
    dimension: unit?.dimension,
    shapes,
    shape,
    options,
    forms,
    unit,
  };
}

function kindOf({ type }: Shape, forms: MomentForm[]): FieldKind {
  if (type === 'boolean') return 'boolean';
  if (type === 'integer' || type === 'number') return 'number';
  return forms.length > 0 ? 'moment' : 'text';
}

function takesOf(kind: FieldKind, forms: MomentForm[], name: string): Field['takes'] {
  if (kind === 'number') return ['number', 'ordinal'];
  if (kind === 'text') return isAboutTime(name) ? ['date', 'time'] : ['quoted'];
  return (['date', 'time'] as const).filter((kind) => forms.some(kind === 'date' ? wantsDate : wantsTime));
}

export function labelOf(value: Json): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'string' ? (value.includes('_') ? spellOut(value) : value) : JSON.stringify(value);
}

/** A value takes as an alias the clause that explains it alone, as in "pool is shared and cheapest". */
function optionsOf(description: string): (shape: Shape) => Choice[] {
  const clauses = description.split(/[,;.](?:\s+|$)/).filter((clause) => clause.includes(' '));
  return ({ enum: values = [], optionTitle }) => {
    const named = clauses.map((clause) =>
      values.filter((value) =>
        ` ${spellOut(clause.replace(/['"`:=]/g, ' '))} `.includes(` ${spellOut(labelOf(value))} `),
      ),
    );
    return values.flatMap((value) => {
      const aliases = clauses.filter((_, i) => named[i].length === 1 && named[i][0] === value);
      if (optionTitle) aliases.push(optionTitle);
      return value === null ? [] : { value, label: labelOf(value), ...(aliases.length > 0 && { aliases }) };
    });
  };
}
