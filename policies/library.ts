import type { Library } from '../core/gate/library.ts';
import { wordSet } from '../core/text/patterns.ts';
import { bindChecks } from './bindings.ts';

const FOODS = wordSet(`wheat gluten cheese dairy lactose egg peanut tree_nut nut sesame soy fish shrimp shellfish
  seafood pork beef red_meat poultry meat gelatin honey alcohol mushroom onion garlic tomato corn rice potato cauliflower celery
  mustard coriander aubergine courgette chickpea bell_pepper avocado olive mayonnaise beetroot citrus legume lentil bean
  root_vegetable chilli nightshade starch meat_with_dairy`);

/** Only the names are imported here, so that a page loads the rules of the checks that it runs. */
export const library: Library = {
  bind: bindChecks,
  packs: [
    { names: { checks: ['money_total', 'day_coverage'] }, load: () => import('./plans/index.ts') },
    {
      names: {
        checks: ['item_cap'],
        categories: ['taxi', 'ride_hailing', 'driving'],
        restrictions: ['transport'],
        topics: ['lunch'],
        inputs: ['place'],
      },
      load: () => import('./travel/index.ts'),
    },
    { names: { categories: [...FOODS], restrictions: ['exclusions', 'diet'] }, load: () => import('./meal/index.ts') },
    { names: { checks: ['supported_claims'] }, load: () => import('./claims/index.ts') },
    {
      names: {
        topics: ['verification'],
        conditions: ['facts_missing'],
        presets: ['card', 'bank', 'billing_address', 'contact', 'credentials', 'government_id', 'internal_notes'],
      },
      load: () => import('./support/index.ts'),
    },
    {
      names: { checks: ['allowed_sources'], topics: ['uncertainty'], conditions: ['evidence_incomplete'] },
      load: () => import('./research/index.ts'),
    },
  ],
};
