import type { Shape } from './shapes.ts';

const PREFIX = /^-?(?:(?:0|[1-9]\d*)(?:\.\d*)?)?$/;
/** More digits than a double holds are noise. */
const MOST_DIGITS = 15;
const SAMPLES = 40;

/** Numbers worth trying for a text that starts with `prefix`. The caller checks their spelling and validity. */
export function* numbersFrom(prefix: string, shape: Shape): Generator<number> {
  if (!PREFIX.test(prefix) || prefix.replace(/\D/g, '').length > MOST_DIGITS) return;
  if (prefix.includes('.') && !shape.types.includes('number')) return;
  const bounds = ['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum'].flatMap((name) =>
    shape.all<number>(name).filter(Number.isFinite),
  );
  const steps = shape.all<number>('multipleOf');
  const step = steps.reduce((product, each) => product * each, 1);

  function* around(number: number): Generator<number> {
    yield number;
    for (const unit of new Set([...steps, step, 1, 0.1, 0.01, 0.001])) {
      for (const offset of [0, 1, -1]) yield tidy((Math.round(number / unit) + offset) * unit);
    }
  }

  if (/\d/.test(prefix)) {
    const scales = prefix.includes('.') ? 1 : MOST_DIGITS;
    for (let power = 0; power < scales; power++) yield* around(Number(prefix) * 10 ** power);
  } else {
    const sign = prefix === '-' ? -1 : 1;
    const lowest = Math.max(shape.atLeast('minimum'), shape.atLeast('exclusiveMinimum'));
    const first = prefix === '-' ? 0 : Math.ceil(lowest / step);
    for (let count = 0; count < SAMPLES; count++) yield tidy(sign * (first + count) * step);
    yield* around(0);
  }
  for (const bound of bounds) {
    yield* around(bound);
    for (const other of bounds) yield tidy((bound + other) / 2);
  }
}

/** Also turns -0 into 0. */
function tidy(number: number): number {
  return Number(number.toPrecision(MOST_DIGITS)) + 0 || 0;
}
