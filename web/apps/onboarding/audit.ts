import { messageOf } from '../../../core/errors.ts';
import { httpUrl, isAllowedHost, pathProblem } from '../shared/http.ts';
import { refuse } from '../shared/refuse.ts';
import { planHash, profileHash } from './canonical.ts';
import { readBundle } from './read.ts';
import { basename, PLACEHOLDER, stringsIn, VARIABLE } from './template.ts';
import type { AdapterPlan, Bundle, PlanProbe, PlanRequest, Profile } from './types.ts';

export interface Finding {
  severity: 'error' | 'warning';
  code: string;
  /** A JSON Pointer into the bundle. */
  location: string;
  message: string;
}

export interface AuditReport {
  ok: boolean;
  error_count: number;
  warning_count: number;
  findings: Finding[];
}

type Faults = Generator<[code: string, location: string, message: string]>;

const SENSITIVE_HEADER = /^(authorization|cookie|proxy-authorization|x-api-key|api-key)$/i;
const SHELL = /^(sh|ash|bash|csh|dash|fish|ksh|tcsh|zsh|eval|function)(\.exe)?$/i;
const POINTER = /^(\/([^~/]|~[01])*)*$/;

/** Never throws: a bundle that cannot be read or checked has the error `invalid_bundle`. */
export function audit(bundle: unknown): AuditReport {
  try {
    return reportOf([...faultsOf(readBundle(bundle))]);
  } catch (error) {
    return reportOf([['invalid_bundle', '', messageOf(error)]]);
  }
}

export function describeFindings({ findings }: AuditReport): string {
  return findings
    .map(({ code, location, message }) => `${code}${location && ` at ${location}`}: ${message}`)
    .join('\n');
}

/** The only way to a bundle that may run. */
export function auditedBundle(source: unknown): Bundle {
  const bundle = readBundle(source);
  const report = audit(bundle);
  return report.ok ? bundle : refuse(`The bundle fails its audit.\n${describeFindings(report)}`);
}

function reportOf(faults: [string, string, string][]): AuditReport {
  const findings = faults.map(([code, location, message]): Finding => ({ severity: 'error', code, location, message }));
  return { ok: findings.length === 0, error_count: findings.length, warning_count: 0, findings };
}

/** Each list of references, by its location. */
export function citationsOf({ observation_views, operations }: AdapterPlan): [string, string[]][] {
  return [
    ...observation_views.flatMap((view, index): [string, string[]][] => [
      [`/plan/observation_views/${index}`, view.evidence_refs],
      [`/plan/observation_views/${index}/probe`, view.probe.evidence_refs],
      [`/plan/observation_views/${index}/element`, view.element.evidence_refs],
    ]),
    ...operations.map(({ evidence_refs }, index): [string, string[]] => [`/plan/operations/${index}`, evidence_refs]),
  ];
}

function* faultsOf({ profile, plan, provenance }: Bundle): Faults {
  const evidence = profile.evidence.map(({ id }) => id);
  const operations = plan.operations.map(({ name }) => name);
  yield* repeats('duplicate_evidence', '/profile/evidence', evidence);
  yield* repeats(
    'duplicate_view',
    '/plan/observation_views',
    plan.observation_views.map(({ id }) => id),
  );
  yield* repeats('duplicate_operation', '/plan/operations', operations);
  for (const [at, cited] of citationsOf(plan)) {
    for (const id of cited.filter((each) => !evidence.includes(each))) {
      yield ['unknown_evidence', `${at}/evidence_refs`, `The profile has no evidence "${id}".`];
    }
  }
  yield* runtimeFaults(profile, plan);

  for (const [index, { probe, element }] of plan.observation_views.entries()) {
    const at = `/plan/observation_views/${index}`;
    yield* transportFaults(probe, `${at}/probe`, profile);
    yield* placeholderFaults(probe, `${at}/probe`, []);
    const { id_pointer, label_pointer, value_fields, metadata_fields } = element;
    const pointers = [id_pointer, label_pointer, ...Object.values(value_fields), ...Object.values(metadata_fields)];
    for (const pointer of [probe.items_pointer, ...pointers].filter((each) => !POINTER.test(each))) {
      yield ['invalid_pointer', at, `"${pointer}" is not a JSON Pointer, such as /items/0.`];
    }
    for (const name of element.actions.filter((each) => !operations.includes(each))) {
      yield ['unknown_element_action', `${at}/element/actions`, `The plan has no operation "${name}".`];
    }
  }
  for (const [index, { request, parameters }] of plan.operations.entries()) {
    const at = `/plan/operations/${index}`;
    const declared = parameters.map(({ name }) => name);
    yield* repeats('duplicate_parameter', `${at}/parameters`, declared);
    yield* transportFaults(request, `${at}/request`, profile);
    yield* placeholderFaults(request, `${at}/request`, declared);
  }

  for (const [part, hash] of [
    ['profile', profileHash(profile)],
    ['plan', planHash(plan)],
  ] as const) {
    if (provenance[`${part}_sha256`] === hash) continue;
    yield [
      'provenance_mismatch',
      `/provenance/${part}_sha256`,
      `The ${part} has changed since the bundle was made. Generate it again.`,
    ];
  }
}

function* repeats(code: string, at: string, names: string[]): Faults {
  for (const [index, name] of names.entries()) {
    if (names.indexOf(name) < index) yield [code, `${at}/${index}`, `"${name}" is used more than once.`];
  }
}

function* runtimeFaults({ runtime }: Profile, plan: AdapterPlan): Faults {
  const at = '/profile/runtime';
  const url = httpUrl(runtime.base_url);
  if (runtime.base_url && (!url || url.username || url.password)) {
    yield [
      'invalid_base_url',
      `${at}/base_url`,
      'The base URL must be HTTP or HTTPS, name a host and hold no credentials.',
    ];
  } else if (url && !isAllowedHost(url, runtime.allowed_hosts)) {
    yield ['host_not_allowed', `${at}/base_url`, `${url.hostname} is not in allowed_hosts.`];
  }
  const transports = [
    ...plan.observation_views.map(({ probe }) => probe),
    ...plan.operations.map(({ request }) => request),
  ];
  if (!runtime.base_url && !runtime.base_url_env && transports.some(({ transport }) => transport === 'http_json')) {
    yield ['missing_base_url', at, 'The plan uses HTTP, but neither base_url nor base_url_env is set.'];
  }
  for (const [name, value] of Object.entries(runtime.headers)) {
    if (!SENSITIVE_HEADER.test(name.trim()) || value.match(VARIABLE)) continue;
    yield ['literal_sensitive_header', `${at}/headers`, `${name} must take its secret from \${ENV:NAME}.`];
  }
}

function* transportFaults(use: PlanProbe | PlanRequest, at: string, { runtime }: Profile): Faults {
  if (use.transport === 'http_json') {
    const problem = pathProblem(use.path);
    if (problem) yield ['unsafe_http_path', `${at}/path`, `The path ${problem}.`];
  } else if (use.transport === 'json_file') {
    if (/^[/\\~]|^[a-z][\w+.-]*:|#|(^|[/\\])\.\.([/\\]|$)/i.test(use.path)) {
      yield [
        'unsafe_file_path',
        `${at}/path`,
        'The path must be relative, with no scheme, host, fragment or ".." segment.',
      ];
    }
  } else {
    const name = basename(use.argv[0]);
    const where = `${at}/argv/0`;
    if (use.argv[0].includes('${')) yield ['dynamic_executable', where, 'An argument must not choose the executable.'];
    if (SHELL.test(name)) yield ['shell_execution_forbidden', where, `${name} would run text as code.`];
    if (!runtime.allowed_executables.includes(name))
      yield ['executable_not_allowed', where, `${name} is not in allowed_executables.`];
  }
}

function* placeholderFaults(use: PlanProbe | PlanRequest, at: string, declared: string[]): Faults {
  const { values, keys } = stringsIn(use);
  const used = new Set(values.flatMap((text) => Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name)));
  for (const name of [...used].filter((each) => !declared.includes(each))) {
    yield ['unknown_placeholder', at, `No parameter "${name}" is declared.`];
  }
  for (const name of declared.filter((each) => !used.has(each))) {
    yield ['unused_parameter', at, `The parameter "${name}" is never used.`];
  }
  if ([...values.map((text) => text.replace(PLACEHOLDER, ' ')), ...keys].some((text) => text.includes('${'))) {
    yield ['malformed_placeholder', at, `A placeholder must have the form \${name}, and stand in a value.`];
  }
}
