/** The styles that elements end up with, from attributes, style sheets and inheritance. */
import { elementsNamed } from '../xml.ts';
import { inlineStyle } from './nodes.ts';

const PROPERTIES = [
  'fill',
  'stroke',
  'stroke-width',
  'color',
  'font-size',
  'font-family',
  'text-anchor',
  'display',
  'transform',
  'opacity',
];
const IMPORTANT = /\s*!\s*important$/i;

function specificityOf(selector: string): number {
  const times = (pattern: RegExp): number => selector.match(pattern)?.length ?? 0;
  return times(/#/g) * 1e6 + times(/[.[:]/g) * 1e3 + times(/(^|[\s>+~])[a-z]/gi);
}

/** Weakest first. A constructed sheet applies to no page, and fetches nothing. */
function rulesOf(svg: XMLDocument): { selector: string; style: CSSStyleDeclaration }[] {
  const sheet = new CSSStyleSheet();
  const sources = elementsNamed(svg, 'style').map(({ textContent }) => textContent);
  sheet.replaceSync(sources.join('\n').replace(/@import[^;]*;/g, ''));
  return Array.from(sheet.cssRules)
    .filter((rule) => rule instanceof CSSStyleRule)
    .flatMap(({ selectorText, style }) =>
      selectorText.split(/,\s*(?![^([]*[)\]])/).map((selector) => ({ selector, style })),
    )
    .sort((a, b) => specificityOf(a.selector) - specificityOf(b.selector));
}

export class Cascade {
  readonly #ruled = new Map<Element, Map<string, string>>();

  constructor(svg: XMLDocument) {
    const classed = new Map<string, Element[]>();
    for (const node of svg.querySelectorAll('[class]')) {
      for (const name of node.classList) (classed.get(name) ?? classed.set(name, []).get(name))?.push(node);
    }
    for (const { selector, style } of rulesOf(svg)) {
      // Illustrator writes a class for each look, and a search for each would take the square of their number.
      const nodes = /^\.[\w-]+$/.test(selector)
        ? classed.get(selector.slice(1))
        : selector.includes('|')
          ? []
          : svg.querySelectorAll(selector);
      for (const node of nodes ?? []) {
        const values = this.#ruled.get(node) ?? new Map<string, string>();
        for (const property of PROPERTIES.filter((each) => style.getPropertyValue(each))) {
          const mark = style.getPropertyPriority(property) ? '!important' : '';
          if (mark || !IMPORTANT.test(values.get(property) ?? ''))
            values.set(property, style.getPropertyValue(property) + mark);
        }
        this.#ruled.set(node, values);
      }
    }
  }

  /** Whether a rule would win over the element's `style` attribute. */
  isForced(node: Element, property: string): boolean {
    return IMPORTANT.test(this.#ruled.get(node)?.get(property) ?? '');
  }

  /** By a rule or the `style` attribute. */
  styled(node: Element, property: string): string | undefined {
    const [inline, ruled] = [inlineStyle(node, property), this.#ruled.get(node)?.get(property)];
    const value = this.isForced(node, property) && !IMPORTANT.test(inline ?? '') ? ruled : (inline ?? ruled);
    return value?.replace(IMPORTANT, '');
  }

  own(node: Element, property: string): string | undefined {
    const value = this.styled(node, property) ?? node.getAttribute(property) ?? undefined;
    return value === 'inherit' ? undefined : value;
  }

  inherited(node: Element | null, property: string): string | undefined {
    if (!node) return undefined;
    const value = this.own(node, property) ?? this.inherited(node.parentElement, property);
    return property !== 'color' && value?.toLowerCase() === 'currentcolor'
      ? (this.inherited(node, 'color') ?? 'black')
      : value;
  }
}
