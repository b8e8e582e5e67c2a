/** Decimal units, as browsers and file managers show downloads. */
export function formatBytes(bytes: number, language?: string): string {
  const [unit, size] = bytes >= 999.5e6 ? ['gigabyte', 1e9] : bytes >= 999.5e3 ? ['megabyte', 1e6] : ['kilobyte', 1e3];
  const maximumFractionDigits = unit === 'gigabyte' ? 1 : 0;
  return new Intl.NumberFormat(language, { style: 'unit', unit, maximumFractionDigits }).format(bytes / size);
}

/** Coarse on purpose: an estimate that changes every second reads as noise. */
export function formatTimeLeft(seconds: number, language?: string): string {
  const [unit, count] = seconds > 55 ? ['minute', Math.round(seconds / 60)] : ['second', Math.ceil(seconds / 5) * 5];
  return new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay: 'long' }).format(count);
}
