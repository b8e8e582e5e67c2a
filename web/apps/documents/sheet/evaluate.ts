/** Arithmetic and the commonest functions. Whatever else a formula uses makes its result unknown, never wrong. */
import type { Dialect } from './model.ts';
import { type Reference, rewriteFormula } from './references.ts';

export type Value = number | string | undefined;
/** The values of a reference's filled cells. */
type Lookup = (reference: Reference) => Value[];
type Operand = Value | Value[];

export class Unknown extends Error {}

const UNKNOWN = new Unknown();
const TOKEN = /"(?:[^"]|"")*"|\[?@\d+\]?|\d*\.?\d+(?:e[+-]?\d+)?|[\p{L}_][\p{L}\d_.]*\(?|\S/giu;
const LEVELS = [['+', '-'], ['*', '/'], ['^']];

export function unknown(): never {
  throw UNKNOWN;
}

function numberOf(operand: Operand): number {
  const value = Array.isArray(operand) ? unknown() : (operand ?? 0);
  return typeof value === 'number' ? value : unknown();
}

export const sumOf = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0);
/** Without the noise of binary fractions, as spreadsheets show it. */
export const tidy = (value: number): number => Number(value.toPrecision(15));

const OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '^': (a, b) => a ** b,
};

export const STATISTICS: Record<string, (numbers: number[]) => number> = {
  SUM: sumOf,
  AVERAGE: (numbers) => sumOf(numbers) / numbers.length,
  MIN: (numbers) => numbers.reduce((a, b) => Math.min(a, b), numbers[0] ?? 0),
  MAX: (numbers) => numbers.reduce((a, b) => Math.max(a, b), numbers[0] ?? 0),
  COUNT: (numbers) => numbers.length,
};

function call(name: string, operands: Operand[]): number {
  if (name === 'ABS' && operands.length === 1) return Math.abs(numberOf(operands[0]));
  if (name === 'ROUND' && operands.length === 2) {
    const [value, scale] = [numberOf(operands[0]), 10 ** Math.trunc(numberOf(operands[1]))];
    return (Math.sign(value) * Math.round(tidy(Math.abs(value) * scale))) / scale;
  }
  const values = operands.flat().filter((value) => value !== undefined);
  if (name === 'COUNTA') return values.length;
  return Object.hasOwn(STATISTICS, name)
    ? STATISTICS[name](values.filter((each) => typeof each === 'number'))
    : unknown();
}

export function tokenize(formula: string, dialect: Dialect): { tokens: string[]; references: Reference[] } {
  const references: Reference[] = [];
  const code = rewriteFormula(formula, dialect, (reference) => `@${references.push(reference) - 1}`);
  return { tokens: code.replace(/^(\w+:)?=/, '').match(TOKEN) ?? [], references };
}

/** Throws `Unknown`. */
export function evaluate({ tokens, references }: ReturnType<typeof tokenize>, lookUp: Lookup): number | string {
  let next = 0;
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens[next]) ? tokens[next++] : undefined;

  function primary(): Operand {
    const token = tokens[next++] ?? unknown();
    if (token === '-') return -numberOf(primary());
    if (token === '+') return primary();
    if (token.startsWith('"')) return token.slice(1, -1).replaceAll('""', '"');
    if (/^[\d.]/.test(token)) return Number(token);
    const reference = references[Number(/^\[?@(\d+)/.exec(token)?.[1])];
    if (reference) return reference.isRange ? lookUp(reference) : lookUp(reference)[0];
    if (!token.endsWith('(')) unknown();
    const operands = [expression()];
    while (take(',', ';')) operands.push(expression());
    if (!take(')')) unknown();
    return token === '(' && operands.length === 1 ? operands[0] : call(token.slice(0, -1).toUpperCase(), operands);
  }

  function expression(level = 0): Operand {
    if (level === LEVELS.length) {
      const value = primary();
      return take('%') ? numberOf(value) / 100 : value;
    }
    let value = expression(level + 1);
    for (let sign = take(...LEVELS[level]); sign; sign = take(...LEVELS[level])) {
      value = OPERATORS[sign](numberOf(value), numberOf(expression(level + 1)));
    }
    return value;
  }

  const result = expression();
  if (next < tokens.length) unknown();
  if (typeof result === 'string') return result;
  return Number.isFinite(numberOf(result)) ? tidy(numberOf(result)) : unknown();
}
