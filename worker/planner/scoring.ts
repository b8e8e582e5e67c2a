/** Named evidence for an option. Its score is the weighted sum, in log-odds against doing nothing. */
export type Features = Record<string, number>;
export type Weights = Readonly<Record<string, number>>;

export function scoreOf(features: Features, weights: Weights): number {
  let score = 0;
  for (const name in features) score += features[name] * (weights[name] ?? 0);
  return score;
}

/** Names evidence after the kind of decision, so that each kind has weights of its own. */
export function evidence(kind: string, values: Record<string, number | boolean>): Features {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${kind}.${name}`, Number(value)]));
}

/** A log-probability on a scale from -1 to 0. Below `floor`, the model's figures are noise. */
export function graded(logprob: number, floor = 10): number {
  return Math.max(logprob, -floor) / floor;
}

export function bestBy<T>(items: T[], count: number, score: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ item }) => item);
}
