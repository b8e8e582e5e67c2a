// Words that share no letters with a field's values, as "finished" with `done`, are put to the reader.
import { overlaps } from '../../../core/text/spans.ts';
import type { Choice } from '../../../core/types.ts';
import { hear, readFor } from '../read.ts';
import type { Session } from '../scene.ts';
import { formOf } from '../slots.ts';
import type { PlannerTool } from '../types.ts';
import { Utterance } from '../utterance.ts';
import { columnsOf } from './catalog.ts';
import type { Phrase, PhraseWord } from './phrase.ts';
import type { Readings } from './properties.ts';

/** A field with more values than this holds names or free text, which have no synonyms. */
const MOST_VALUES = 12;
const [LEAST_ODDS, LEAST_CHANCE] = [1, 0.85];
const OPENING = 'show ';

/** Reads the phrase as a request to filter by the things' fields, and keeps what the `unknown` words ask for. */
export async function wishesByMeaning(
  session: Session,
  phrase: Phrase,
  unknown: PhraseWord[],
  things: Choice[],
): Promise<Readings[]> {
  const columns = columnsOf(things).filter(
    (column) => column.kind === 'boolean' || (column.kind === 'text' && column.texts.length <= MOST_VALUES),
  );
  // One name resembles any other.
  const words = unknown.filter((word) => !/^\p{Lu}\p{Ll}/u.test(word.text) && phrase.beside(word, 1)?.lower !== "'s");
  if (columns.length === 0 || words.length === 0) return [];
  const properties = columns.map((column) => [
    column.name,
    column.kind === 'boolean' ? { type: 'boolean' } : { enum: column.texts.toSorted() },
  ]);
  const parameters = { type: 'object', properties: Object.fromEntries(properties) } as const;
  const tool: PlannerTool = { name: 'filter', description: 'Show only those that match.', parameters };
  const { start, end } = phrase.span;
  const heard = await hear(session, new Utterance(OPENING + phrase.values.utterance.text.slice(start, end)));
  const scene = await readFor(session, heard, { tool, form: formOf(tool), nearness: 0 }, []);
  const [meeting] = scene.meetings;
  const shift = start - OPENING.length;

  const offers = scene.form.fields.flatMap((slot) =>
    meeting.pointings(slot, LEAST_ODDS).map((pointing) => ({ slot, pointing })),
  );
  return offers
    .sort((a, b) => b.pointing.odds - a.pointing.odds)
    .flatMap(({ slot, pointing }) => {
      const span = { start: pointing.start + shift, end: pointing.end + shift };
      const column = columns.find(({ name }) => name === slot.path[0]);
      if (!column || !words.some((word) => overlaps(word, span) && phrase.isLeft(word))) return [];
      const { senses, options } = meeting.meaning(slot, pointing);
      const chances = column.kind === 'boolean' ? senses.slice(0, 2) : options;
      const at = chances.findIndex((chance) => chance > LEAST_CHANCE);
      if (at < 0) return [];
      const isFlag = column.kind === 'boolean';
      const wanted = [isFlag ? true : (slot.options[at].value as string)];
      return [[{ column, wanted, isNegated: (isFlag && at === 0) !== phrase.takeWithNegation(span) }]];
    });
}
