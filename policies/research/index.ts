import type { Lexicon } from '../../core/gate/checks/types.ts';
import { callsForDoubt, statesDoubt } from './doubt.ts';
import { allowedSources } from './sources.ts';

export default {
  checks: { allowed_sources: allowedSources },
  topics: {
    uncertainty: {
      isIn: statesDoubt,
      mark: 'doubts',
      fault: 'It does not say what is uncertain.',
      rule: 'End with a sentence that says what is uncertain.',
    },
  },
  conditions: { evidence_incomplete: ({ known }) => callsForDoubt(known) },
} satisfies Partial<Lexicon>;
