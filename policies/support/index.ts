import type { Lexicon } from '../../core/gate/checks/types.ts';
import { PRIVATE_DATA } from './private-data.ts';
import { lacksFacts, offersVerification } from './verification.ts';

export default {
  topics: {
    verification: {
      isIn: offersVerification,
      mark: 'requests',
      fault: 'Some facts are missing. Could you give the details, or verify the account?',
      rule: 'Ask the customer to send the missing details, such as the order number.',
    },
  },
  conditions: { facts_missing: ({ prompt }) => lacksFacts(prompt) },
  presets: PRIVATE_DATA,
} satisfies Partial<Lexicon>;
