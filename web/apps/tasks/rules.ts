import { isRecord } from '../../../core/json.ts';
import type { Args, Json } from '../../../core/types.ts';
import type { AppElement } from '../protocol.ts';

/** What rules look at. */
export interface Scene {
  elements: Pick<AppElement, 'id' | 'type' | 'label' | 'value' | 'metadata'>[];
  view: string;
}

type Item = Scene['elements'][number];
type Value = Json | undefined;
type Rule = (scene: Scene, argument: Json) => boolean;

const TOLERANCE = 0.001;
const HIDDEN_KEYS = ['fps', 'proxy_enabled', 'project_settings'];

const fieldsOf = (value: Value): Args => (isRecord(value) ? (value as Args) : {});
const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));
const asNumber = (value: Json): number =>
  typeof value === 'number' || (typeof value === 'string' && value.trim() !== '') ? Number(value) : Number.NaN;

/** The expected value's type decides how the two are compared. */
export function matches(actual: Value, expected: Value): boolean {
  if (actual === undefined || expected === undefined) return false;
  if (typeof expected === 'boolean' || typeof actual === 'boolean' || expected === null) return actual === expected;
  if (typeof expected === 'number') return Math.abs(asNumber(actual) - expected) <= TOLERANCE;
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, index) => matches(actual[index], item))
    );
  }
  if (isRecord(expected))
    return isRecord(actual) && Object.entries(expected).every(([key, member]) => matches(fieldOf(actual, key), member));
  return actual !== null && asText(actual) === expected;
}

function contains(actual: Value, expected: Value): boolean {
  if (actual === undefined || actual === null || expected === undefined) return false;
  return (
    asText(actual).includes(asText(expected)) ||
    (Array.isArray(actual) && actual.some((item) => contains(item, expected)))
  );
}

/** No key means the whole value. */
function fieldOf(value: Value, key: Value): Value {
  if (key === null || key === undefined) return value;
  return Object.hasOwn(fieldsOf(value), String(key)) ? fieldsOf(value)[String(key)] : undefined;
}

/** The ids of labels and milestones count up across a server, so a task cannot know them. */
function find({ elements }: Scene, id: Value): Item | undefined {
  const prefix = /^(label|milestone):/.exec(String(id))?.[0];
  return (
    elements.find((item) => item.id === id) ??
    (prefix ? elements.find((item) => item.id.startsWith(prefix)) : undefined)
  );
}

function fitting({ elements }: Scene, argument: Json): Item[] {
  const wanted = fieldsOf(argument);
  const unless = (key: string, holds: (expected: Json) => boolean): boolean =>
    (wanted[key] ?? null) === null || holds(wanted[key]);
  return elements.filter(
    (item) =>
      (['id', 'type', 'label'] as const).every((key) => unless(key, (expected) => item[key] === String(expected))) &&
      unless('id_prefix', (prefix) => item.id.startsWith(String(prefix))) &&
      unless('label_contains', (part) => item.label.includes(String(part))) &&
      (['value', 'metadata'] as const).every((key) => unless(key, (expected) => matches(item[key], expected))),
  );
}

const byId =
  (part: 'value' | 'metadata', test: typeof matches): Rule =>
  (scene, argument) => {
    const { id, key, expected } = fieldsOf(argument);
    return test(fieldOf(find(scene, id)?.[part], key), expected);
  };

const byAny =
  (test: typeof matches): Rule =>
  ({ elements }, argument) => {
    const { type, key, expected } = fieldsOf(argument);
    return elements.some((item) => (!type || item.type === type) && test(fieldOf(item.value, key), expected));
  };

const RULES: Record<string, Rule> = {
  element_exists: ({ elements }, id) => elements.some((item) => item.id === id),
  element_not_exists: ({ elements }, id) => typeof id === 'string' && elements.every((item) => item.id !== id),
  element_value: byId('value', matches),
  element_contains: byId('value', contains),
  element_metadata_value: byId('metadata', matches),
  any_element_value: byAny(matches),
  any_element_contains: byAny(contains),
  any_element_matches: (scene, argument) => isRecord(argument) && fitting(scene, argument).length > 0,
  no_element_matches: (scene, argument) => fitting(scene, argument).length === 0,
  count_elements_matching: (scene, argument) => matches(fitting(scene, argument).length, fieldsOf(argument).expected),
  count_equals: ({ elements }, expected) => elements.length === asNumber(expected),
  count_at_least: ({ elements }, least) => elements.length >= asNumber(least),
  app_view: ({ view }, expected) => view === expected,
  app_rule(scene, argument): boolean {
    const { app, rule } = fieldsOf(argument);
    const prefix = `${app}::`;
    const elements = scene.elements.flatMap((item) =>
      item.id.startsWith(prefix) ? [{ ...item, id: item.id.slice(prefix.length) }] : [],
    );
    return holds({ ...scene, elements }, rule);
  },
  conditions: (scene, rules) => Array.isArray(rules) && rules.length > 0 && rules.every((rule) => holds(scene, rule)),
};

export function holds(scene: Scene, rule: Value): boolean {
  const parts = Object.entries(fieldsOf(rule));
  return (
    parts.length > 0 && parts.every(([name, argument]) => Object.hasOwn(RULES, name) && RULES[name](scene, argument))
  );
}

/** The rules that a check comes down to, through `conditions` and `app_rule`. */
function leavesOf(rule: Value): [string, Json][] {
  return Object.entries(fieldsOf(rule)).flatMap(([name, argument]): [string, Json][] => {
    if (name === 'conditions') return [argument].flat().flatMap(leavesOf);
    return name === 'app_rule' ? leavesOf(fieldsOf(argument).rule) : [[name, argument]];
  });
}

export function unsupportedIn(rule: Json): string[] {
  return leavesOf(rule).flatMap(([name]) => (Object.hasOwn(RULES, name) ? [] : [name]));
}

/** Whether a rule reads a value that the application's window would not show. */
export function inspectsHidden(rule: Json): boolean {
  return leavesOf(rule).some(([, argument]) => {
    const { id, key, value } = fieldsOf(argument);
    const hidden = [
      ...HIDDEN_KEYS,
      ...(String(id).startsWith('connector:') ? ['source', 'target'] : []),
      ...(id === 'canvas' ? ['width', 'height'] : []),
    ];
    return (
      id === 'project_settings' || [key, ...Object.keys(fieldsOf(value))].some((name) => hidden.includes(String(name)))
    );
  });
}
