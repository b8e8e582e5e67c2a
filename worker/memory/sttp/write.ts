import { SaysoError } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { type Avec, type SttpDraft, TIERS } from '../../../core/memory/index.ts';
import { DIMENSIONS, NEUTRAL } from '../avec.ts';
import { Fields } from '../fields.ts';
import { now } from '../time.ts';
import { contentKeyFault } from './structure.ts';
import { IDENTIFIER, MARKERS, MAX_BRACE_DEPTH, MAX_NESTING } from './syntax.ts';

const DRAFT_FIELDS = [
  'content',
  'sessionId',
  'timestamp',
  'tier',
  'contextSummary',
  'compressionDepth',
  'parentNodeId',
  'userAvec',
  'modelAvec',
  'compressionAvec',
  'rho',
  'kappa',
] satisfies (keyof SttpDraft)[];

/** Locus finds layers by their markers and braces, even inside quotes. The rest would break a line. */
function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[⊕⦿◈⍉⏣⟨⟩{}\u0085\u2028\u2029\uFEFF]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function object(pairs: Record<string, string | number | undefined>): string {
  const written = Object.entries(pairs).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}`));
  return `{ ${written.join(', ')} }`;
}

function refuse(path: string, problem: string): never {
  throw new SaysoError('invalid_argument', `${path} ${problem}.`);
}

type Place = { path: string; braces: number; nesting: number; inArray: boolean };

function contentKey(key: string, { path, inArray }: Place): string {
  if (inArray) return IDENTIFIER.test(key) ? key : quote(key);
  if (IDENTIFIER.test(key)) return `${key}(1)`;
  if (!contentKeyFault(key)) return key.replace(/\s/g, '');
  return refuse(
    path,
    `has the key ${quote(key)}. Use a name such as topic, or topic(.9) with a confidence from 0 to 1`,
  );
}

function contentValue(value: unknown, place: Place): string {
  const { path, braces, nesting, inArray } = place;
  if (typeof value === 'string') return quote(value);
  if (value === null || typeof value === 'boolean' || Number.isFinite(value)) return String(value);
  if (nesting >= MAX_NESTING) refuse(path, `nests more than ${MAX_NESTING} deep`);
  if (Array.isArray(value)) {
    const inner = { braces, nesting: nesting + 1, inArray: true };
    return `[${Array.from(value, (item, index) => contentValue(item, { ...inner, path: `${path}[${index}]` })).join(', ')}]`;
  }
  if (!isRecord(value) || Object.prototype.toString.call(value) !== '[object Object]')
    refuse(path, 'is not a JSON value');
  if (braces >= MAX_BRACE_DEPTH) refuse(path, `goes past the brace depth of ${MAX_BRACE_DEPTH}`);
  const inner = { braces: braces + 1, nesting: nesting + 1, inArray };
  const pairs = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${contentKey(key, place)}: ${contentValue(member, { ...inner, path: `${path}.${key}` })}`);
  if (pairs.length === 0 && !inArray) refuse(path, 'is empty, which a content object cannot be');
  return `{ ${pairs.join(', ')} }`;
}

/** One layer a line, valid in every profile. `kind` marks the nodes that Sayso writes for itself. */
export function writeSttp(draft: SttpDraft, kind?: 'note' | 'example'): string {
  const fields = new Fields(draft, 'writeSttp', DRAFT_FIELDS);
  if (!isRecord(fields.get('content'))) fields.refuse('content', 'an object');
  const depth = fields.number('compressionDepth') ?? 0;
  if (!Number.isSafeInteger(depth)) fields.refuse('compressionDepth', 'a whole number');
  const session = quote(fields.name('sessionId') ?? 'default');
  const tier = fields.choice('tier', TIERS) ?? 'raw';
  const parent = fields.name('parentNodeId');
  const modelAvec: Avec = fields.avec('modelAvec') ?? NEUTRAL;
  const compressionAvec = fields.avec('compressionAvec') ?? modelAvec;

  const provenance = object({
    trigger: 'manual',
    response_format: 'temporal_node',
    origin_session: session,
    compression_depth: depth,
    parent_node: parent === undefined ? 'null' : quote(/^ref:/i.test(parent) ? `ref:${parent}` : parent),
    prime: object({
      attractor_config: object(Object.fromEntries(DIMENSIONS.map((key) => [key, modelAvec[key]]))),
      context_summary: quote(fields.string('contextSummary') ?? ''),
      relevant_tier: tier,
      retrieval_budget: 5,
    }),
    sayso_kind: kind,
  });
  const envelope = object({
    timestamp: quote(fields.timestamp('timestamp') ?? now()),
    tier,
    session_id: session,
    user_avec: object(fields.avec('userAvec') ?? NEUTRAL),
    model_avec: object(modelAvec),
  });
  const content = contentValue(draft.content, { path: 'writeSttp.content', braces: 0, nesting: 0, inArray: false });
  const metrics = object({
    rho: fields.number('rho') ?? 1,
    kappa: fields.number('kappa') ?? 1,
    psi: compressionAvec.psi,
    compression_avec: object(compressionAvec),
  });
  const bodies = [provenance, envelope, content, metrics];
  return Object.values(MARKERS)
    .map((marker, index) => `${marker}⟨ ⏣0${bodies[index]} ⟩`)
    .join('\n');
}
