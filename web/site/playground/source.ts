// What was pasted, as tools that do nothing, or as a form that can do nothing.
import { isRecord } from '../../../core/json.ts';
import type { Tool } from '../../host/types.ts';

const DROPPED = 'script,style,template,iframe,object,embed,svg,math,img,link,meta,base';
const KEPT = 'form,nav,a,fieldset,legend,label,input,select,optgroup,option,textarea,button,span';
const KEPT_ATTRIBUTE =
  /^(?:tool\w+|aria-[\w-]+|id|for|form|name|type|value|label|title|role|placeholder|required|pattern|min|max|step|(?:min|max)length|multiple|checked|selected|disabled|readonly|hidden|autocomplete)$/;

/** A list, or MCP's `{ tools }`, in Sayso's, MCP's or OpenAI's style. */
export function toolsIn(json: string): Tool[] {
  const parsed: unknown = JSON.parse(json);
  return [(isRecord(parsed) && parsed.tools) || parsed].flat().map((entry, i) => {
    const tool = (isRecord(entry) && entry.function) || entry;
    if (!isRecord(tool) || typeof tool.name !== 'string') throw new Error(`Tool ${i + 1} needs a name.`);
    const { name, title, description = name, effect = 'state_changing', examples } = tool;
    const parameters = tool.parameters ?? tool.inputSchema ?? {};
    return { name, title, description, effect, examples, parameters, handler: () => null } as Tool;
  });
}

/** Builds the page's own elements afresh, so that nothing pasted can run or load. */
function copyOf(node: Node): Node | string {
  if (!(node instanceof Element)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? '') : '';
  if (node.matches(DROPPED)) return '';
  const copy = document.createElement(node.matches(KEPT) ? node.localName : 'div');
  for (const { name, value } of node.attributes) if (KEPT_ATTRIBUTE.test(name)) copy.setAttribute(name, value);
  if (node.matches('a[href]')) copy.setAttribute('href', `#${node.getAttribute('href')}`);
  copy.append(...Array.from(node.childNodes, copyOf));
  return copy;
}

/** A form with no `toolname` gets one, so that any site's form can be tried as it is. */
export function formsIn(markup: string): Element {
  const copy = copyOf(new DOMParser().parseFromString(markup, 'text/html').body) as Element;
  for (const [i, form] of copy.querySelectorAll('form:not([toolname])').entries())
    form.setAttribute('toolname', `fill_form${i > 0 ? `_${i + 1}` : ''}`);
  if (!copy.querySelector('[toolname]')) throw new Error('There is no <form> here, and no <nav toolname>.');
  return copy;
}
