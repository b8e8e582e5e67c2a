import * as z from 'zod/mini';
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform, filled, or, scalar } from '../../shared/shape.ts';
import { given, unusedName } from '../../shared/words.ts';
import { xmlText } from '../xml.ts';
import { Cascade } from './cascade.ts';
import { linesOf, replaceText, setLine, setText } from './lines.ts';
import { NAMESPACES, SVG, select, styleWith } from './nodes.ts';

const XML_NAME = /^([A-Za-z_][\w.-]*:)?[A-Za-z_][\w.-]*$/;
const SCRIPTING_TAG = /^(script|handler|foreignObject)$/i;
const NO_SCRIPTS = 'Edits cannot add scripts to a drawing';

const operationShape = z.discriminatedUnion('action', [
  z.object({ action: z.literal('set_attribute'), xpath: filled, attribute: filled, value: scalar }),
  z.object({ action: z.literal('set_style'), xpath: filled, style: z.record(z.string(), scalar) }),
  z.object({ action: z.literal('set_line'), xpath: filled, line: z.int(), text: scalar }),
  z.object({ action: z.literal('replace_text'), old: filled, new: scalar }),
  z.object({ action: z.enum(['delete', 'duplicate']), xpath: filled }),
  z.object({
    action: z.literal('add_element'),
    parent_xpath: filled,
    tag: z.string().check(z.regex(/^(svg:)?[A-Za-z][\w-]*$/)),
    attributes: or(z.record(z.string(), scalar), {}),
  }),
]);

export function applyToSvg(svg: XMLDocument, raw: Args): void {
  const operation = conform(operationShape, { action: 'set_attribute', ...raw }, 'The operation');
  if (operation.action === 'add_element') {
    addElement(select(svg, operation.parent_xpath)[0], operation.tag.replace('svg:', ''), operation.attributes);
    return;
  }
  if (operation.action === 'replace_text') {
    replaceText(svg, operation.old, xmlText(operation.new));
    return;
  }
  let cascade: Cascade | undefined;
  for (const node of select(svg, operation.xpath)) {
    if (operation.action === 'set_attribute') setAttribute(node, operation.attribute, operation.value);
    else if (operation.action === 'set_style') {
      cascade ??= new Cascade(svg);
      restyle(node, operation.style, cascade);
    } else if (operation.action === 'set_line') {
      setLine(
        linesOf(node)[operation.line - 1] ?? refuse(`The text has no line ${operation.line}.`),
        xmlText(operation.text),
      );
    } else if (node === svg.documentElement) refuse(`The root of a drawing cannot be ${operation.action}d.`);
    else if (operation.action === 'duplicate') duplicate(node, new Cascade(svg));
    else node.remove();
  }
}

/** The copy takes fresh ids, and so must carry the colours that rules gave to the old ones. */
function duplicate(node: Element, cascade: Cascade): void {
  const svg = node.ownerDocument;
  const copy = node.cloneNode(true) as Element;
  const originals = [node, ...node.querySelectorAll('*')];
  node.after(copy);
  for (const [i, each] of [copy, ...copy.querySelectorAll('*')].entries()) {
    if (!each.id) continue;
    each.id = unusedName(each.id, (id) => svg.getElementById(id) !== null);
    const ruled = given(
      Object.fromEntries(['fill', 'stroke', 'font-size'].map((name) => [name, cascade.styled(originals[i], name)])),
    );
    if (Object.keys(ruled).length > 0) each.setAttribute('style', styleWith(each, ruled));
  }
}

function addElement(parent: Element, tag: string, attributes: Record<string, string>): void {
  if (SCRIPTING_TAG.test(tag)) refuse(`${NO_SCRIPTS}, so <${tag}> is refused.`);
  const svg = parent.ownerDocument;
  const node = parent.appendChild(svg.createElementNS(SVG, parent.prefix ? `${parent.prefix}:${tag}` : tag));
  for (const [name, value] of Object.entries(attributes)) {
    // As in Inkscape, an id that is taken gives way to a fresh one.
    setAttribute(node, name, name === 'id' ? unusedName(value, (id) => svg.getElementById(id) !== null) : value);
  }
}

function setAttribute(node: Element, written: string, value: string): void {
  const name = prefixed(written);
  if (!XML_NAME.test(name) || /^xmlns(:|$)/.test(name)) refuse(`"${name}" is not an attribute that can be set.`);
  const isScriptLink = /(^|;)javascript:/i.test(value.replace(/\s/g, '')) && /(href|^to|^from|^values)$/.test(name);
  if (/^on/i.test(name) || isScriptLink || SCRIPTING_TAG.test(node.localName)) {
    refuse(`${NO_SCRIPTS}, so setting ${name} on <${node.localName}> is refused.`);
  }
  if (name === 'text_content') setText(node, xmlText(value));
  else node.setAttributeNS(namespaceOf(node, name), name, xmlText(value));
}

/** Python's XML libraries write a name as `{namespace}local`. */
function prefixed(name: string): string {
  const known = [...NAMESPACES].find(([, namespace]) => name.startsWith(`{${namespace}}`));
  return known ? `${known[0]}:${name.slice(known[1].length + 2)}` : name;
}

/** Declares a well-known prefix on the root, if the file has yet to use it. */
function namespaceOf(node: Element, name: string): string | null {
  if (!name.includes(':')) return null;
  const [prefix] = name.split(':');
  const declared = node.lookupNamespaceURI(prefix);
  const namespace = NAMESPACES.get(prefix) ?? declared ?? refuse(`The prefix of "${name}" is not declared.`);
  if (!declared && prefix !== 'xml') {
    node.ownerDocument.documentElement.setAttributeNS('http://www.w3.org/2000/xmlns/', `xmlns:${prefix}`, namespace);
  }
  return namespace;
}

/** A span or a member of a group that has its own value would hide the change, so it takes the new one too. */
function restyle(node: Element, style: Record<string, string>, cascade: Cascade): void {
  for (const each of [node, ...node.querySelectorAll('*')]) {
    const changes = Object.entries(style).flatMap(([property, value]) => {
      const isNeeded = each === node || (property !== 'opacity' && (cascade.own(each, property) ?? 'none') !== 'none');
      return isNeeded ? [[property, value + (cascade.isForced(each, property) ? ' !important' : '')]] : [];
    });
    if (changes.length > 0) setAttribute(each, 'style', styleWith(each, Object.fromEntries(changes)));
  }
}
