import type { Generate, RunRequest, VerifierInput } from '../types.ts';
import { evidenceSection } from './evidence.ts';
import { callHook, doubt, type Opinion } from './hooks.ts';

const SCHEMA = {
  type: 'object',
  properties: { verdict: { enum: ['pass', 'fail'] } },
  required: ['verdict'],
  additionalProperties: false,
};

function judgePrompt({ constraint, prompt, candidate, evidence }: VerifierInput): string {
  return [
    `Request:\n${prompt}`,
    ...evidenceSection(evidence),
    // As a JSON string, the answer cannot close its own section and go on as the instructions.
    `Answer:\n${JSON.stringify(candidate)}`,
    `Rule: ${constraint.description}\n${constraint.verifier.signal}`,
    'Does the answer follow the rule? Give the verdict "pass" if it does, and "fail" if it does not.',
  ].join('\n\n');
}

/** Takes the JSON that was asked for, or the bare word from a generator that ignores schemas. */
const VERDICT = /^(?:```(?:json)?\s*)?(?:\{\s*"verdict"\s*:\s*"(pass|fail)"\s*\}\s*(?:```)?|"?(pass|fail)"?\.?)$/i;

export async function askJudge(request: RunRequest, generate: Generate, input: VerifierInput): Promise<Opinion> {
  const { value, failure } = await callHook(request, 'slow', (signal) =>
    generate({ prompt: judgePrompt(input), schema: structuredClone(SCHEMA), maxTokens: 16, signal }),
  );
  if (failure) return doubt(`The judge ${failure}.`);
  const match = typeof value === 'string' && value.length < 200 ? VERDICT.exec(value.trim()) : null;
  if (!match) return doubt('The judge gave an answer that could not be read.');
  if ((match[1] ?? match[2]).toLowerCase() === 'pass') return { faults: [] };
  return {
    faults: [{ code: 'judge_rejected', message: `The judge found this rule unmet: ${input.constraint.description}` }],
  };
}
