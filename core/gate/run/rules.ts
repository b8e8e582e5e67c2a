import { ownEntry } from '../../json.ts';
import { type Passage, readPassage } from '../../text/passage.ts';
import type { Args } from '../../types.ts';
import { KINDS } from '../checks/index.ts';
import type { Checker, Lexicon, Setting } from '../checks/types.ts';
import { type Library, lexiconOf, loadLexicon, type Names } from '../library.ts';
import type { CheckKind, Constraint } from '../policy/types.ts';
import type { Evidence, ProposedCall } from '../types.ts';
import type { OpenRequest } from './request.ts';

/** A constraint with what it will be checked against. None of it depends on the answer. */
export interface Rule {
  constraint: Constraint;
  setting: Setting;
  kind?: CheckKind;
  /** Absent with a `kind` only when its rules could not be loaded. */
  checker?: Checker<Args>;
  params: Args;
  /** The policy's own parameters, less those that the caller set. */
  defaults: Args;
}

type Texts = Omit<Setting, 'lexicon'>;

function present(values: object | undefined): Args {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined));
}

function textsOf(prompt: Passage, evidence: Evidence[]): Texts {
  const texts = evidence.map(({ source_id, text }) => `${source_id}: ${text}`);
  return { prompt, evidence, known: texts.length > 0 ? readPassage([prompt.original, ...texts].join('\n')) : prompt };
}

/** A rule that missed its tool would let every call through, so neither a prefix nor a capital gets in the way. */
function applies({ applies_to, tools }: Constraint, call?: ProposedCall): boolean {
  if (!call) return applies_to !== 'tool_call';
  const names = [call.tool.toLowerCase(), call.originalName?.toLowerCase()];
  return applies_to === 'tool_call' && (tools?.some((name) => names.includes(name.toLowerCase())) ?? true);
}

/** Nothing if a pack cannot be fetched, which leaves the constraint unknown. */
function lexiconFor(library: Library, kind: CheckKind, params: Args): Promise<Lexicon | undefined> {
  const wanted: Names = { checks: [kind] };
  for (const [name, slot] of Object.entries(KINDS[kind].named ?? {})) wanted[slot] = [params[name]].flat() as string[];
  return loadLexicon(library, wanted).catch(() => undefined);
}

/** Parameters come from the caller, then the evidence, then the prompt, then the policy. */
async function ruleFor(request: OpenRequest, constraint: Constraint, whole: Texts): Promise<Rule> {
  const { id, verifier, grounding } = constraint;
  const oldest = Date.now() - (grounding.max_age_seconds ?? Infinity) * 1000;
  const fresh = whole.evidence.filter(
    (item) => oldest === -Infinity || Date.parse(String(item.retrieved_at)) >= oldest,
  );
  const texts = fresh.length === whole.evidence.length ? whole : textsOf(whole.prompt, fresh);
  const supplied: Args = Object.assign({}, ...[...fresh, request].map(({ params }) => present(ownEntry(params, id))));

  const comparesClaims = verifier.type === 'retrieval' && !ownEntry(request.verifiers, id);
  const { kind, ...written } = verifier.check ?? { kind: comparesClaims ? ('supported_claims' as const) : undefined };
  const defaults = Object.fromEntries(Object.entries(written).filter(([name]) => !Object.hasOwn(supplied, name)));
  const given = { ...defaults, ...supplied };
  const lexicon = kind && (await lexiconFor(request.library, kind, given));
  const setting = { ...texts, lexicon: lexicon ?? lexiconOf([]) };
  const checker = lexicon && ((lexicon.checks[kind] ?? KINDS[kind]) as Checker<Args>);
  const params = { ...defaults, ...present(checker?.read?.(setting, given)), ...supplied };
  return { constraint, setting, kind, checker, params, defaults };
}

export function rulesFor(request: OpenRequest, evidence: Evidence[], call?: ProposedCall): Promise<Rule[]> {
  const whole = textsOf(readPassage(request.prompt), evidence);
  const constraints = request.policy.constraints.filter((constraint) => applies(constraint, call));
  return Promise.all(constraints.map((constraint) => ruleFor(request, constraint, whole)));
}
