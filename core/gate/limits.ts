/** Checking time grows linearly up to these sizes. Anything larger is refused. */
export const GATE_LIMITS = {
  /** Each of the prompt and the answer. */
  textCharacters: 50_000,
  /** All evidence together. */
  evidenceCharacters: 200_000,
  patternCharacters: 1_000,
  /** Matching takes time in proportion to this, and a short pattern can compile to many: `\w{900}`. */
  patternInstructions: 500,
} as const;
