/** Text that is not JSON goes on to be refused. Lit would make it null, and a mistyped policy would check nothing. */
export function fromJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? 'null');
  } catch {
    return text;
  }
}

/** A removed attribute leaves null behind, which no option takes. */
export function present<T extends object>(options: T): T {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null && value !== undefined)) as T;
}
