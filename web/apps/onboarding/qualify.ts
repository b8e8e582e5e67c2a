import { readProfile } from './read.ts';
import type { Evidence } from './types.ts';

type Transport = 'http_json' | 'command_json' | 'json_file';

export interface Qualification {
  software_id: string;
  eligible: boolean;
  tier: 'direct_declarative' | 'bridge_assisted' | 'out_of_scope';
  reasons: string[];
  blockers: string[];
  available_observation_transports: Transport[];
  available_action_transports: Transport[];
  required_human_work: string[];
  claim_boundary: string;
}

export const CLAIM_BOUNDARY =
  'This covers only the interfaces that the evidence describes. It does not show that the whole application is integrated, and it supplies no tasks, evaluators or rendering.';

export const HUMAN_WORK = [
  'review of the evidence and the permissions',
  'tasks and their evaluators',
  'rendering',
  'whatever the interface does not express',
];

const mentions = (text: string, words: string[]): boolean => words.some((word) => text.toLowerCase().includes(word));
const says = ({ locator, excerpt }: Evidence, words: string[]): boolean => mentions(`${locator}\n${excerpt}`, words);
const isCommand = ({ kind }: Evidence): boolean => kind === 'command_help' || kind === 'script';

/** What one piece of evidence shows, whatever the profile permits. */
export const shows = {
  httpRead: ({ kind, locator }: Evidence): boolean =>
    kind === 'api_spec' && mentions(locator, ['get ', 'list', 'read']),
  httpAction: ({ kind, locator }: Evidence): boolean =>
    kind === 'api_spec' && mentions(locator, ['post ', 'put ', 'patch ', 'delete ', 'create', 'update']),
  commandRead: (each: Evidence): boolean =>
    isCommand(each) && says(each, ['observe', 'list', 'get ', 'read', 'dump', 'state']),
  commandAction: (each: Evidence): boolean =>
    isCommand(each) && says(each, ['set', 'create', 'update', 'delete', 'edit', 'action', 'operation', 'accepts']),
  fileRead: ({ kind, locator, sample }: Evidence): boolean =>
    kind === 'sample_json' || (kind === 'file_format' && (sample !== null || mentions(locator, ['.json', '.ipynb']))),
  fileEdit: (each: Evidence): boolean =>
    (each.kind === 'file_format' || each.kind === 'sample_json') && says(each, ['edit', 'update', 'mutate', 'write']),
};

/** Whether a profile gives both a way to read the software's state and a way to change it. */
export function qualify(profile: unknown): Qualification {
  const { software_id, evidence, runtime } = readProfile(profile);
  const has = (kind: keyof typeof shows): boolean => evidence.some(shows[kind]);
  const hasHost = runtime.allowed_hosts.length > 0;
  const hasBase = Boolean(runtime.base_url || runtime.base_url_env);
  const hasExecutable = runtime.allowed_executables.length > 0;
  const open = (paths: Partial<Record<Transport, boolean>>): Transport[] =>
    (Object.keys(paths) as Transport[]).filter((transport) => paths[transport]).sort();

  let reads = open({
    http_json: has('httpRead') && hasHost && hasBase,
    command_json: has('commandRead') && hasExecutable,
    json_file: has('fileRead'),
  });
  let actions = open({
    http_json: has('httpAction') && hasHost && hasBase,
    command_json: has('commandAction') && hasExecutable,
  });

  let tier: Qualification['tier'] = 'out_of_scope';
  const reasons: string[] = [];
  const blockers: string[] = [];
  const work = [...HUMAN_WORK];
  if (reads.length > 0 && actions.length > 0) {
    tier = 'direct_declarative';
    reasons.push(`State can be read by ${reads.join(' or ')}, and changed by ${actions.join(' or ')}.`);
  } else if (has('fileEdit')) {
    tier = 'bridge_assisted';
    [reads, actions] = [['command_json'], ['command_json']];
    reasons.push(
      'The evidence describes a file that can be edited, through a parser that the page exposes as a function.',
    );
    work.push('a reviewed parser for the file format');
  } else {
    const usesHttp = has('httpRead') || has('httpAction');
    if (reads.length === 0) blockers.push('No read path: no permitted interface in the evidence gives the state.');
    if (actions.length === 0)
      blockers.push('No action path: no permitted interface in the evidence changes the state.');
    if (usesHttp && !hasHost) blockers.push('No host allowlist: runtime.allowed_hosts is empty.');
    if (usesHttp && !hasBase) blockers.push('No base URL: set runtime.base_url or runtime.base_url_env.');
    if ((has('commandRead') || has('commandAction')) && !hasExecutable) {
      blockers.push('No executable allowlist: runtime.allowed_executables is empty.');
    }
  }
  return {
    software_id,
    eligible: tier !== 'out_of_scope',
    tier,
    reasons,
    blockers,
    available_observation_transports: reads,
    available_action_transports: actions,
    required_human_work: work,
    claim_boundary: CLAIM_BOUNDARY,
  };
}
