import type { Avec, AvecInput } from '../../core/memory/index.ts';

export const DIMENSIONS = ['stability', 'friction', 'logic', 'autonomy'] as const;

export function avecFrom(valueFor: (dimension: keyof AvecInput) => number): Avec {
  const [stability, friction, logic, autonomy] = DIMENSIONS.map(valueFor);
  // Rounded, so that 0.8 + 0.2 + 0.9 + 0.7 reads 2.6 and meets a bound of 2.6.
  const psi = Number((stability + friction + logic + autonomy).toFixed(10));
  return { stability, friction, logic, autonomy, psi };
}

export const NEUTRAL: Avec = avecFrom(() => 0.5);

export function resonance(a: AvecInput, b: AvecInput): number {
  const distance = DIMENSIONS.reduce((sum, dimension) => sum + Math.abs(a[dimension] - b[dimension]), 0);
  return Math.max(0, 1 - distance / DIMENSIONS.length);
}
