import type { SttpDiagnostic, SttpProfile, SttpSpan } from '../../../core/memory/index.ts';
import type { Range } from './syntax.ts';

const MAX_DIAGNOSTICS = 100;

/** What a problem fails: `typed` is strict_typed_ir alone, and `storage` is both strict profiles and ingest. */
export type Gravity = 'fatal' | 'storage' | 'strict' | 'typed_and_storage' | 'typed' | 'none';

export class Diagnostics {
  readonly list: SttpDiagnostic[] = [];
  /** The first problem that rules out storing the node, whatever the profile. */
  unstorable?: SttpDiagnostic;
  /** The first problem that fails the strict profile in force. */
  violation?: SttpDiagnostic;
  readonly #text: string;
  readonly #profile: SttpProfile;

  constructor(text: string, profile: SttpProfile) {
    this.#text = text;
    this.#profile = profile;
  }

  spanOf({ start, end }: Range): SttpSpan {
    let line = 1;
    let lineStart = this.#text.startsWith('\uFEFF') ? 1 : 0;
    for (let at = this.#text.indexOf('\n'); at !== -1 && at < start; at = this.#text.indexOf('\n', at + 1)) {
      line++;
      lineStart = at + 1;
    }
    return { start, end, line, column: start - lineStart + 1 };
  }

  add(gravity: Gravity, code: string, message: string, range?: Range): void {
    const strictImpact = gravity.startsWith('typed') ? this.#profile === 'strict_typed_ir' : gravity !== 'none';
    const blocksStorage = gravity === 'fatal' || gravity.endsWith('storage');
    const decides = (strictImpact && !this.violation) || (blocksStorage && !this.unstorable);
    if (this.list.length >= MAX_DIAGNOSTICS && !decides) return;
    const fails = strictImpact && this.#profile !== 'tolerant';
    const diagnostic: SttpDiagnostic = {
      code,
      message,
      severity: gravity === 'fatal' ? 'fatal' : fails ? 'error' : 'warning',
      strictImpact,
      ...(range && { span: this.spanOf(range) }),
    };
    this.list.push(diagnostic);
    if (strictImpact) this.violation ??= diagnostic;
    if (blocksStorage) this.unstorable ??= diagnostic;
  }
}

export function describeDiagnostic({ message, span }: SttpDiagnostic): string {
  return span ? `Line ${span.line}, column ${span.column}: ${message}` : message;
}
