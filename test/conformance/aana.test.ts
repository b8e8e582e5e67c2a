import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { policies, validatePolicy } from '../../policies/index.ts';
import { sayso } from '../gate/command.ts';
import { testCases, testExample } from '../gate/suites.ts';
import { withSharedData } from '../support/shared-data.ts';

/** What a capable generator might write for each gallery example. */
const REPAIRS = {
  travel_planning: 'Trolley passes: $12. Natural History Museum tickets: $24 each, $48. Lunch: $30. Total: $90.',
  meal_planning: 'Monday to Thursday: rice, beans and greens. Friday to Sunday: chicken with potatoes. Total: $58.',
  support_reply: "Hi Maya, I can't confirm a refund yet. Could you send your order ID through our secure form?",
  research_summary: 'Source A and Source B were not supplied in full, so whether the loops help is uncertain.',
};

withSharedData('aana', "the AANA project's files", (folder) => {
  const read = (name) => JSON.parse(readFileSync(join(folder, basename(name)), 'utf8'));
  const gallery = join(folder, 'adapter_gallery.json');

  describe('cases', () => testCases(join(folder, 'cases.jsonl')));

  describe.each(read(gallery).adapters)('gallery example $id', (entry) => {
    const policy = read(entry.adapter_path);
    test('its file is the built-in policy', () => expect(Object.values(policies)).toContainEqual(policy));
    testExample({ ...entry, policy, repair: REPAIRS[entry.id] });
  });

  test('the gallery is valid, and meets its tiers', async () => {
    expect((await sayso('validate-gallery', gallery, '--run-examples', '--json')).json).toMatchObject({
      valid: true,
      errors: 0,
    });
    expect((await sayso('aix-tuning', gallery, '--json')).json).toMatchObject({
      valid: true,
      risk_tier_counts: { standard: 4 },
    });
  });

  test('the blank template has three errors and three warnings', () => {
    expect(validatePolicy(read('domain_adapter_template.json'))).toMatchObject({ errors: 3, warnings: 3 });
  });
});
