import type { SttpLayer } from '../../../core/memory/index.ts';
import type { Diagnostics } from './diagnostics.ts';
import {
  childrenOf,
  IDENTIFIER,
  LAYERS,
  type Layer,
  MARKERS,
  MAX_BRACE_DEPTH,
  NUMBER,
  type ObjectValue,
  type Pair,
  readLayers,
  type Value,
} from './syntax.ts';

export type Spine = Partial<Record<SttpLayer, Layer>>;

/** Why a key cannot stand in the content layer, if it cannot. */
export function contentKeyFault(key: string): 'INVALID_KEY' | 'INVALID_CONFIDENCE' | undefined {
  const match = /^[A-Za-z_]\w*\s*\(([^()]*)\)$/.exec(key);
  if (!match) return 'INVALID_KEY';
  const confidence = match[1].trim();
  return NUMBER.test(confidence) && Number(confidence) >= 0 && Number(confidence) <= 1
    ? undefined
    : 'INVALID_CONFIDENCE';
}

function shown(pair: Pair): string {
  return JSON.stringify(pair.key.text.slice(0, 40));
}

function checkContent(object: ObjectValue, diagnostics: Diagnostics): void {
  const report = (fault: string, message: string, where: Value | Pair): void =>
    diagnostics.add('strict', `STTP_CONTENT_SCHEMA_${fault}`, message, where);
  if (object.pairs.length === 0) report('EMPTY_OBJECT', 'A content object cannot be empty.', object);
  for (const pair of object.pairs) {
    const { key, value } = pair;
    if (!value) {
      report('INVALID_PAIR', `${shown(pair)} is not a "name(confidence): value" pair.`, pair);
      continue;
    }
    const fault = key.kind === 'string' ? 'INVALID_KEY' : contentKeyFault(key.text);
    if (fault) report(fault, `The key ${shown(pair)} must be an unquoted name(confidence), from 0 to 1.`, key);
    if (value.kind === 'bare' && !value.text) report('MISSING_VALUE', `${shown(pair)} has no value.`, pair);
    if (value.kind === 'object') checkContent(value, diagnostics);
  }
}

function checkPairs(value: Value, diagnostics: Diagnostics): void {
  for (const pair of value.kind === 'object' ? value.pairs : []) {
    if (pair.value && (pair.key.kind === 'string' || IDENTIFIER.test(pair.key.text))) continue;
    diagnostics.add('strict', 'STTP_PARSE_LAYER_ERROR', `${shown(pair)} does not begin a "key: value" pair.`, pair);
  }
  for (const child of childrenOf(value)) checkPairs(child, diagnostics);
}

function firstTooDeep(value: Value, outerDepth: number): Value | undefined {
  const depth = outerDepth + (value.kind === 'object' ? 1 : 0);
  if (depth > MAX_BRACE_DEPTH) return value;
  for (const child of childrenOf(value)) {
    const found = firstTooDeep(child, depth);
    if (found) return found;
  }
  return undefined;
}

function checkLayer({ name, body, fault, start, end }: Layer, diagnostics: Diagnostics): void {
  if (name === 'content' && !body) {
    const message = 'The content layer has no object.';
    diagnostics.add('storage', 'STTP_CONTENT_SCHEMA_MISSING_OBJECT', message, { start, end });
  }
  if (fault) diagnostics.add('storage', 'STTP_PARSE_LAYER_ERROR', `In the ${name} layer, ${fault.message}.`, fault);
  if (!body) return;
  const tooDeep = firstTooDeep(body, 0);
  if (tooDeep) {
    const message = `The ${name} layer goes past the brace depth of ${MAX_BRACE_DEPTH}.`;
    diagnostics.add('storage', 'STTP_STRICT_PROFILE_VIOLATION', message, tooDeep);
  }
  if (name === 'content') checkContent(body, diagnostics);
  else checkPairs(body, diagnostics);
}

/** Finds the layers and checks their order and form. Undefined if there are none. */
export function readSpine(text: string, diagnostics: Diagnostics): Spine | undefined {
  const spine: Spine = {};
  let furthest = -1;
  for (const layer of readLayers(text)) {
    const rank = LAYERS.indexOf(layer.name);
    if (rank <= furthest) {
      const message = spine[layer.name]
        ? `The ${layer.name} layer appears twice. To store several nodes at once, use import.`
        : `The ${layer.name} layer is out of order. The order is ${LAYERS.join(', ')}.`;
      diagnostics.add('storage', 'non_strict_spine_recovered_tolerantly', message, layer);
    }
    furthest = Math.max(furthest, rank);
    if (spine[layer.name]) continue;
    spine[layer.name] = layer;
    checkLayer(layer, diagnostics);
  }
  if (furthest === -1) diagnostics.add('fatal', 'STTP_PARSE_LAYER_ERROR', 'The text has no STTP layer.');
  const missing = LAYERS.filter((name) => !spine[name]);
  for (const name of missing) {
    diagnostics.add('storage', `missing_layer_${name}`, `The ${name} layer, ${MARKERS[name]}⟨ … ⟩, is missing.`);
  }
  if (furthest === -1) return undefined;
  if (missing.length > 0) {
    diagnostics.add('storage', 'non_strict_spine_recovered_tolerantly', 'Only some of the four layers were read.');
  }
  return spine;
}
