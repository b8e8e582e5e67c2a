import { alternativesOf, propertiesOf } from '../fill/shapes.ts';
import { dictationIn, titlesIn } from '../language/matching.ts';
import { contains, Utterance, type Word } from '../language/utterance.ts';
import { spellOut, stemsOf } from '../language/words.ts';
import { shorten } from '../prompt/describe.ts';
import { bestBy } from '../scoring.ts';
import { type Session, vocabularyOf } from '../session.ts';
import type { PlannerTool } from '../types.ts';

/** How near a tool is to a request, before the language model has seen either. */
export interface Nearness {
  tool: PlannerTool;
  /** Cosines: with the tool's name and description, with those and its parameters, and with its nearest example. */
  summary: number;
  detail: number;
  example: number;
  /** The share of the tool's name that the request says, and the weight of all the words that they share. */
  nameShare: number;
  sharedWords: number;
  /** All of these in one figure, on the scale of a cosine. */
  overall: number;
}

const MAX_EXAMPLES = 24;
/** A request resembles another request more than it resembles a description. */
const EXAMPLE_DISCOUNT = 0.25;

/** The texts whose vectors stand for a tool: its summary, then its detail. */
export function descriptionsOf(tool: PlannerTool): string[] {
  const { parameters } = tool;
  const summary = `${spellOut(tool.name)}. ${shorten(tool.description, 240)}`;
  const properties = alternativesOf(parameters, parameters).slice(0, 1).flatMap(propertiesOf);
  const details = properties.map(([name, schema]) => {
    const [shape] = alternativesOf(schema, parameters);
    const values = shape?.enum?.slice(0, 8).map((value) => spellOut(String(value))) ?? [];
    return `${shorten(shape?.description ?? spellOut(name), 60)} ${values.join(', ')}`.trim();
  });
  return [summary, shorten(`${summary} ${details.join(' ')}`, 400)];
}

/** Names, quotations and dictated text pull a sentence's vector away from what it asks for. */
function withoutNames(request: string): string {
  const utterance = new Utterance(request);
  const dictation = dictationIn(utterance);
  const names = [...titlesIn(utterance), ...utterance.quotations, ...(dictation ? [dictation] : [])];
  const isNamed = (word?: Word): boolean => Boolean(word && names.some((name) => contains(name, word)));
  if (!utterance.words.some((word) => word.isContent && !isNamed(word))) return request;
  const parts = utterance.words.map((word, i, all) =>
    isNamed(word) ? (isNamed(all[i - 1]) ? '' : ' it') : word.gap + word.text,
  );
  return names.length > 0 ? parts.join('').replaceAll('"', '').trim() : request;
}

/** The session's tools, nearest first. */
export async function rankTools({ vectors, tools }: Session, request: string): Promise<Nearness[]> {
  const said = stemsOf(request);
  const vocabularies = tools.map(vocabularyOf);
  const rarity = new Map(
    [...said].map((stem) => [stem, 1 / Math.sqrt(vocabularies.filter((words) => words.has(stem)).length || 1)]),
  );
  const descriptions = tools.map(descriptionsOf);
  // Examples are not stored, as some are learned from the person and may be forgotten.
  await vectors.keep(descriptions.flat());
  const texts = tools.map((tool, i) => [...descriptions[i], ...(tool.examples ?? []).slice(-MAX_EXAMPLES)]);
  const [whole, masked] = await vectors.compare([request, withoutNames(request)], texts.flat());
  const similarities = whole.map((similarity, i) => Math.max(similarity, masked[i]));

  const ranked = tools.map((tool, i): Nearness => {
    const [described, detailed, ...examples] = similarities.splice(0, texts[i].length);
    const example = Math.max(0, ...examples) - EXAMPLE_DISCOUNT;
    const [summary, detail] = [Math.max(described, example), Math.max(detailed, example)];
    const name = [...stemsOf(spellOut(tool.name))];
    const nameShare = name.filter((stem) => said.has(stem)).length / (name.length || 1);
    const shared = [...said].reduce((sum, stem) => sum + (vocabularies[i].has(stem) ? (rarity.get(stem) ?? 0) : 0), 0);
    const sharedWords = Math.log1p(shared);
    const overall = (summary + detail) / 2 + 0.06 * sharedWords + 0.04 * nameShare;
    return { tool, summary, detail, example, nameShare, sharedWords, overall };
  });
  return bestBy(ranked, ranked.length, ({ overall }) => overall);
}
