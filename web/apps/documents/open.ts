import { messageOf } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { checkLimit } from '../../../core/limits.ts';
import { decodeText } from '../../../core/text/decode.ts';
import type { DocumentAdapter } from '../adapter.ts';
import { parseExact } from '../shared/exact-json.ts';
import { refuse } from '../shared/refuse.ts';
import { OpenDocument } from './document.ts';
import { drawio } from './drawio/format.ts';
import { diagramFromModel } from './drawio/operations.ts';
import { readDiagram } from './drawio/pages.ts';
import { DOCUMENT_LIMITS } from './limits.ts';
import { jupyterlab } from './notebook/format.ts';
import { workspaceOf, workspaceOfNotebook } from './notebook/workspace.ts';
import { impress } from './odf/impress.ts';
import { bodyOf, type Package, readPackage } from './odf/package.ts';
import { writer } from './odf/writer.ts';
import { inkscape } from './svg/format.ts';
import { readSvg } from './svg/nodes.ts';
import { parseXml } from './xml.ts';
import { type Archive, isZip, readZip } from './zip.ts';

const SUPPORTED = 'Open a spreadsheet (CSV, TSV, XLSX, ODS), ODT, ODP, SVG, a draw.io diagram or a Jupyter notebook.';
/** Any text could be a table, so the name or the type must say that it is one. */
const DELIMITED = /\.(csv|tsv|tab)$|^text\/(csv|tab-separated-values)/i;
const sheets = (): Promise<typeof import('./sheet/open.ts')> => import('./sheet/open.ts');

/** Chooses the adapter from the file's content. */
export async function openDocument(file: Blob): Promise<DocumentAdapter> {
  if (typeof file?.arrayBuffer !== 'function') refuse('openDocument needs a File or a Blob.');
  const name = (file as Partial<File>).name || undefined;
  const subject = name ?? 'The file';
  checkLimit(subject, file.size, DOCUMENT_LIMITS.fileBytes, 'bytes');
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isZip(bytes)) return openArchive(readZip(bytes, subject), subject, name);
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) refuse(`${subject} is compressed with gzip. Save it uncompressed.`);
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf && bytes[2] === 0x11) {
    refuse(
      `${subject} is in an old Microsoft Office format, or protected by a password. Save it as plain XLSX, ODT or ODP.`,
    );
  }

  const text = textIn(bytes, subject);
  if (bytes.length > 0 && DELIMITED.test(name ?? file.type) && !/^(<[?!a-z]|\{\s*")/i.test(text)) {
    const { openWorkbook, readCsv } = await sheets();
    return openWorkbook(readCsv(bytes, subject), name ?? 'table.csv');
  }
  if (text === '') refuse(`${subject} is empty. ${SUPPORTED}`);
  if (text.startsWith('<')) return openXml(parseXml(text, subject), subject, name);
  if (text.startsWith('{')) return openJson(parseExact(text, subject, { allowsNaN: true }), subject, name);
  return refuse(`${subject} is not a kind of document that can be edited here. ${SUPPORTED}`);
}

function textIn(bytes: Uint8Array, subject: string): string {
  try {
    return decodeText(bytes, subject).trimStart();
  } catch (error) {
    return refuse(`${messageOf(error)} ${SUPPORTED}`, error);
  }
}

async function openPackage(file: Package, subject: string, name?: string): Promise<DocumentAdapter> {
  const kind = bodyOf(file.content)?.localName;
  const flat = file.archive ? '' : 'f';
  if (kind === 'text') return new OpenDocument(writer, file, name ?? `document.${flat}odt`);
  if (kind === 'presentation') return new OpenDocument(impress, file, name ?? `slides.${flat}odp`);
  if (kind !== 'spreadsheet') refuse(`${subject} is not a spreadsheet, a text document or a presentation.`);
  const { openWorkbook, readOds } = await sheets();
  return openWorkbook(readOds(file, subject), name ?? (flat ? 'sheet.fods' : 'spreadsheet.ods'));
}

async function openArchive(archive: Archive, subject: string, name?: string): Promise<DocumentAdapter> {
  if (archive.has('mimetype') || archive.has('content.xml'))
    return openPackage(readPackage(archive, subject), subject, name);
  if (archive.has('[Content_Types].xml')) {
    const { openWorkbook, readXlsx } = await sheets();
    return openWorkbook(readXlsx(archive, subject), name ?? 'workbook.xlsx');
  }
  if (![...archive.keys()].some((path) => path.endsWith('.ipynb'))) {
    refuse(`${subject} is an archive that holds neither a spreadsheet nor a notebook. ${SUPPORTED}`);
  }
  return new OpenDocument(jupyterlab, workspaceOf(archive), name ?? 'workspace.zip');
}

async function openXml(xml: XMLDocument, subject: string, name?: string): Promise<DocumentAdapter> {
  const root = xml.documentElement.localName;
  if (root === 'svg') return new OpenDocument(inkscape, readSvg(xml, subject), name ?? 'drawing.svg');
  if (root === 'mxfile' || root === 'mxGraphModel') {
    return new OpenDocument(drawio, readDiagram(xml, subject), name ?? 'diagram.drawio');
  }
  if (root === 'document') return openPackage({ content: xml }, subject, name);
  return refuse(`${subject} is XML of another kind (<${root}>). ${SUPPORTED}`);
}

function openJson(json: unknown, subject: string, name?: string): DocumentAdapter {
  if (isRecord(json) && ('nbformat' in json || 'cells' in json)) {
    const path = name?.endsWith('.ipynb') ? name : `${name ?? 'notebook'}.ipynb`;
    return new OpenDocument(jupyterlab, workspaceOfNotebook(path, json), path);
  }
  if (isRecord(json) && 'shapes' in json) {
    const filename = `${name?.replace(/(\.drawio)?\.json$/, '') ?? 'diagram'}.drawio`;
    return new OpenDocument(drawio, diagramFromModel(json, subject), filename);
  }
  return refuse(`${subject} is JSON, but neither a notebook nor a diagram. ${SUPPORTED}`);
}
