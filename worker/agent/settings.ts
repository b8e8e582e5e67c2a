import type { AgentSettings } from '../../core/agent-protocol.ts';
import { SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { checkLimit, DEFAULT_MAX_STEPS, LIMITS } from '../../core/limits.ts';
import { validate } from '../../core/schema/index.ts';
import type { Clock } from '../../core/text/time/calendar.ts';
import { Phrases, STRINGS } from './strings.ts';

export interface Settings {
  instructions?: string;
  maxSteps: number;
  phrases: Phrases;
  clock(): Clock;
}

const SHAPE = {
  properties: {
    instructions: { type: 'string' },
    memory: { type: 'boolean' },
    maxSteps: { type: 'integer', minimum: 1 },
    locale: { type: 'string' },
    timeZone: { type: 'string' },
    now: { type: 'string', format: 'date-time' },
    strings: { type: 'object', additionalProperties: { type: 'string' } },
  },
} as const;

function refuse(option: string, reason: string): never {
  throw new SaysoError('invalid_argument', `The agent's option "${option}" ${reason}.`);
}

export function readSettings(options: AgentSettings): Settings {
  if (!isRecord(options as unknown)) throw new SaysoError('invalid_argument', "The agent's options must be an object.");
  for (const { path, message } of validate(SHAPE, options)) {
    refuse(path.slice(1), path === '/now' ? 'must be an RFC 3339 time, such as 2030-01-31T09:00:00Z' : message);
  }
  const { instructions, maxSteps = DEFAULT_MAX_STEPS, now, strings = {} } = options;
  checkLimit('The option "instructions"', instructions?.length ?? 0, LIMITS.requestCharacters, 'characters');
  const unknown = Object.keys(strings).find((key) => !Object.hasOwn(STRINGS, key));
  if (unknown) refuse('strings', `has no key "${unknown}". The keys are ${Object.keys(STRINGS).join(', ')}`);

  const system = new Intl.DateTimeFormat().resolvedOptions();
  const { locale = system.locale, timeZone = system.timeZone } = options;
  if (!isUsable(locale, 'UTC')) refuse('locale', `must be a language tag such as "en-GB", not "${locale}"`);
  if (!isUsable('en', timeZone)) refuse('timeZone', `must be a zone such as "Europe/Oslo", not "${timeZone}"`);

  return {
    instructions,
    maxSteps,
    phrases: new Phrases(strings, locale),
    clock: (): Clock => ({ now: new Date(now ?? Date.now()), timeZone, locale }),
  };
}

function isUsable(locale: string, timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat(locale, { timeZone }));
  } catch {
    return false;
  }
}
