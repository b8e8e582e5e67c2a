import { describe } from 'vitest';
import { EXAMPLES } from './gallery.ts';
import { testCases, testExample } from './suites.ts';
import { fixture } from './support.ts';

const FILES = [
  'cases.jsonl',
  'last-batch.jsonl',
  'chat-styles.jsonl',
  'varied.jsonl',
  'mixed.jsonl',
  'plans.jsonl',
  'meals.jsonl',
  'trips.jsonl',
  'claims.jsonl',
  'layouts.jsonl',
];

describe.each(FILES)('%s', (name) => testCases(fixture(name)));

describe.each(EXAMPLES)('gallery example $id', testExample);
