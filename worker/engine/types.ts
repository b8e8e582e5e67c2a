import type { Json } from '../../core/types.ts';
import type { ModelConfig } from './config.ts';
import type { Piece, Precision } from './weights/layout.ts';

/** What a model has read so far. Immutable, so extending one twice is a fork. */
export interface State {
  /** In tokens. */
  readonly length: number;
}

export type Branch = { state: State; tokens: number[] };

/** `position` indexes the tokens of the extension that made `state`. */
export type Read = { state: State; position: number };

/** Calls are served one at a time, in order, so several callers may share a model. */
export interface LanguageModel {
  readonly backend: 'wasm' | 'webgpu';
  readonly threads: number;
  readonly vocabularySize: number;
  /** The longest state that this model and its memory budget allow. Going past it throws `limit`. */
  readonly contextLength: number;
  readonly empty: State;
  /** Appends at least one token to each branch, in one batch. */
  extend(branches: Branch[], signal?: AbortSignal): Promise<State[]>;
  /** What follows each read, over the whole vocabulary. Computed only when asked. */
  logprobs(reads: Read[]): Promise<Float32Array[]>;
  /** Gives a state up. Those extended from it stay usable until they are released too. */
  release(state: State): void;
  close(): Promise<void>;
}

export type ChatMessage = { role: 'system' | 'user' | 'assistant' | 'tool'; content: string };

export type ChatTool = { name: string; description: string; parameters?: Json };

export interface Tokenizer {
  /** Plain text. Whatever it holds, the result has no control token. */
  encode(text: string): number[];
  /** Our own template text, whose control tokens count. Never pass it text from people, tools or documents. */
  encodeMarkup(markup: string): number[];
  /** The model's own chat template, up to where the assistant speaks. Messages and tools stay plain text. */
  encodeChat(messages: ChatMessage[], tools?: ChatTool[]): number[];
  decode(tokens: number[]): string;
  /** A token may hold part of a character. Control tokens have no bytes. */
  bytesOf(token: number): Uint8Array;
  /** The tokens that end the assistant's turn. */
  readonly endTokens: readonly number[];
}

/** Prompt beginnings that are computed once, then kept in memory. */
export interface Prefixes {
  /** Lends `work` the state after `tokens`. */
  use<T>(tokens: number[], work: (state: State) => Promise<T>, signal?: AbortSignal): Promise<T>;
}

/** A loaded language model with everything that goes with it. */
export interface Engine {
  /** The `model_type` of its config. */
  readonly family: string;
  readonly model: LanguageModel;
  readonly tokenizer: Tokenizer;
  readonly prefixes: Prefixes;
}

export type ReadPiece = (piece: Piece) => Promise<Uint8Array>;

/** What a back end builds its model from. */
export type ModelParts = { config: ModelConfig; precision: Precision; read: ReadPiece; signal?: AbortSignal };

export interface Gpu {
  readonly name: string;
  /** An emulation on the processor. */
  readonly software: boolean;
  load(parts: ModelParts): Promise<LanguageModel>;
}
