/**
 * A plan from the local model. What the evidence fixes (methods, paths, commands, references) is not the model's to
 * write: the schema asks only for names, descriptions, the fields of each request, and pointers into the samples.
 */

import { messageOf } from '../../../core/errors.ts';
import { sha256Sync } from '../../../core/hash-sync.ts';
import { isRecord, toPointer } from '../../../core/json.ts';
import type { JsonSchema } from '../../../core/schema/types.ts';
import { describeProblems, validate } from '../../../core/schema/validate.ts';
import type { Abortable, Json } from '../../../core/types.ts';
import { redact } from '../shared/redact.ts';
import { refuse } from '../shared/refuse.ts';
import { distinct, unusedName } from '../shared/words.ts';
import { bundleOf, eligibleProfile, type Origin } from './assemble.ts';
import { audit, describeFindings } from './audit.ts';
import { shows } from './qualify.ts';
import { VALUE_TYPES } from './read.ts';
import { basename, PLACEHOLDER, placeholder } from './template.ts';
import type { AdapterPlan, Evidence, Profile } from './types.ts';

/** A `Host`, or anything else that writes JSON under a schema. */
export interface PlanWriter {
  generate(request: { prompt: string; schema: object; maxTokens: number } & Abortable): Promise<string>;
  info?: { model: string };
}

type Use = { transport: string; method?: string; path?: string; argv?: string[] };
type Interface = { evidence: Evidence; use: Use };
/** A list of objects in a sample. */
type Listing = { evidence: string; pointer: string; keys: string[] };
type Described = { name: string; description: string; fields?: { name: string; type: string }[] };
type Answer = {
  summary: string;
  views: Record<string, { type: string; id: string }>;
  operations: Record<string, Described>;
};

const ATTEMPTS = 3;
const MOST_FIELDS = 8;
const NAME: JsonSchema = { type: 'string', pattern: '^[a-z][a-z0-9_]{0,39}$' };
const SENTENCE: JsonSchema = { type: 'string', minLength: 1, maxLength: 160 };

const object = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** One call, and two more if the answer is not a plan that passes the audit. The result is a candidate for review. */
export async function planWithModel(
  source: unknown,
  writer: PlanWriter,
  { signal }: Abortable = {},
): Promise<{ plan: AdapterPlan; origin: Origin }> {
  const started = performance.now();
  const profile = eligibleProfile(source);
  const { reads, actions } = interfacesOf(profile);
  const schema = object({
    summary: SENTENCE,
    views: object(Object.fromEntries(reads.map((read) => [read.evidence.id, viewSchema(profile, read)]))),
    operations: object(Object.fromEntries(actions.map((action) => [action.evidence.id, operationSchema(action)]))),
  });
  const shown = redact({ ...profile, runtime: { ...profile.runtime, headers: Object.keys(profile.runtime.headers) } });
  const prompt = `Here is the profile of some software:\n${JSON.stringify(shown)}\n\nPlan an adapter for it. For each view, give the type of its items and the field that identifies one. For each operation, give a name such as create_note, a description, and the input fields that its evidence names.`;

  const provider_trace: { attempt: number; ok: boolean; error?: string }[] = [];
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const fault = provider_trace.at(-1)?.error;
    const retry = fault ? `\n\nAnswer ${attempt - 1} was refused: ${fault}` : '';
    const text = await writer.generate({
      prompt: prompt + retry,
      schema,
      maxTokens: 100 + 200 * (reads.length + actions.length),
      signal,
    });
    try {
      const answer = JSON.parse(text);
      const problems = validate(schema, answer);
      if (problems.length > 0) refuse(describeProblems(problems));
      const bundle = bundleOf(profile, toPlan(profile, reads, actions, answer));
      const report = audit(bundle);
      if (!report.ok) refuse(describeFindings(report));
      provider_trace.push({ attempt, ok: true });
      const elapsed_s = Math.round(performance.now() - started) / 1000;
      const model = writer.info?.model ?? 'unknown';
      return {
        plan: bundle.plan,
        origin: {
          provider: 'local',
          model,
          prompt_sha256: sha256Sync(prompt),
          api_calls: attempt,
          elapsed_s,
          provider_trace,
        },
      };
    } catch (error) {
      provider_trace.push({ attempt, ok: false, error: redact(messageOf(error)) });
    }
  }
  return refuse(
    `The model gave no valid plan in ${ATTEMPTS} attempts. The last fault: ${provider_trace.at(-1)?.error}`,
  );
}

function interfacesOf({ evidence: all, runtime }: Profile): { reads: Interface[]; actions: Interface[] } {
  const [reads, actions]: Interface[][] = [[], []];
  for (const evidence of all) {
    const locator = evidence.locator.replace(/\$?\{(\w+)\}|<(\w+)>/g, (_, braced, angled) =>
      placeholder(braced ?? angled),
    );
    const [, verb, path] = /\b(GET|POST|PUT|PATCH|DELETE) +(\/\S*)/i.exec(locator) ?? [];
    const argv = locator.trim().split(/\s+/);
    const takesNothing = !locator.includes('${');
    if (evidence.kind === 'api_spec' && verb) {
      const use = { transport: 'http_json', method: verb.toUpperCase(), path };
      if (use.method !== 'GET') actions.push({ evidence, use });
      else if (takesNothing) reads.push({ evidence, use });
    } else if (runtime.allowed_executables.includes(basename(argv[0]))) {
      const isRead =
        takesNothing && shows.commandRead(evidence) && (evidence.sample !== null || !shows.commandAction(evidence));
      (isRead ? reads : actions).push({ evidence, use: { transport: 'command_json', argv } });
    } else if (shows.fileRead(evidence) && /^\S+\.(json|ipynb)$/.test(locator)) {
      reads.push({ evidence, use: { transport: 'json_file', path: locator } });
    }
  }
  if (reads.length === 0 || actions.length === 0) {
    const form = '"METHOD /path", a command that starts with an allowed executable, or the path of a JSON file';
    refuse(
      `No evidence locates a way to ${reads.length === 0 ? 'read' : 'change'} the state. Write its locator as ${form}, or pass a plan.`,
    );
  }
  return { reads, actions };
}

/** From the evidence's own sample, or else from the nearest sample after it, or else from any. */
function listingFor({ evidence: all }: Profile, { evidence }: Interface): Listing {
  const samples = [evidence, ...all.slice(all.indexOf(evidence)), ...all].filter(
    (each) => each === evidence || each.kind === 'sample_json',
  );
  for (const { id, sample } of samples) {
    const holders: [string, Json][] = [
      ['', sample],
      ...Object.entries(isRecord(sample) ? sample : {}).map(([key, value]): [string, Json] => [
        toPointer([key]),
        value as Json,
      ]),
    ];
    const [pointer, items] = holders.find(([, value]) => Array.isArray(value) && isRecord(value[0])) ?? ['', [sample]];
    const [first] = items as Json[];
    const keys = Object.entries(isRecord(first) ? first : {}).flatMap(([key, value]) =>
      typeof value === 'object' ? [] : [key],
    );
    if (keys.length > 0) return { evidence: id, pointer, keys };
  }
  return refuse(`No evidence has a sample of what ${evidence.locator} answers. Add one, or pass a plan.`);
}

function viewSchema(profile: Profile, read: Interface): JsonSchema {
  return object({ type: NAME, id: { enum: listingFor(profile, read).keys } });
}

function fixedNames({ path, argv = [] }: Use): string[] {
  return distinct([path ?? '', ...argv].flatMap((text) => Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name)));
}

/** A field can only be a word of the evidence. */
function operationSchema({ evidence, use }: Interface): JsonSchema {
  const sampled = isRecord(evidence.sample) ? Object.keys(evidence.sample) : [];
  const said = [...sampled, ...(redact(evidence.excerpt).match(/\b[a-z]\w+/g) ?? [])];
  const names = distinct(said).filter((name) => /^[a-zA-Z_]\w*$/.test(name) && !fixedNames(use).includes(name));
  const field = object({ name: { enum: names }, type: { enum: [...VALUE_TYPES] } });
  const hasBody = use.method !== 'DELETE' && names.length > 0;
  return object({
    name: NAME,
    description: SENTENCE,
    ...(hasBody && { fields: { type: 'array', items: field, maxItems: MOST_FIELDS } }),
  });
}

function toPlan(profile: Profile, reads: Interface[], actions: Interface[], answer: Answer): object {
  const taken = new Set(['observe']);
  return {
    summary: answer.summary,
    observation_views: reads.map((read) => {
      const { type, id } = answer.views[read.evidence.id];
      const { evidence, pointer, keys } = listingFor(profile, read);
      const evidence_refs = distinct([read.evidence.id, evidence]);
      const value_fields = Object.fromEntries(keys.map((key) => [key, toPointer([key])]));
      return {
        id: read.evidence.id,
        description: redact(read.evidence.excerpt),
        probe: { ...read.use, items_pointer: pointer, evidence_refs },
        element: { id_prefix: `${type}:`, id_pointer: toPointer([id]), type, value_fields, evidence_refs },
        evidence_refs,
      };
    }),
    operations: actions.map(({ evidence, use }) => {
      const { name: wanted, description, fields = [] } = answer.operations[evidence.id];
      const name = unusedName(wanted, (other) => taken.has(other));
      taken.add(name);
      const types = new Map(fields.map((field) => [field.name, field.type]));
      const input = Object.fromEntries([...types.keys()].map((field) => [field, placeholder(field)]));
      return {
        name,
        description,
        action_type: use.argv ? 'invoke_function' : 'api_call',
        target: profile.software_id,
        parameters: [
          ...fixedNames(use).map((fixed) => ({ name: fixed, value_type: 'string' })),
          ...[...types].map(([field, value_type]) => ({ name: field, value_type, required: false })),
        ],
        request: { ...use, [use.argv ? 'stdin' : 'body']: input },
        evidence_refs: [evidence.id],
      };
    }),
    limitations: [
      'A small model named the operations and chose their fields. Review them, and mark those that are required.',
    ],
  };
}
