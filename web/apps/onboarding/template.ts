import { isRecord } from '../../../core/json.ts';
import type { Args, Json } from '../../../core/types.ts';
import { refuse } from '../shared/refuse.ts';

export const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;
export const VARIABLE = /\$\{ENV:([A-Za-z_]\w*)\}/g;

export const placeholder = (name: string): string => `\${${name}}`;
export const basename = (path: string): string => path.split(/[/\\]/).at(-1) as string;

const wholeName = (text: string): string | undefined => /^\$\{([A-Za-z_]\w*)\}$/.exec(text)?.[1];
export const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

function argumentOf(args: Args, name: string): Json {
  return Object.hasOwn(args, name) ? args[name] : refuse(`The argument "${name}" is needed to build this request.`);
}

/** Values are inserted once and never read again, so an argument that looks like a placeholder stays text. */
export function fill(template: Json, args: Args): Json | undefined {
  if (typeof template === 'string') {
    const name = wholeName(template);
    if (name !== undefined) return Object.hasOwn(args, name) ? args[name] : undefined;
    return template.replace(PLACEHOLDER, (_, inner: string) => asText(argumentOf(args, inner)));
  }
  if (Array.isArray(template)) return template.map((item) => fill(item, args)).filter((item) => item !== undefined);
  if (!isRecord(template)) return template;
  const members = Object.entries(template).map(([key, member]) => [key, fill(member, args)]);
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

export function fillPath(template: string, args: Args): string {
  return template.replace(PLACEHOLDER, (_, name: string) => {
    const value = argumentOf(args, name);
    if (typeof value === 'object' || /^\.{0,2}$|[/\\]/.test(String(value))) {
      refuse(
        `The argument "${name}" goes into a path, so it must be one plain value: not empty, "." or "..", and with no slash.`,
      );
    }
    return encodeURIComponent(String(value).toWellFormed());
  });
}

/** The strings that `fill` works on, and the keys, which it leaves alone. */
export function stringsIn(value: unknown): { values: string[]; keys: string[] } {
  const found = { values: [] as string[], keys: [] as string[] };
  JSON.stringify(value, (key, member) => {
    found.keys.push(key);
    if (typeof member === 'string') found.values.push(member);
    return member;
  });
  return found;
}
