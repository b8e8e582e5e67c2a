import { existsSync } from 'node:fs';
import { parseJson } from '../../core/gate/policy/parse.ts';
import { flawsIn, record, summarize, TEXT } from '../../core/gate/policy/shape.ts';
import type { Policy } from '../../core/gate/policy/types.ts';
import type { RunRequest } from '../../core/gate/types.ts';
import { policies } from '../../policies/aana/index.ts';
import { readRecords, readText, refuse } from '../eval/records.ts';

/** `pass` says whether the candidate, before any repair, meets every hard constraint. */
export type Case = Pick<RunRequest, 'policy' | 'prompt' | 'candidate' | 'evidence' | 'params'> & {
  where: string;
  pass?: boolean;
  why?: string;
};

export async function readJson(path: string): Promise<unknown> {
  return parseJson(await readText(path), path);
}

/** A built-in policy's name, or a path. What it holds is not yet validated. */
export async function readPolicy(name: string): Promise<Policy> {
  const key = name.trim().toLowerCase();
  if (Object.hasOwn(policies, key)) return policies[key as keyof typeof policies];
  if (!existsSync(name))
    refuse(name, `there is no such file. The built-in policies are ${Object.keys(policies).join(', ')}`);
  return (await readJson(name)) as Policy;
}

/** `policy` stands in for the cases that name none. */
export async function readCases(path: string, policy: string | undefined, labelled: boolean): Promise<Case[]> {
  const answer = { candidate: { type: 'string' }, pass: { type: 'boolean' } } as const;
  const shape = record({ policy: TEXT, prompt: TEXT, ...(labelled && answer) }, labelled ? {} : answer);
  const cases: Case[] = [];
  for (const { record: fields, where } of await readRecords(path)) {
    const given = { policy, ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)) };
    const flaws = flawsIn(given, shape);
    if (flaws.length > 0) refuse(where, summarize(flaws).replace(/\.$/, ''));
    const { prompt, candidate, evidence, params, pass, why } = given as Omit<Case, 'policy'> & { policy: unknown };
    cases.push({
      policy: await readPolicy(given.policy as string),
      prompt,
      candidate,
      evidence,
      params,
      pass,
      why,
      where,
    });
  }
  return cases;
}
