import { refuse } from '../../shared/refuse.ts';
import { type Bytes, decode, encode } from '../../shared/text.ts';
import { copyXml, parseXml, serializeXml } from '../xml.ts';
import { type Archive, writeZip } from '../zip.ts';
import { bodyOf, checkCellCount, filledCells, OFFICE, sheetsOf, TABLE, TEXT } from './table.ts';

export interface Spreadsheet {
  content: XMLDocument;
  /** The rest of the package. A flat file has none. */
  archive?: Archive;
  /** The index of the sheet in view. */
  sheet: number;
  isEdited: boolean;
}

const TYPE = 'application/vnd.oasis.opendocument.spreadsheet';
const META = 'urn:oasis:names:tc:opendocument:xmlns:meta:1.0';
const MANIFEST = 'META-INF/manifest.xml';

export function blankSpreadsheet(): Spreadsheet {
  const entry = (path: string, type: string): string => `<m:file-entry m:full-path="${path}" m:media-type="${type}"/>`;
  const manifest = `<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" m:version="1.2">${entry('/', TYPE)}${entry('content.xml', 'text/xml')}</m:manifest>`;
  const sheet =
    '<table:table table:name="Sheet1"><table:table-column/><table:table-row><table:table-cell/></table:table-row></table:table>';
  const content = `<office:document-content xmlns:office="${OFFICE}" xmlns:table="${TABLE}" xmlns:text="${TEXT}" office:version="1.2"><office:body><office:spreadsheet>${sheet}</office:spreadsheet></office:body></office:document-content>`;
  const files = Object.entries({ mimetype: TYPE, [MANIFEST]: manifest, 'content.xml': content });
  return readSpreadsheet(new Map(files.map(([name, text]) => [name, encode(text)])), 'The blank spreadsheet');
}

export function readSpreadsheet(archive: Archive, subject: string): Spreadsheet {
  if (new TextDecoder().decode(archive.get(MANIFEST)).includes('encryption-data')) {
    refuse(`${subject} is protected by a password. Save a copy without one.`);
  }
  const content = archive.get('content.xml') ?? refuse(`${subject} is damaged: it has no content.xml.`);
  return { ...readFlatSpreadsheet(parseXml(decode(content, subject), subject), subject), archive };
}

export function readFlatSpreadsheet(content: XMLDocument, subject: string): Spreadsheet {
  if (!bodyOf(content)) refuse(`${subject} is not a spreadsheet. Of the OpenDocument formats, only ODS can be edited.`);
  const sheets = sheetsOf(content);
  if (sheets.length === 0) refuse(`${subject} is damaged: it has no sheet.`);
  let cells = 0;
  for (const sheet of sheets) {
    cells += filledCells(sheet).length;
    checkCellCount(cells);
  }
  return { content, sheet: 0, isEdited: false };
}

export function writeSpreadsheet({ content, archive, isEdited }: Spreadsheet): { bytes: Bytes; type: string } {
  if (!archive)
    return { bytes: isEdited ? signed(copyXml(content)) : encode(serializeXml(content)), type: `${TYPE}-flat-xml` };
  const files = new Map(archive);
  if (isEdited) {
    files.set('content.xml', encode(serializeXml(content)));
    const meta = files.get('meta.xml');
    if (meta) files.set('meta.xml', signed(parseXml(decode(meta, 'meta.xml'), 'meta.xml')));
  }
  return { bytes: writeZip(files), type: TYPE };
}

/** LibreOffice trusts the stored results of formulas in files that it wrote itself, and recalculates all others. */
function signed(document: XMLDocument): Bytes {
  for (const generator of document.getElementsByTagNameNS(META, 'generator')) generator.textContent = 'Sayso';
  return encode(serializeXml(document));
}
