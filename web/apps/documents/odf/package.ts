/** An OpenDocument file, zipped or flat. */

import { decodeText } from '../../../../core/text/decode.ts';
import { refuse } from '../../shared/refuse.ts';
import { type Bytes, encode } from '../../shared/text.ts';
import { childNamed, copyXml, parseXml, serializeXml } from '../xml.ts';
import { type Archive, writeZip } from '../zip.ts';

const namespace = (name: string): string => `urn:oasis:names:tc:opendocument:xmlns:${name}:1.0`;
export const [OFFICE, TABLE, TEXT, DRAW, STYLE, PRESENTATION] = 'office table text drawing style presentation'
  .split(' ')
  .map(namespace);

export interface Package {
  content: XMLDocument;
  /** The rest of the package. A flat file has none. */
  archive?: Archive;
}

const MANIFEST = 'META-INF/manifest.xml';

export function bodyOf(content: XMLDocument): Element | undefined {
  return childNamed(content.documentElement, 'body')?.lastElementChild ?? undefined;
}

const typeOf = (kind = ''): string => `application/vnd.oasis.opendocument.${kind}`;

/** `kind` is `spreadsheet`, `text` or `presentation`. */
export function blankPackage(kind: string, body: string): Package {
  const entry = (path: string, type: string): string => `<m:file-entry m:full-path="${path}" m:media-type="${type}"/>`;
  const manifest = `<m:manifest xmlns:m="${namespace('manifest')}" m:version="1.2">${entry('/', typeOf(kind))}${entry('content.xml', 'text/xml')}</m:manifest>`;
  const content = `<office:document-content xmlns:office="${OFFICE}" xmlns:table="${TABLE}" xmlns:text="${TEXT}" xmlns:draw="${DRAW}" office:version="1.2"><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`;
  const files = Object.entries({ mimetype: typeOf(kind), [MANIFEST]: manifest, 'content.xml': content });
  return readPackage(new Map(files.map(([name, text]) => [name, encode(text)])), 'The blank document');
}

export function readPackage(archive: Archive, subject: string): Package {
  if (new TextDecoder().decode(archive.get(MANIFEST)).includes('encryption-data')) {
    refuse(`${subject} is protected by a password. Save a copy without one.`);
  }
  const content = archive.get('content.xml') ?? refuse(`${subject} is damaged: it has no content.xml.`);
  return { content: parseXml(decodeText(content, subject), subject), archive };
}

export function writePackage({ content, archive }: Package, isEdited: boolean): { bytes: Bytes; type: string } {
  const type = typeOf(bodyOf(content)?.localName);
  if (!archive)
    return { bytes: isEdited ? signed(copyXml(content)) : encode(serializeXml(content)), type: `${type}-flat-xml` };
  const files = new Map(archive);
  if (isEdited) {
    files.set('content.xml', encode(serializeXml(content)));
    const meta = files.get('meta.xml');
    if (meta) files.set('meta.xml', signed(parseXml(decodeText(meta, 'meta.xml'), 'meta.xml')));
  }
  return { bytes: writeZip(files), type };
}

/** LibreOffice trusts the stored results of formulas in files that it wrote itself, and recalculates all others. */
function signed(document: XMLDocument): Bytes {
  for (const generator of document.getElementsByTagNameNS(namespace('meta'), 'generator'))
    generator.textContent = 'Sayso';
  return encode(serializeXml(document));
}
