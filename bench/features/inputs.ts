// Inputs of any size. The same seed always gives the same ones.
import { join } from 'node:path';
import type { ToolData } from '../../bindings/scenario/steps.ts';
import { readCases, readTools } from '../../cli/eval/cases.ts';
import { ROOT } from '../../scripts/build/common.ts';
import { writeSttp } from '../../worker/memory/sttp/write.ts';
import { encodeEmbedding, HEADER_LINE } from '../../worker/memory/transfer/format.ts';
import { SAMPLES } from '../forms/forms.ts';
import { generateNotes, seededRandom, wordEmbedder } from '../memory/generator.ts';

const HOME = join(ROOT, 'bench/accuracy/data/home');
const OWN_TOOLS = 10;
const OWN_FORMS = 5;

const list = (items: string): string[] => items.split(/\s+/);
const VERBS = list('archive export inspect approve duplicate publish suspend transfer audit rename');
const KINDS = list('freight vendor warranty payroll campus harbour clinic fleet tenant quarry');
const NOUNS = list('invoice permit contract shipment ticket survey licence ledger manifest claim');
const MOODS = list('Mellow Late Sunday Rainy Golden Quiet Electric Distant Northern Velvet');
const GENRES = list('jazz folk techno soul opera blues disco reggae piano choir brass samba polka');

function picker(seed: number): <T>(items: T[]) => T {
  const random = seededRandom(seed);
  return (items) => items[Math.floor(random() * items.length)];
}

/** Up to 1,000 tools, of which no two share a name, a description or a parameter's description. */
export function generateTools(count: number): ToolData[] {
  const pick = picker(1);
  return Array.from({ length: count }, (_, index) => {
    // 37 shares no factor with 1,000, so this visits every combination once.
    const [verb, kind, noun] = [VERBS, KINDS, NOUNS].map(
      (words, place) => words[Math.floor((index * 37) / 10 ** place) % 10],
    );
    const thing = `${kind} ${noun}`;
    const properties = {
      reference: { type: 'string', description: `The number of the ${thing} to ${verb}.` },
      due: { type: 'string', format: 'date', description: `The last day to ${verb} the ${thing}.` },
      queue: { type: 'string', enum: [...new Set([pick(KINDS), pick(KINDS), pick(NOUNS)])] },
    };
    return {
      name: `${verb}_${kind}_${noun}`,
      description: `${verb} a ${thing}, and tell the ${pick(KINDS)} office.`,
      effect: 'state_changing',
      parameters: { type: 'object', properties, required: ['reference'] },
    };
  });
}

const listed = await readTools(join(HOME, 'tools.json'));
export const HOME_TOOLS = listed.slice(0, OWN_TOOLS) as ToolData[];

/** Requests that each make one call to `HOME_TOOLS`. */
export const HOME_REQUESTS: { request: string; tool: string }[] = (await readCases(join(HOME, 'cases.jsonl'), listed))
  .filter(({ before, expect }) => before.length === 0 && expect.length === 1)
  .map(({ request, expect }) => ({ request, tool: expect[0].name }))
  .filter(({ tool }) => HOME_TOOLS.some(({ name }) => name === tool));

export function toolsOf(count: number): ToolData[] {
  return [...HOME_TOOLS, ...generateTools(Math.max(0, count - OWN_TOOLS))].slice(0, count);
}

export function proseOf(length: number, seed: number): string {
  const notes = generateNotes(Math.ceil(length / 40), seed);
  return notes.reduce((prose, { text }) => `${prose}${text} `, '').slice(0, length);
}

export function generatePlaylists(count: number): { value: string; label: string; fields: object }[] {
  const [pick, random] = [picker(2), seededRandom(3)];
  return Array.from({ length: count }, (_, index) => ({
    value: `p${index}`,
    label: `${pick(MOODS)} ${pick(GENRES)} ${index}`,
    fields: { songs: 5 + Math.floor(random() * 10_000), owner: pick(list('Ada Bruno Chen Dalia')) },
  }));
}

/** Some forms in the styles of real sites, among generated ones. */
export function formsOf(count: number): { html: string; requests: string[] } {
  const samples = SAMPLES.slice(0, OWN_FORMS);
  const others = generateTools(count - OWN_FORMS).map(
    ({ name, description }) => `<form toolname="${name}" tooldescription="${description}">
      <label>Number of the ${name.replaceAll('_', ' ')} <input name="reference" required></label>
      <label>Last day <input name="due" type="date"></label><button>Send</button></form>`,
  );
  return {
    html: [...samples.map(({ html }) => html), ...others].join(''),
    requests: samples.flatMap(({ cases }) => cases.map(({ request }) => request)),
  };
}

/** An export of notes. Their vectors are made up, but bear the name of `model`, which therefore embeds each query. */
export async function generateExport(count: number, model: string): Promise<string> {
  const notes = generateNotes(count);
  const all = await wordEmbedder().embed(notes.map(({ text }) => text));
  const lines = notes.map(({ text, sessionId, timestamp }, index) => {
    const raw = writeSttp({ sessionId, timestamp, contextSummary: text, content: { text } }, 'note');
    const vectors = all[index] as Float32Array<ArrayBuffer>;
    const embedding = encodeEmbedding({ model, dimensions: vectors.length, vectors, embeddedAt: timestamp });
    const syncKey = index.toString(16).padStart(64, '0');
    return `${JSON.stringify({ sessionId, syncKey, timestamp, updatedAt: timestamp, raw, embedding })}\n`;
  });
  return HEADER_LINE + lines.join('');
}

/** A plan that keeps to its prompt, in about `length` characters. */
export function itineraryOf(length: number): { prompt: string; candidate: string } {
  const pick = picker(4);
  const sights = list('castle harbour market cathedral gardens museum lighthouse');
  let [candidate, days] = ['', 0];
  while (candidate.length < length) {
    candidate += `Day ${++days}: take the bus to the ${pick(sights)} ($3), and have lunch ($12) near the ${pick(sights)}.\n`;
  }
  const prompt = `Plan a ${days}-day trip to Rome for $${20 * days}. Public transport only, with lunch.`;
  return { prompt, candidate: `${candidate}Total: $${15 * days}.` };
}

/** An OpenAPI document with one endpoint to read, and the rest to write. */
export function generateOpenApi(count: number): { document: string; endpoints: string[] } {
  const json = (schema: object): object => ({ description: 'It.', content: { 'application/json': { schema } } });
  const record = { type: 'object', properties: { id: { type: 'integer' }, name: { type: 'string' } } };
  const tools = generateTools(count - 1);
  const writes = tools.map(({ name, description }) => {
    const requestBody = json({ $ref: `#/components/schemas/${name}` });
    return [`/${name}`, { post: { operationId: name, summary: description, requestBody, responses: {} } }];
  });
  const read = { get: { operationId: 'records', responses: { 200: json({ type: 'array', items: record }) } } };
  const document = {
    openapi: '3.0.3',
    info: { title: 'Office', version: '1' },
    paths: { '/records': read, ...Object.fromEntries(writes) },
    components: { schemas: Object.fromEntries(tools.map(({ name, parameters }) => [name, parameters])) },
  };
  return {
    document: JSON.stringify(document),
    endpoints: ['GET /records', ...tools.map(({ name }) => `POST /${name}`)],
  };
}
