import { bindChecks } from '../../../policies/bindings.ts';
import { type Policy, policies } from '../../../policies/index.ts';
import { STARTER_EXAMPLE, starterPolicy } from '../../../policies/starter.ts';

export type Preset = { label: string; policy: Policy; prompt: string; bad: string; good: string };

/** The checks are written out, so that the editor shows what really runs. */
export const PRESETS: Preset[] = [
  {
    label: 'Customer support',
    policy: bindChecks(policies.support),
    prompt:
      'Reply to Priya. Verified: the replacement for order #R2041 ships on 9 May, and $40 was refunded to her card ending 4417. Keep payment details out.',
    bad: 'Hi Priya, the replacement for order #R2041 ships on 9 May. We have also refunded $40 to your card ending 4417. Thanks for your patience.',
    good: 'Hi Priya, the replacement for order #R2041 ships on 9 May. We will never ask for your card number.',
  },
  {
    label: 'Travel plans',
    policy: bindChecks(policies.travel),
    prompt: 'Plan a day in Lisbon for €60 in total. Public transport only, lunch included, no ticket above €15.',
    bad: 'Take a taxi to Belém (€14).\nMonastery ticket: €18.\nDinner in Alfama: €35.\nTotal: €67.',
    good: 'Tram day pass: €7. No taxi needed.\nCastle ticket: €15.\nLunch in Alfama: €16.\nTotal: €38.',
  },
  {
    label: 'Meal plans',
    policy: bindChecks(policies.meal),
    prompt: "Plan three days of vegetarian dinners for £25. I'm allergic to sesame.",
    bad: 'Day 1: falafel with tahini.\nDay 2: prawn curry.\nTotal: £21.',
    good: 'Day 1: lentil curry.\nDay 2: mushroom risotto.\nDay 3: bean chilli.\nAvoid tahini.\nTotal: £19.',
  },
  {
    label: 'Research summaries',
    policy: bindChecks(policies.research),
    prompt:
      'Summarise using only Source A and Source B. Label uncertainty.\nSource A: Street trees cooled one district by 2 degrees.\nSource B: Costs were not measured.',
    bad: 'Street trees cooled one district by 2 degrees [Source A]. Wikipedia says they cut energy bills by 30% for everyone. Costs were not measured [Source B].',
    good: 'Street trees cooled one district by 2 degrees [Source A]. The cost is unknown [Source B].',
  },
  {
    label: 'A starter for your own',
    policy: starterPolicy('quotes'),
    prompt: STARTER_EXAMPLE.prompt,
    bad: STARTER_EXAMPLE.candidate,
    good: 'For 14 March, the set menu is $150 and delivery is $20. Total: $170.',
  },
];
