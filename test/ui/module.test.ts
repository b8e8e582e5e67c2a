import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { timeLeftEstimator } from '../../web/elements/agent/conversation.ts';
import { agentStrings } from '../../web/elements/agent/strings.ts';
import { confirmStrings } from '../../web/elements/confirm/strings.ts';
import { formatBytes, formatTimeLeft } from '../../web/elements/shared/format.ts';
import { STRINGS } from '../../worker/agent/strings.ts';

const source = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

test('the elements can be imported without a document, and twice', async () => {
  const first = await import('../../web/elements/index.ts');
  vi.resetModules();
  const second = await import('../../web/elements/index.ts');
  expect(second.SaysoAgent).not.toBe(first.SaysoAgent);
  expect(customElements.get('sayso-agent')).toBe(first.SaysoAgent);
});

test('one `strings` object can serve the element, the dialog and the agent', () => {
  const keys = [agentStrings, confirmStrings, STRINGS].flatMap(Object.keys);
  expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});

test('the manual names every part, property, event and sentence', () => {
  const code = source('web/elements/agent/agent.ts') + source('web/elements/confirm/confirm.ts');
  const declared = matches(code, /@(?:csspart|cssproperty|slot|fires \S+) (\S+)/g);
  const themed = matches(source('web/elements/shared/styles.ts'), /var\((--sayso-[\w-]+)/g);
  const names = [...declared, ...themed, ...Object.keys({ ...agentStrings, ...confirmStrings })];
  expect(declared).toEqual(expect.arrayContaining(themed));
  expect(names.filter((name) => !source('docs/elements.md').includes(`\`${name}\``))).toEqual([]);
});

test('time left comes from the pace since the download resumed', () => {
  const estimate = timeLeftEstimator();
  const at = (loaded, time) => estimate({ stage: 'download', loaded, total: 1000 }, time);
  expect([at(600, 0), at(610, 500), at(700, 10_000), at(1000, 40_000)]).toEqual([undefined, undefined, 30, undefined]);
});

test('sizes and times are rounded for reading', () => {
  expect([0, 999_600, 728e6, 1.25e9].map((bytes) => formatBytes(bytes, 'en'))).toEqual([
    '0 kB',
    '1 MB',
    '728 MB',
    '1.3 GB',
  ]);
  expect([1, 41, 58, 200].map((time) => formatTimeLeft(time, 'en'))).toEqual([
    '5 seconds',
    '45 seconds',
    '1 minute',
    '3 minutes',
  ]);
});
