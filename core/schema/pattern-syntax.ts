export type PatternNode =
  /** `source` matches exactly one character: a literal, an escape, a class or a dot. */
  | { kind: 'character'; source: string }
  | { kind: 'start' | 'end' }
  /** A lookaround or a word boundary. */
  | { kind: 'assertion' }
  /** A backreference, or a group with flags of its own. */
  | { kind: 'opaque' }
  | { kind: 'sequence' | 'choice'; parts: PatternNode[] }
  | { kind: 'repeat'; body: PatternNode; min: number; max: number };

const GROUP = /\((?:\?(?:<?[=!]|<[^>]*>|[a-z-]*:))?/y;
const PLAIN_GROUP = /^\((?:\?:|\?<[^=!].*)?$/;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,(\d*))?\})\??/y;
const BACKREFERENCE = /\\(?:[1-9]\d*|k<[^>]*>)/y;
const BOUNDARY = /\\[bB]/y;
const CLASS = /\[(?:\\.|[^\]\\])*\]/sy;
const UNICODE_ESCAPE = /\\(?:[pPu]\{[^}]*\}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)/y;
const SINGLE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|.)|./sy;
const ASTRAL = /[\u{10000}-\u{10ffff}]/uy;

/** The structure of a regular expression that the platform has already accepted. */
export function parsePattern(source: string, unicode: boolean): PatternNode {
  let position = 0;

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = position;
    const match = token.exec(source);
    if (match) position = token.lastIndex;
    return match;
  }

  function choice(): PatternNode {
    const parts = [sequence()];
    while (take(/\|/y)) parts.push(sequence());
    return { kind: 'choice', parts };
  }

  function sequence(): PatternNode {
    const parts: PatternNode[] = [];
    while (position < source.length && !'|)'.includes(source[position])) parts.push(quantified(atom()));
    return { kind: 'sequence', parts };
  }

  function atom(): PatternNode {
    const group = take(GROUP);
    if (group) {
      const body = choice();
      position++;
      if (PLAIN_GROUP.test(group[0])) return body;
      return { kind: group[0].endsWith(':') ? 'opaque' : 'assertion' };
    }
    if (take(/\^/y)) return { kind: 'start' };
    if (take(/\$/y)) return { kind: 'end' };
    if (take(BOUNDARY)) return { kind: 'assertion' };
    if (take(BACKREFERENCE)) return { kind: 'opaque' };
    const match = take(CLASS) ?? (unicode ? (take(UNICODE_ESCAPE) ?? take(ASTRAL)) : null) ?? take(SINGLE);
    return { kind: 'character', source: match?.[0] ?? '' };
  }

  function quantified(body: PatternNode): PatternNode {
    const match = take(QUANTIFIER);
    if (!match) return body;
    const [, sign, least, comma, most] = match;
    if (sign) return { kind: 'repeat', body, min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity };
    return { kind: 'repeat', body, min: Number(least), max: comma ? Number(most || Infinity) : Number(least) };
  }

  return choice();
}
