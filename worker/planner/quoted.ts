// Quotation marks say "these very words", which decides between tools that the reader finds alike.
import { contains } from '../../core/text/spans.ts';
import { fold, stemsOf } from '../../core/text/words.ts';
import type { Reading } from './read.ts';
import type { Scene } from './scene.ts';
import { listedFor } from './things/references.ts';

/** In log-odds: a tool that is less likely than this takes over from none. */
const PLAUSIBLE = -1;

/**
 * `Delete "your own"` is about those words, and not about all of the thing that has them in its name, if another tool
 * does the same to words. That tool gets the chances of those that it replaces.
 */
export function withQuotationsLiteral(readings: Reading[]): Reading[] {
  const { utterance } = readings[0]?.scene ?? {};
  const [quotation, other] = utterance?.quotations ?? [];
  if (!quotation || other) return readings;
  // Any word but the verb may say which kind of thing is meant.
  if (utterance.words.filter((word) => word.isContent && !contains(quotation, word)).length > 1) return readings;
  const said = fold(utterance.copy(quotation));
  const namesIn = (scene: Scene): string[] =>
    scene.form.fields
      .flatMap((slot) => (slot.kind === 'thing' && slot.isRequired ? listedFor(scene, slot) : []))
      .flatMap(({ label, aliases = [] }) => [label, ...aliases].map(fold));
  const textsOf = ({ form }: Scene): number =>
    form.fields.filter(({ kind, isRequired }) => kind === 'text' && isRequired).length;
  const literal = readings.find(({ scene, odds }) => odds > PLAUSIBLE && scene.form.writes && textsOf(scene) === 1);
  if (!literal || readings.some(({ scene }) => namesIn(scene).includes(said))) return readings;
  const actions = stemsOf(`${literal.scene.form.name} ${literal.scene.form.description}`);
  const wider = readings.filter(
    ({ scene }) =>
      textsOf(scene) === 0 &&
      actions.includes(stemsOf(scene.form.description)[0]) &&
      namesIn(scene).some((name) => name.includes(said)),
  );
  const chance = wider.reduce((sum, one) => sum + one.chance, literal.chance);
  return readings
    .filter((one) => !wider.includes(one))
    .map((one) => (one === literal ? { ...one, chance } : one))
    .sort((a, b) => b.chance - a.chance);
}
