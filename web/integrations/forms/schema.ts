// A form's fields as a tool's parameters.
import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Args } from '../../../core/types.ts';
import { type Control, type Field, groupOf, isNumeric, isTickable } from './controls.ts';

const TIME = '([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d)?';
const BY_TYPE: Record<string, JsonSchema> = {
  email: { format: 'email' },
  url: { format: 'uri' },
  date: { format: 'date' },
  time: { pattern: `^${TIME}$` },
  'datetime-local': { pattern: `^\\d{4}-\\d\\d-\\d\\dT${TIME}$` },
  month: { pattern: '^\\d{4}-\\d\\d$' },
  week: { pattern: '^\\d{4}-W\\d\\d$' },
  color: { pattern: '^#[0-9a-fA-F]{6}$' },
};

function numberIn(control: Control, attribute: string): number | undefined {
  const value = Number.parseFloat(control.getAttribute(attribute) ?? '');
  return Number.isFinite(value) ? value : undefined;
}

/** Browsers ignore a pattern that is wrong under the `v` flag. One that needs that flag is left to `objectionTo`. */
function patternOf(control: Control): JsonSchema | undefined {
  const pattern = control.getAttribute('pattern');
  try {
    if (pattern === null || /--|&&/.test(pattern)) return undefined;
    for (const flag of 'uv') RegExp(pattern, flag);
    return { pattern: `^(?:${pattern})$` };
  } catch {
    return undefined;
  }
}

function shapeOf({ controls: [control], options, isList }: Field): JsonSchema {
  if (options) {
    const one: JsonSchema = { type: 'string', enum: [...options.keys()] };
    return isList ? { type: 'array', items: one, uniqueItems: true } : one;
  }
  if (isTickable(control)) return { type: 'boolean' };
  if (isNumeric(control)) {
    const isRange = control.type === 'range';
    const minimum = numberIn(control, 'min') ?? (isRange ? 0 : undefined);
    const maximum = numberIn(control, 'max') ?? (isRange ? 100 : undefined);
    const isWhole =
      !control.matches('[step=any i]') && [numberIn(control, 'step') ?? 1, minimum ?? 0].every(Number.isInteger);
    return { type: isWhole ? 'integer' : 'number', minimum, maximum };
  }
  const [minLength, maxLength] = [numberIn(control, 'minlength'), numberIn(control, 'maxlength')];
  const byType = control.matches('[multiple]') ? {} : BY_TYPE[control.type];
  return { type: 'string', minLength, maxLength, ...patternOf(control), ...byType };
}

function propertyOf(field: Field): JsonSchema {
  const { label, controls } = field;
  const holders = [...controls, isTickable(controls[0]) && field.options ? groupOf(controls[0]) : null];
  const hint = holders.map((holder) => holder?.getAttribute('toolparamdescription')).find(Boolean);
  const description = [label, hint].filter(Boolean).join('. ') || controls[0].getAttribute('placeholder');
  return { ...shapeOf(field), title: label || undefined, description: description || undefined };
}

export const isRequired = ({ controls }: Field): boolean =>
  controls.some((control) => control.matches('[required],[aria-required=true]'));

/** The browser's own verdict, from a copy of the control. It knows steps, the limits of dates, and every pattern. */
function objectionTo({ controls: [control], options }: Field, value: unknown): string {
  if (options || value === undefined) return '';
  const copy = control.cloneNode() as HTMLInputElement;
  if (isTickable(control)) copy.checked = value === true;
  else {
    // A slider would move to the nearest step without a word.
    if (copy.type === 'range') copy.type = 'number';
    copy.value = String(value);
  }
  return copy.validationMessage;
}

export function schemaOf(fields: Field[], required: Field[]): JsonSchema {
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, propertyOf(field)])),
    required: required.map(({ name }) => name),
    additionalProperties: false,
  };
}

export function objectionsTo(fields: Field[], args: Args): { path: string[]; message: string }[] {
  return fields
    .filter(({ name }) => Object.hasOwn(args, name))
    .map((field) => ({ path: [field.name], message: objectionTo(field, args[field.name]) }))
    .filter(({ message }) => message);
}
