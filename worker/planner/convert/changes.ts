// Gives the amount of a change to a parameter called `by`, so that "4 smaller" never comes to a size of 4.
import { overlaps, type Span } from '../../../core/text/spans.ts';
import { type Candidate, changesIn, type Scene } from '../scene.ts';

export function withAmountOfChange(scene: Scene, picks: Candidate[]): Candidate[] {
  const { form, quantities, utterance } = scene;
  const slot = form.fields.find(({ name, kind }) => name === 'by' && kind === 'text');
  if (!slot) return picks;
  // The way of the change is a comparative right after the amount or its unit. "3 times bigger" is a factor.
  const ways = picks.filter((pick) => pick.slot.kind === 'enum' && /er$/i.test(utterance.copy(pick.span)));
  const isWay = (word: Span): boolean => ways.some(({ span }) => overlaps(span, word));
  const amount = quantities.find((quantity) => {
    const next = utterance.after(quantity, 2);
    if (!/\d/.test(utterance.copy(quantity)) || /^(?:times|x)$/.test(next[0]?.lower ?? '')) return false;
    if (picks.some((pick) => pick.slot.kind === 'thing' && overlaps(pick.span, quantity))) return false;
    return next.some(isWay) || changesIn(scene).some((change) => overlaps(change, quantity));
  });
  if (!amount) return picks;
  const others = picks.filter((pick) => pick.slot.kind !== 'number' || !overlaps(pick.span, amount));
  const [unit, way] = utterance.after(amount, 2);
  const span = { start: amount.start, end: way && isWay(way) ? unit.end : amount.end };
  const isGiven = others.some((pick) => pick.slot === slot);
  return isGiven ? others : [...others, { slot, span, value: utterance.copy(span), merit: 0 }];
}
