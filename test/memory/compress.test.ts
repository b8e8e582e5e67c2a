import { expect, test } from 'vitest';
import { compress } from '../../worker/memory/compress.ts';

const terms = (text, options) =>
  compress({ text, maxAnchors: 99, ...options })
    .anchorTerms.sort((a, b) => a.firstPosition - b.firstPosition)
    .map(({ term }) => term);

test('a worked example', () => {
  // Kept: train late | train neg_stop vienna. So maxF is 2, maxP 4, and maxD 3 (train's 1 + 2).
  expect(compress({ text: "The train is really late. The train doesn't stop in Vienna!", maxAnchors: 2 })).toEqual({
    anchorTerms: [
      { term: 'train', score: 0.9, evidenceCount: 2, firstPosition: 0 },
      { term: 'late', score: 0.635, evidenceCount: 1, firstPosition: 1 },
    ],
    salientPhrases: ['train late', 'train not stop vienna', 'train not stop'],
    anchorTopic: 'train late',
    keyPoints: ['The train is really late', "The train doesn't stop in Vienna"],
    compressionRatio: (2 + 2 + 9 + 11) / 11,
    discardedNoiseRatio: 5 / 11,
    diagnostics: { tokensTotal: 11, tokensKept: 5, stopwordsRemoved: 4, fillerRemoved: 1, sentencesTotal: 2 },
  });
});

test('a negation marks the next kept word of its sentence, and two cancel', () => {
  expect(terms('I don’t really like olives. Surely not. Figs are not never ripe')).toEqual([
    'neg_like',
    'olives',
    'surely',
    'figs',
    'ripe',
  ]);
});

test('decimals stay in their sentence, and every script counts', () => {
  const text = 'Łódź costs 3.50 zł. Привет, мир';
  expect(compress({ text }).keyPoints.sort()).toEqual(['Łódź costs 3.50 zł', 'Привет, мир']);
  expect(terms(text)).toEqual(['łódź', 'costs', 'привет', 'мир']);
});

test('profiles accumulate, removal beats addition, and a lexicon replaces a list', () => {
  const text = 'the session could end';
  const profiles = ['basic', 'extended', 'domain'].map((stopwordProfile) => terms(text, { stopwordProfile }).join(' '));
  expect(profiles).toEqual(['session could end', 'session end', 'end']);
  expect(terms(text, { stopwordsAdd: ['End of it', 'the'], stopwordsRemove: ['THE'] })).toEqual(['the']);
  expect(terms('der Zug hält nicht the', { lexicon: { basic: ['der'], negations: ['nicht'] } })).toEqual([
    'zug',
    'hält',
    'neg_the',
  ]);
});

test('without phrases the topic is the top anchor, and empty text gives an empty result', () => {
  expect(compress({ text: 'Plums and plums, figs', phraseMode: 'none' })).toMatchObject({
    anchorTopic: 'plums',
    salientPhrases: [],
  });
  expect(compress({ text: ' ' })).toMatchObject({ anchorTopic: '', keyPoints: [], compressionRatio: 0 });
});
