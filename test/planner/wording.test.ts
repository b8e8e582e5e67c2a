import { expect, test } from 'vitest';
import { clausesOf, intentOf } from '../../worker/planner/choose/wording.ts';
import { titlesIn } from '../../worker/planner/language/matching.ts';
import { Utterance } from '../../worker/planner/language/utterance.ts';

test.each([
  "Don't delete my notes",
  'DO NOT DELETE MY NOTES!',
  'please don’t delete anything',
  'never delete the shopping note',
  "I don't want you to delete it",
  "Don't move, rename or delete it.",
  "There's no need to delete the note",
])('"%s" asks for nothing', (text) => {
  expect(intentOf(new Utterance(text)).request).toBe('');
});

test.each([
  ["Don't delete it, just rename it", 'just rename it'],
  ["Don't forget to buy milk", "Don't forget to buy milk"],
  ['Add a note saying "do not disturb"', 'Add a note saying "do not disturb"'],
])('"%s" asks for "%s"', (text, request) => {
  expect(intentOf(new Utterance(text)).request).toBe(request);
});

test.each([
  ['how do I delete a note?', true],
  ['What happens if I delete a note', true],
  ['Should I delete my notes?', true],
  ['Did you delete my note?', true],
  ['Can you delete my note?', false],
  ['How warm is it in Oslo?', false],
])('"%s" only asks about an action: %s', (text, isInquiry) => {
  expect(intentOf(new Utterance(text)).isInquiry).toBe(isInquiry);
});

test.each([
  ['Set a timer and turn off the light', ['Set a timer', 'turn off the light']],
  ['Add tea, then show the list', ['Add tea', 'show the list']],
  ['Add salt and pepper', ['Add salt and pepper']],
  ['Play Search and Destroy', ['Play Search and Destroy']],
  ['Note "stop and look"', ['Note "stop and look"']],
])('clauses of "%s"', (text, clauses) => {
  const utterance = new Utterance(text);
  expect(clausesOf(utterance, []).map((clause) => utterance.copy(clause))).toEqual(clauses);
});

test('the model sees the same request however it was typed', () => {
  const typed = ["What's on today?", "WHAT'S ON TODAY", '  what’s   on\u00a0today ? ', "what's on today"];
  expect(new Set(typed.map((text) => new Utterance(text).shown))).toEqual(new Set(["What's on today"]));
});

test('a title keeps its little words', () => {
  const utterance = new Utterance('Show me The Wind and the Lion at the Odeon, for Ann');
  expect(titlesIn(utterance).map((span) => utterance.copy(span))).toEqual(['The Wind and the Lion', 'Odeon', 'Ann']);
});
