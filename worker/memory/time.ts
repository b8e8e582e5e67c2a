const RFC_3339 = /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d):(\d\d)(\.\d{1,9})?([Zz]|[+-]\d\d:\d\d)$/;

/** The same moment in UTC, or undefined if the text is not RFC 3339. One already in UTC keeps its spelling. */
export function toUtc(text: string): string | undefined {
  const match = RFC_3339.exec(text);
  if (!match) return undefined;
  const [, day, clock, givenSeconds, fraction = '', zone] = match;
  // JavaScript has no leap seconds.
  const seconds = givenSeconds === '60' ? '59' : givenSeconds;
  const local = `${day}T${clock}:${seconds}`;
  // Date.parse turns 30 February into March.
  if (new Date(`${local}Z`).getUTCDate() !== Number(day.slice(-2))) return undefined;
  if (zone.length === 1) return `${local}${fraction}Z`;
  const utc = new Date(`${local}${zone}`).toJSON();
  return /^\d{4}-/.test(utc) ? `${utc.slice(0, 19)}${fraction}Z` : undefined;
}

export function now(): string {
  return new Date().toISOString();
}
