import { bestBy } from '../../../core/best-by.ts';
import type { Span } from '../../../core/text/spans.ts';
import type { Choice } from '../../../core/types.ts';
import { bestLikeness, shareSaid } from '../../reader/links.ts';
import type { Meaning } from '../../reader/meeting.ts';
import { termsOf } from '../../reader/passage.ts';
import { REFERENCES } from '../../reader/types.ts';
import { type Converted, chanceOf, type Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { namesOf } from '../things/catalog.ts';

const MAX_OPTIONS = 6;
/** A thing that shares no letters with the words needs this chance, since any fruit resembles another. */
const SURE_BY_MEANING = 0.9;

/** The enum value or the page's thing that the words select. */
export function toOption({ utterance }: Scene, slot: Slot, span: Span, meaning: Meaning): Converted {
  const said = termsOf(utterance.copy(span)).filter(({ weight }) => weight > 0);
  const chanceOfOption = (choice: Choice): number => meaning.options[slot.options.indexOf(choice)];
  const isWhole = (choice: Choice): boolean =>
    namesOf(choice).some((name) => shareSaid(name, said) === 1 && shareSaid(said, name) === 1);
  const whole = slot.options.filter(isWhole);
  const [best] = bestBy(whole.length > 0 ? whole : slot.options, 1, chanceOfOption);
  const [reference] = bestBy(REFERENCES, 1, (one) => chanceOf(meaning, one));
  if (whole.length === 0 && (!best || chanceOf(meaning, reference) > chanceOfOption(best)))
    return reference === 'unknown' ? { span } : { span, reference };
  if (slot.kind === 'enum') return { span, value: best.value, label: '', ...(whole.length > 0 && { chance: 1 }) };

  // Only the person can tell apart things that their words match equally.
  const telling = said.filter(({ weight }) => weight === 1);
  const matchOf = (choice: Choice): number =>
    telling.reduce((sum, term) => sum + bestLikeness(term, namesOf(choice).flat()), 0);
  const match = matchOf(best);
  const sharesLetters = match > 0 || whole.length > 0;
  const equals = whole.length > 0 ? whole : slot.options.filter((choice) => matchOf(choice) >= match);
  const isSureByMeaning = chanceOfOption(best) > SURE_BY_MEANING;
  const isSure = sharesLetters ? equals.length === 1 : isSureByMeaning;
  const isToldApart = whole.length === 0 && isSureByMeaning && match < telling.length - 0.5;
  if (isSure || isToldApart) return { span, value: best.value, label: best.label, chance: 1 };
  const offered = sharesLetters ? equals.slice(0, MAX_OPTIONS) : [best];
  return { span, options: offered.map(({ value, label }) => ({ value, label })) };
}
