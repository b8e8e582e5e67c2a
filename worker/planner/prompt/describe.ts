import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Json } from '../../../core/types.ts';
import type { ChatTool } from '../../models/types.ts';
import { alternativesOf, itemsOf, propertiesOf } from '../fill/shapes.ts';
import type { PlannerTool } from '../types.ts';

/** In characters. A prompt is stored for every tool, and a small model gains nothing from a long one. */
const BUDGET = { tool: 300, parameter: 160, allParameters: 1600 };
const BRIEF = { tool: 160, parameters: 5 };
const MAX_LISTED_VALUES = 12;
const MAX_LISTED_PARAMETERS = 40;
const MAX_DEPTH = 3;

export function shorten(text: string, length: number): string {
  const flat = text.replace(/\s+/g, ' ').trim();
  return flat.length <= length ? flat : flat.slice(0, length).replace(/ \S*$/, '');
}

/** What the model needs to fill a tool's arguments. */
export function describeTool(tool: PlannerTool): ChatTool {
  const root = tool.parameters;

  function outline(schema: JsonSchema, room: number, depth: number): Record<string, Json> {
    const [shape = {}] = alternativesOf(schema, root);
    const shown: Record<string, Json> = shape.type ? { type: shape.type } : {};
    if (shape.description && depth > 0)
      shown.description = shorten(shape.description, Math.min(room, BUDGET.parameter));
    if (shape.enum && shape.enum.length <= MAX_LISTED_VALUES) shown.enum = shape.enum;
    if (depth === MAX_DEPTH) return shown;
    if (shape.type === 'array') shown.items = outline(itemsOf(shape), room, depth + 1);
    if (shape.type === 'object') {
      const properties = propertiesOf(shape).slice(0, MAX_LISTED_PARAMETERS);
      shown.properties = Object.fromEntries(
        properties.map(([name, property]) => {
          const described = outline(property, Math.floor(room / properties.length), depth + 1);
          // A choice is pointed at by its words, whatever the type of its value.
          return [name, depth === 0 && tool.choices?.[name] ? { ...described, type: 'string' } : described];
        }),
      );
      shown.required = shape.required ?? [];
    }
    return shown;
  }

  const parameters = outline({ type: 'object', ...root }, BUDGET.allParameters, 0);
  return { name: tool.name, description: shorten(tool.description, BUDGET.tool), parameters };
}

/** What the model needs to tell a tool from others. */
export function describeBriefly({ name, description, parameters }: PlannerTool): ChatTool {
  const [shape = {}] = alternativesOf(parameters, parameters);
  const properties = propertiesOf(shape)
    .slice(0, BRIEF.parameters)
    .map(([key, schema]) => [key, { type: alternativesOf(schema, parameters)[0]?.type ?? 'string' }]);
  return { name, description: shorten(description, BRIEF.tool), parameters: Object.fromEntries(properties) };
}
