import { deflateSync } from 'fflate';
import { SaysoError } from '../../../../core/errors.ts';
import { refuse } from '../../shared/refuse.ts';
import { type Bytes, encode, fromBase64, toBase64 } from '../../shared/text.ts';
import { DOCUMENT_LIMITS } from '../limits.ts';
import { childElements, childNamed, copyXml, markup, parseXml, serializeXml } from '../xml.ts';
import { inflate } from '../zip.ts';

export interface Diagram {
  /** With every page unpacked. */
  xml: XMLDocument;
  /** Which pages the file held compressed. They are saved that way again. */
  compressed: boolean[];
  page: number;
  /** The shapes that the action in progress has deleted. */
  deleted: Set<string>;
}

const EMPTY_MODEL =
  '<mxGraphModel pageWidth="850" pageHeight="1100"><root><mxCell id="0"/><mxCell id="1" parent="0"/></root></mxGraphModel>';

export function blankDiagram(): Diagram {
  const subject = 'The blank diagram';
  return readDiagram(parseXml('<mxfile><diagram id="page-1" name="Page-1"/></mxfile>', subject), subject);
}

/** A bare `<mxGraphModel>` is a page of its own. */
export function pagesOf(xml: XMLDocument): Element[] {
  const root = xml.documentElement;
  return root.localName === 'mxfile' ? childElements(root).filter((node) => node.localName === 'diagram') : [root];
}

export function pageNames({ xml }: Diagram): string[] {
  return pagesOf(xml).map((page, index) => page.getAttribute('name') ?? `Page-${index + 1}`);
}

export function modelOf({ xml, page }: Pick<Diagram, 'xml' | 'page'>): Element {
  const holder = pagesOf(xml)[page];
  return childNamed(holder, 'mxGraphModel') ?? holder;
}

export function readDiagram(xml: XMLDocument, subject: string): Diagram {
  let room: number = DOCUMENT_LIMITS.unpackedBytes;
  const compressed = pagesOf(xml).map((page) => {
    if (page.localName !== 'diagram' || page.firstElementChild) return false;
    const packed = page.textContent.trim();
    const text = packed === '' ? EMPTY_MODEL : unpack(packed, room, subject);
    room -= text.length;
    page.replaceChildren(xml.importNode(parseXml(text, subject).documentElement, true));
    return packed !== '';
  });
  if (compressed.length === 0) refuse(`${subject} is damaged: it has no page.`);
  if (compressed.some((_, page) => !childNamed(modelOf({ xml, page }), 'root'))) {
    refuse(`${subject} is damaged: a page has no mxGraphModel with a root.`);
  }
  return { xml, compressed, page: 0, deleted: new Set() };
}

/** A compressed page is percent-encoded, deflated, and then put in base 64. */
function unpack(packed: string, room: number, subject: string): string {
  try {
    const text = new TextDecoder().decode(inflate(fromBase64(packed), room, subject));
    return text.startsWith('<') ? text : decodeURIComponent(text);
  } catch (error) {
    if (error instanceof SaysoError) throw error;
    return refuse(`${subject} is damaged: a compressed page cannot be unpacked.`, error);
  }
}

export function writeDiagram(diagram: Diagram): Bytes {
  const xml = copyXml(diagram.xml);
  for (const [page, holder] of pagesOf(xml).entries()) {
    if (!diagram.compressed[page]) continue;
    holder.textContent = toBase64(deflateSync(encode(encodeURIComponent(markup(modelOf({ xml, page }))))));
  }
  return encode(serializeXml(xml));
}
