import { overlaps } from '../../core/text/spans.ts';
import type { ToolForm } from '../../worker/planner/slots.ts';
import type { App, AppTool } from '../data/types.ts';
import type { Exercise } from './encode.ts';
import type { Random } from './random.ts';
import { plain, type Sentence, sentencesOf } from './sentence.ts';
import {
  asChange,
  continuationOf,
  joined,
  nearMiss,
  type Pools,
  poolOf,
  reframed,
  retyped,
  withOtherValues,
  withQuotes,
  withSemicolons,
  wordsAt,
} from './vary-sentences.ts';
import { continuedForm, variedForm } from './vary-tools.ts';

/**
 * How often each source gives the lesson. `hard` is our apps that were written for measured errors, and
 * `documents` those with the tools of `sayso/apps`. SLURP is left out whole, to measure on.
 */
export const SHARES: Record<string, number> = {
  written: 48,
  hard: 13,
  documents: 18,
  sgd: 9,
  top: 5,
  snips: 5,
  thingpedia: 3,
  seal: 5,
  clinc: 3.5,
  metatool: 1.2,
  banking: 0.5,
  webarena: 1,
  apibank: 0.2,
};
/** A lesson's tools are encoded once for all its sentences. */
const [TOOLS, SENTENCES] = [9, 28];

type Unit = App & { sentences: Sentence[]; knowsRoles: boolean; adjusts: boolean };

const shareOf = ({ name, source }: Unit): string =>
  name.startsWith('doc-') ? 'documents' : /^(?:hard|ex)-/.test(name) ? 'hard' : source;

/** Makes lessons: a few tools of one app, and sentences to read beside them. */
export class Course {
  readonly #units: Unit[];
  readonly #pools: Pools = new Map();
  readonly #conditions: string[];
  readonly #examples: string[];
  readonly #smallTalk: Sentence[];

  constructor(apps: App[]) {
    const units = apps.map((app) => {
      const sentences = app.requests.flatMap(sentencesOf);
      const adjusts = sentences.some(({ roles, marks }) =>
        roles.some((run) => run.role !== 'except' && marks.some(({ span }) => span && overlaps(run, span))),
      );
      return { ...app, sentences, adjusts, knowsRoles: sentences.some(({ roles }) => roles.length > 0) };
    });
    this.#units = units.filter(({ tools }) => tools.length > 0);
    this.#smallTalk = units.flatMap(({ tools, sentences }) => (tools.length > 0 ? [] : sentences));
    this.#examples = apps.flatMap(({ tools }) => tools.flatMap((tool) => tool.examples ?? []));
    const all = units.flatMap(({ sentences }) => sentences);
    this.#conditions = all.flatMap((one) =>
      one.roles.flatMap((span) => (span.role === 'when' ? wordsAt(one, span) : [])),
    );
    this.#conditions = this.#conditions.filter((words) => words.length < 26);
    for (const { name, tools, sentences } of this.#units) {
      for (const sentence of sentences) {
        const tool = tools.find((one) => one.name === sentence.tool);
        for (const mark of sentence.marks) {
          const key = tool && poolOf(name, tool, mark);
          if (!key || !mark.span) continue;
          if (!this.#pools.has(key)) this.#pools.set(key, []);
          this.#pools.get(key)?.push({ words: wordsAt(sentence, mark.span), mark });
        }
      }
    }
  }

  lesson(random: Random): { offered: ToolForm[]; exercises: Exercise[] } {
    const source = random.weighted([...new Set(this.#units.map(shareOf))], (name) => SHARES[name]);
    const unit = random.weighted(this.#units, (one) => (shareOf(one) === source ? one.sentences.length : 0));
    // Tools that are easily confused tend to be declared side by side.
    const first = random.below(unit.tools.length);
    const neighbours = [...unit.tools.slice(first), ...unit.tools.slice(0, first)].slice(0, TOOLS);
    // A document has so many that a tool would never meet most of the others.
    const tools = source === 'documents' && random.chance(0.5) ? random.sample(unit.tools, TOOLS) : neighbours;
    const sentences = this.#sentences(unit, tools, random);
    const offered = tools.map((tool) => this.#form(unit, tool, sentences, random));
    const isWritten = unit.source === 'written';

    const exercises = sentences.map((sentence): Exercise => {
      const form = offered[tools.findIndex(({ name }) => name === sentence.tool)] as ToolForm | undefined;
      const knowsKind = !sentence.teaches && (isWritten || form !== undefined);
      const known = {
        sentence: retyped(sentence, random),
        knowsKind,
        knowsRoles: unit.knowsRoles || sentence.roles.length > 0,
      };
      const goesOn = sentence.kind !== 'request' || (sentence.teaches === 'filling' && random.chance(0.5));
      if (form && goesOn) {
        const continued = continuedForm(form, sentence, random);
        return { ...known, gold: continued, continued };
      }
      // A few words alone could fairly continue a call to their own tool.
      const earlier = random.pick(offered.filter((one) => one !== form || sentence.text.split(' ').length > 4));
      const isBeside = earlier && !sentence.teaches && sentence.cuts.length === 0 && random.chance(0.16);
      return { ...known, gold: form, continued: isBeside ? continuedForm(earlier, undefined, random) : undefined };
    });
    return { offered, exercises };
  }

  #sentences(unit: Unit, tools: AppTool[], random: Random): Sentence[] {
    const toolOf = ({ tool }: Sentence): AppTool | undefined => tools.find(({ name }) => name === tool);
    const share = tools.length / unit.tools.length;
    const fitting = unit.sentences.filter((sentence) => (sentence.tool ? toolOf(sentence) : random.chance(share)));
    const sentences = random.sample(fitting, SENTENCES).map((sentence) => {
      const tool = toolOf(sentence);
      if (!tool) return sentence;
      let varied = random.chance(0.35) ? withOtherValues(sentence, unit.name, tool, this.#pools, random) : sentence;
      if (random.chance(0.08)) varied = withSemicolons(varied, tool, random);
      if (!unit.adjusts && /^set/i.test(tool.name) && random.chance(0.3)) varied = asChange(varied, random);
      if (random.chance(0.06)) varied = withQuotes(varied, tool, random);
      return sentence.kind === 'request' && !sentence.teaches
        ? reframed(varied, tool, this.#conditions, random)
        : varied;
    });
    const requests = sentences.filter(({ tool, kind, teaches }) => tool && kind === 'request' && !teaches);
    const short = requests.filter(
      ({ text }) => text.length < 70 && text.split(' ').length > 2 && !/[.?!;] |^(?:and|then|also)/i.test(text),
    );
    return [
      ...sentences,
      ...this.#nearMisses(tools, random),
      ...random.sample(requests, 2).flatMap((sentence) => {
        const rival = withOtherValues(sentence, unit.name, toolOf(sentence) as AppTool, this.#pools, random);
        return continuationOf(sentence, rival, random) ?? [];
      }),
      ...(short.length > 2 ? [joined(random.sample(short, random.pick([2, 2, 2, 3])), random)] : []),
      ...(unit.source === 'written' ? [...random.sample(this.#smallTalk, 1), this.#stranger(unit, random)] : []),
    ];
  }

  #nearMisses(tools: AppTool[], random: Random): Sentence[] {
    const bare = tools.filter(({ parameters }) => Object.keys(parameters.properties ?? {}).length === 0);
    const examples = bare.flatMap((tool) => tool.examples ?? []).filter((text) => text.split(' ').length > 2);
    return examples.flatMap((text) => [0, 1].map(() => nearMiss(text, random.pick(this.#examples), random)));
  }

  /** A request to another app, which shares no word with this one's tools. */
  #stranger(unit: Unit, random: Random): Sentence {
    const own = JSON.stringify(unit.tools).toLowerCase();
    for (;;) {
      const { text, tool, kind, teaches } = random.pick(random.pick(this.#units).sentences);
      const words = `${text} ${tool}`.toLowerCase().match(/[a-z]{5,}/g) ?? [];
      const isStrange = words.length > 1 && !words.some((word) => own.includes(word.slice(0, 5)));
      if (tool && kind === 'request' && teaches !== 'filling' && isStrange) return plain(text, 'none');
    }
  }

  #form(unit: Unit, tool: AppTool, sentences: Sentence[], random: Random): ToolForm {
    const own = sentences.filter((sentence) => sentence.tool === tool.name);
    const form = variedForm(tool, own, random);
    if (form.examples.length > 0 || random.chance(0.75)) return form;
    const isExample = ({ tool: name, kind, teaches, text }: Sentence): boolean =>
      name === tool.name && kind === 'request' && teaches !== 'filling' && text.length < 90;
    const others = unit.sentences.filter((one) => isExample(one) && !own.some(({ text }) => text === one.text));
    const examples = random.sample(others, 1 + random.below(2)).map(({ text }) => text);
    if (random.chance(0.5)) return { ...form, examples };
    // An example must draw the same wording with other values, even to a tool that says nothing like it.
    const twins = random
      .sample(own.filter(isExample), 3)
      .map((one) => withOtherValues(one, unit.name, tool, this.#pools, random).text);
    const isMute = twins.length >= own.length - 1 && random.chance(0.4);
    return { ...form, examples: [...twins, ...examples.slice(1)], ...(isMute && { name: 'run', description: '' }) };
  }
}
