import { expect, test } from 'vitest';
import { sha256 } from '../../core/hash.ts';
import { atPointer, canonicalJson, fromPointer, toPointer } from '../../core/json.ts';

test('canonical JSON sorts keys by UTF-16 unit, numeric ones too', () => {
  expect(canonicalJson({ b: [1e21, -0], 10: null, 9: 'é', a: undefined })).toBe('{"10":null,"9":"é","b":[1e+21,0]}');
});

test('pointers escape their steps and follow own properties only', () => {
  expect(toPointer(['a/b', '~1', 0])).toBe('/a~1b/~01/0');
  expect(fromPointer('/a~1b/~01/0')).toEqual(['a/b', '~1', '0']);
  expect(atPointer({ 'a/b': [7] }, '/a~1b/0')).toBe(7);
  expect(atPointer({}, '/constructor')).toBeUndefined();
  expect(atPointer([], '/length')).toBeUndefined();
});

test('sha256 gives the published digest of "abc"', async () => {
  expect(await sha256('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
});
