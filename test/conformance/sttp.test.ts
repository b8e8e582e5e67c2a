import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectTolerantOnly, expectValid, parse, SAVED } from '../memory/sttp.ts';
import { withSharedData } from '../support/shared-data.ts';

withSharedData('sttp', "Locus's nodes", (folder) => {
  const sample = (name) => readFileSync(join(folder, `${name}.sttp`), 'utf8');

  describe.each(SAVED)('%s', (_, save) => {
    test.each(['gateway-refactor', 'language-example', 'smoke-a', 'bare-value', 'end-to-end'])(
      '%s is valid in every profile',
      (name) => expectValid(sample(name), save),
    );
    test.each([
      ['missing-content', 'missing_layer_content'],
      ['missing-confidence', 'STTP_CONTENT_SCHEMA_INVALID_KEY'],
    ])('%s is tolerant only', (name, code) => expectTolerantOnly(save(sample(name)), code));
  });

  test("the language's own example has the fields that it states", () => {
    expect(parse(sample('language-example'), 'strict_typed_ir')).toMatchObject({
      diagnostics: [],
      node: { sessionId: 'session-abc', timestamp: '2026-04-25T00:00:00Z', rho: 0.95, kappa: 0.94, psi: 2.93 },
    });
  });
});
