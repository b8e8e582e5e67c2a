import type { Json } from '../../../core/types.ts';
import type { Engine, State, Tokenizer } from '../../models/types.ts';
import type { Span, Utterance } from '../language/utterance.ts';
import type { RunProbe } from '../prompt/probe.ts';
import type { Features, Weights } from '../scoring.ts';
import type { Clock, PlannerTool } from '../types.ts';
import { findMoments, type Moment } from '../values/moments.ts';
import { findNumbers, type NumberMention } from '../values/numbers.ts';
import { findQuantities, type Quantity } from '../values/units.ts';
import type { Vectors } from '../vectors.ts';
import type { Slot } from './slots.ts';

/** The words that values may come from, and what fixed rules find in them. */
export interface Reading {
  utterance: Utterance;
  clock: Clock;
  numbers: NumberMention[];
  quantities: Quantity[];
  moments: Moment[];
}

export function readValues(utterance: Utterance, clock: Clock): Reading {
  const numbers = findNumbers(utterance, clock.locale);
  const quantities = findQuantities(utterance, numbers);
  return { utterance, clock, numbers, quantities, moments: findMoments(utterance, numbers, clock) };
}

/** All that is needed to fill one tool from one utterance. */
export interface Scene extends Reading {
  tool: PlannerTool;
  /** How many tools the page has. */
  toolCount: number;
  /** The tool's own vocabulary. Such words say what is wanted, so they are seldom a value. */
  toolStems: Set<string>;
  engine: Engine;
  tokenizer: Tokenizer;
  vectors: Vectors;
  weights: Weights;
  run: RunProbe;
  signal?: AbortSignal;
}

/** A scene in which the model has just written the `{"` that opens an object with these slots. */
export interface OpenObject extends Scene {
  state: State;
  slots: Slot[];
}

/** A value that the words offer for a slot. */
export interface Candidate {
  value: Json;
  from: 'request' | 'choice' | 'model';
  /** The words that it rests on. */
  span: Span;
  /** For a list, the words of each item. */
  items?: Span[];
  label?: string;
  features: Features;
  /** Added to the weighted features, by candidates that a rule scores. */
  merit?: number;
  /** The words say that it holds for several things, so slots may share it. */
  isShared?: boolean;
  /** For a date that begins (1) or ends (-1) a period. */
  limit?: { side: number; time: number };
  /** A choice that the words only resemble in meaning, as any fruit resembles another. The person must confirm it. */
  isGuess?: boolean;
  /** Another reading of the same words, between which only the person can decide. */
  twin?: Json;
}
