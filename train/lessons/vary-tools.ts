import { formOf, type Slot, type ToolForm } from '../../worker/planner/slots.ts';
import type { AppTool } from '../data/types.ts';
import type { Random } from './random.ts';
import type { Sentence } from './sentence.ts';

const MAX_OPTIONS = 10;

/** A tool as another developer might have written it, and with only some of its things on the page. */
export function variedForm(tool: AppTool, sentences: Sentence[], random: Random): ToolForm {
  const choices = Object.fromEntries(Object.keys(tool.things).map((name) => [name, async () => []]));
  const form = formOf({ ...tool, choices });
  const said = new Set(sentences.flatMap(({ marks }) => marks.map(({ value }) => value)));
  const isTerse = random.chance(0.15);
  const fields = form.fields
    .filter(({ isRequired }) => isRequired || random.chance(0.96))
    .map((slot): Slot => {
      const things = tool.things[slot.path.join('.')]?.map((label) => ({ value: label, label }));
      const all = things ?? slot.options;
      const room = MAX_OPTIONS - all.filter(({ value }) => said.has(value)).length;
      const spare = random.sample(
        all.filter(({ value }) => !said.has(value)),
        Math.max(room, 2),
      );
      let options = all.filter((option) => said.has(option.value) || spare.includes(option));
      // Words that name what is not there must not be taken for a neighbour.
      if (options.length > 2 && random.chance(things ? 0.2 : 0.08))
        options = options.toSpliced(random.below(options.length), 1);
      if (things && random.chance(0.03)) options = [];
      return {
        ...slot,
        ...(things && { kind: 'thing' as const }),
        options,
        description: isTerse ? '' : slot.description,
        isRequired: slot.isRequired !== random.chance(0.06),
        hasDefault: slot.hasDefault || (!slot.isRequired && random.chance(0.15)),
      };
    });
  const lacks = random.next();
  return {
    ...form,
    name: form.description && lacks < 0.02 ? `action ${random.below(20)}` : form.name,
    description: lacks > 0.92 ? '' : form.description,
    writes: form.writes && random.chance(0.85),
    fields: random.chance(0.2) && fields.every(({ kind }) => kind !== 'number') ? random.sample(fields) : fields,
  };
}

/** The form of an earlier call, which the sentence may or may not go on with. */
export function continuedForm(form: ToolForm, sentence: Sentence | undefined, random: Random): ToolForm {
  const marked = new Set(sentence?.marks.map(({ parameter }) => parameter));
  const guessed = sentence?.teaches ? random.pick([...marked]) : undefined;
  const asked = sentence ? (sentence.asked ?? guessed) : random.chance(0.4) && random.pick(form.fields)?.path.join('.');
  const fields = form.fields.map((slot): Slot => {
    const name = slot.path.join('.');
    if (name === asked) return { ...slot, standing: 'asked' };
    const share = asked
      ? marked.has(name)
        ? 0.05
        : slot.isRequired
          ? 0.6
          : 0.2
      : slot.isRequired
        ? 1
        : marked.has(name)
          ? 0.8
          : 0.25;
    return random.chance(share) ? { ...slot, standing: 'filled' } : slot;
  });
  return { ...form, fields, isContinued: true };
}
