import type { LanguageModel } from '../engine/types.ts';

/** The writer's model while it is loaded. The speed benchmark times it from outside, through this global. */
export const profile: { model?: LanguageModel } = {};
Object.assign(globalThis, { saysoProfile: profile });
