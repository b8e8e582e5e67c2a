import { unsupportedFigures, unsupportedIdentifiers } from '../claims/figures.ts';
import { PRIVATE_DATA } from '../claims/private-data.ts';
import { unsupportedPromises } from '../claims/promises.ts';
import { unsupportedUniversals } from '../claims/universals.ts';
import { about, listOf, oneOf } from '../policy/shape.ts';
import { coverage, quote } from '../text/passage.ts';
import type { Checker, Fault } from './types.ts';

const CLAIMS = {
  figures: { find: unsupportedFigures, code: 'unsupported_figure', noun: 'a figure' },
  identifiers: { find: unsupportedIdentifiers, code: 'unsupported_identifier', noun: 'an identifier' },
  promises: { find: unsupportedPromises, code: 'unsupported_promise', noun: 'an outcome or a promise' },
  universals: { find: unsupportedUniversals, code: 'unsupported_universal', noun: 'a sweeping claim' },
};
const ALL = Object.keys(CLAIMS) as (keyof typeof CLAIMS)[];

export const supportedClaims: Checker<{ claims?: typeof ALL }> = {
  description:
    'Fails when a figure, identifier, promise or universal claim has no support in the prompt or the evidence.',
  parameters: { claims: about('Default: all four.', listOf(oneOf(ALL))) },

  check({ answer, known }, { claims = ALL }) {
    return claims.flatMap((kind): Fault | [] => {
      const { find, code, noun } = CLAIMS[kind];
      const edits = find(answer, known).map(({ start, end }) => ({ start, end }));
      if (edits.length === 0) return [];
      const message = `It states ${noun} that the request and the evidence do not support.`;
      // Invented card digits are unsupported too, and must not be repeated.
      const secrets = Object.values(PRIVATE_DATA).flatMap((data) => data.find(answer, known));
      const isSecret = coverage(answer, secrets);
      const quotes = edits.filter((span) => !isSecret(span)).map((span) => quote(answer, span));
      return { code, message, quotes, lacks: 'evidence', edits };
    });
  },

  instruct: () => 'State only the facts given above. Add no numbers and make no promises.',
};
