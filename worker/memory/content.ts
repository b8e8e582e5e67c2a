import { SaysoError } from '../../core/errors.ts';
import type { Avec, ContentResponse, Role } from '../../core/memory/index.ts';
import type { Job, Json } from '../../core/types.ts';
import { compress } from './compress.ts';
import { Fields } from './fields.ts';
import type { Providers } from './providers/registry.ts';

const ROLES = ['user', 'model', 'document', 'conversation'] as const;
const MAX_DEPTH = 5;

type Item = { role: Role; text: string; avec?: Avec; context: Item[] };
type Content = Record<string, Json>;

function readItems(request: Fields, options: Fields): Item[] {
  const maxDepth = options.count('maxRecursionDepth', MAX_DEPTH, MAX_DEPTH);
  const roleAvec = options.object('roleAvec', ROLES);
  const globalAvec = options.avec('globalAvec');
  const defaults = new Map(ROLES.map((role) => [role, roleAvec.avec(role) ?? globalAvec]));

  const read = (values: unknown[], path: string, depth: number): Item[] =>
    values.map((value, index) => {
      const fields = new Fields(value, `${path}[${index}]`, ['role', 'text', 'avecOverride', 'context']);
      if (depth > maxDepth) {
        const message = `${fields.path} is at depth ${depth}, past the maxRecursionDepth of ${maxDepth}.`;
        throw new SaysoError('invalid_argument', message);
      }
      const role = fields.choice('role', ROLES) ?? fields.refuse('role', `one of ${ROLES.join(', ')}`);
      return {
        role,
        text: fields.text('text'),
        avec: fields.avec('avecOverride') ?? defaults.get(role),
        context: read(fields.list('context') ?? [], `${fields.path}.context`, depth + 1),
      };
    });
  return read(request.list('items') ?? [], `${request.path}.items`, 1);
}

/** Each item before its descendants, with the indexes that lead to it. */
function flatten(items: Item[], path: number[] = []): { item: Item; path: number[] }[] {
  return items.flatMap((item, index) => [{ item, path: [...path, index] }, ...flatten(item.context, [...path, index])]);
}

function describe({ role, text, avec }: Item): Content {
  const { anchorTopic, keyPoints } = compress({ text });
  const content: Content = {
    'role(.99)': role,
    'text(.70)': text,
    'anchor_topic(.86)': anchorTopic,
    'key_points(.82)': keyPoints,
  };
  if (avec) {
    content['resolved_avec(.95)'] = Object.fromEntries(Object.entries(avec).map(([key, n]) => [`${key}(.99)`, n]));
  }
  return content;
}

/** All of an entry's descendants sit side by side, since nesting them would go past the brace depth. */
function describeEntry(entry: Item): Content {
  const context = flatten(entry.context).map(({ item, path }) => [`context_${path.join('_')}(.90)`, describe(item)]);
  return { ...describe(entry), ...(context.length > 0 && { 'context(.88)': Object.fromEntries(context) }) };
}

export async function buildContentFromText(providers: Providers, request: unknown, job: Job): Promise<ContentResponse> {
  const fields = new Fields(request, 'buildContentFromText', ['items', 'options']);
  const options = fields.object('options', ['roleAvec', 'globalAvec', 'allowLlmAvecFallback', 'maxRecursionDepth']);
  const entries = readItems(fields, options);
  const items = flatten(entries).map(({ item }) => item);
  const unscored = items.filter((item) => !item.avec);
  if (!options.boolean('allowLlmAvecFallback') && unscored.length > 0) {
    throw new SaysoError(
      'invalid_argument',
      `No AVEC for ${unscored.length} of the items. Give an avecOverride, a roleAvec or a globalAvec, or set allowLlmAvecFallback.`,
    );
  }
  for (const [index, item] of unscored.entries()) {
    // A failure leaves the item unresolved, which the response reports.
    item.avec = await providers.scoreAvec(item.text, {}, job.signal).catch(() => undefined);
    job.signal?.throwIfAborted();
    job.onProgress?.({ stage: 'score', loaded: index + 1, total: unscored.length });
  }
  const unresolvedAvecCount = items.filter((item) => !item.avec).length;
  return {
    content: Object.fromEntries(entries.map((entry, index) => [`entry_${index}(.95)`, describeEntry(entry)])),
    resolvedAvecCount: items.length - unresolvedAvecCount,
    unresolvedAvecCount,
    requiresLlmAvec: unresolvedAvecCount > 0,
  };
}
