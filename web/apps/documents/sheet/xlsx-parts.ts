/** The parts of an Office Open XML package, and the relationships that lead from one to another. */

import { decodeText } from '../../../../core/text/decode.ts';
import { refuse } from '../../shared/refuse.ts';
import { type Bytes, encode } from '../../shared/text.ts';
import { elementsNamed, parseXml, serializeXml } from '../xml.ts';
import { type Archive, writeZip } from '../zip.ts';

export type Relation = { id: string; type: string; path: string; node: Element };

export const relationsPath = (path: string): string => path.replace(/[^/]*$/, '_rels/$&.rels');

export function addChild(parent: Element, name: string, attributes: Record<string, string | number> = {}): Element {
  const node = parent.ownerDocument.createElementNS(
    parent.namespaceURI,
    parent.prefix ? `${parent.prefix}:${name}` : name,
  );
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  return parent.appendChild(node);
}

export class Parts {
  readonly files: Archive;
  readonly #subject: string;
  readonly #parsed = new Map<string, XMLDocument>();
  readonly #changed = new Set<string>();

  constructor(archive: Archive, subject: string) {
    this.files = new Map(archive);
    this.#subject = subject;
  }

  read(path: string): Element {
    const bytes = this.files.get(path) ?? refuse(`${this.#subject} is damaged: it has no ${path}.`);
    const document = this.#parsed.get(path) ?? parseXml(decodeText(bytes, this.#subject), this.#subject);
    this.#parsed.set(path, document);
    return document.documentElement;
  }

  /** Only the parts that were asked for in this way are written anew. */
  change(path: string): Element {
    this.#changed.add(path);
    return this.read(path);
  }

  /** `type` is the last word of the relationship's, such as `worksheet`. The package's own are those of ''. */
  related(path: string, type?: string): Relation[] {
    if (!this.files.has(relationsPath(path))) return [];
    return elementsNamed(this.read(relationsPath(path)), 'Relationship')
      .filter((node) => node.getAttribute('TargetMode') !== 'External')
      .map((node) => ({
        id: node.getAttribute('Id') ?? '',
        type: node.getAttribute('Type')?.split('/').at(-1) ?? '',
        path: decodeURI(new URL(node.getAttribute('Target') ?? '', `file:///${path}`).pathname.slice(1)),
        node,
      }))
      .filter((relation) => type === undefined || relation.type === type);
  }

  get workbookPath(): string {
    const path = this.related('', 'officeDocument')[0]?.path;
    if (path?.endsWith('.xml') && this.read(path).localName === 'workbook') return path;
    return refuse(
      `${this.#subject} is a Microsoft Office file, but not an XLSX workbook. Save it as XLSX, ODT or ODP.`,
    );
  }

  /** Without chart sheets, which have no cells. */
  get sheets(): { name: string; path: string; node: Element }[] {
    const relations = this.related(this.workbookPath, 'worksheet');
    return elementsNamed(this.read(this.workbookPath), 'sheet').flatMap((node) => {
      const id = Array.from(node.attributes).find(({ localName }) => localName === 'id')?.value;
      const path = relations.find((relation) => relation.id === id)?.path;
      return path ? { name: node.getAttribute('name') ?? '', path, node } : [];
    });
  }

  get chartPaths(): string[] {
    return [...this.files.keys()].filter((path) => /\/charts\/chart[^/]*\.xml$/.test(path));
  }

  /** Dates are days from 1904 in some workbooks. */
  get dateOffset(): number {
    const [properties] = elementsNamed(this.read(this.workbookPath), 'workbookPr');
    return isTrue(properties, 'date1904') ? 1462 : 0;
  }

  zip(): Bytes {
    for (const path of this.#changed) this.files.set(path, encode(serializeXml(this.read(path).ownerDocument)));
    return writeZip(this.files);
  }
}

export const isTrue = (node: Element | undefined, name: string): boolean =>
  /^(1|true)$/.test(node?.getAttribute(name) ?? '');
