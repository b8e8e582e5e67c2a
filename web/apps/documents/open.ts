import { isRecord } from '../../../core/json.ts';
import { checkLimit } from '../../../core/limits.ts';
import type { DocumentAdapter } from '../adapter.ts';
import { parseExact } from '../shared/exact-json.ts';
import { refuse } from '../shared/refuse.ts';
import { decode } from '../shared/text.ts';
import { OpenDocument } from './document.ts';
import { drawio } from './drawio/format.ts';
import { diagramFromModel } from './drawio/operations.ts';
import { readDiagram } from './drawio/pages.ts';
import { DOCUMENT_LIMITS } from './limits.ts';
import { jupyterlab } from './notebook/format.ts';
import { workspaceOf, workspaceOfNotebook } from './notebook/workspace.ts';
import { libreoffice } from './ods/format.ts';
import { readFlatSpreadsheet, readSpreadsheet } from './ods/package.ts';
import { inkscape } from './svg/format.ts';
import { readSvg } from './svg/nodes.ts';
import { parseXml } from './xml.ts';
import { type Archive, isZip, readZip } from './zip.ts';

const SUPPORTED = 'Open an SVG drawing, an ODS spreadsheet, a draw.io diagram or a Jupyter notebook.';

/** Chooses the adapter from the file's content. */
export async function openDocument(file: Blob): Promise<DocumentAdapter> {
  if (typeof file?.arrayBuffer !== 'function') refuse('openDocument needs a File or a Blob.');
  const name = (file as Partial<File>).name || undefined;
  const subject = name ?? 'The file';
  checkLimit(subject, file.size, DOCUMENT_LIMITS.fileBytes, 'bytes');
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isZip(bytes)) return openArchive(readZip(bytes, subject), subject, name);
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) refuse(`${subject} is compressed with gzip. Save it uncompressed.`);
  if (bytes.subarray(0, 512).some((byte) => byte > 0 && byte < 9) && !/^\s*[<{]/.test(startOf(bytes))) {
    refuse(`${subject} is not a kind of document that can be edited here. ${SUPPORTED}`);
  }

  const text = decode(bytes, subject).trimStart();
  if (text === '') refuse(`${subject} is empty. ${SUPPORTED}`);
  if (text.startsWith('<')) return openXml(parseXml(text, subject), subject, name);
  if (text.startsWith('{')) return openJson(parseExact(text, subject), subject, name);
  return refuse(`${subject} is not a kind of document that can be edited here. ${SUPPORTED}`);
}

/** The first characters, whichever way they are encoded. */
function startOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 64).filter((byte) => byte > 0 && byte < 0xbb));
}

function openArchive(archive: Archive, subject: string, name?: string): DocumentAdapter {
  if (archive.has('mimetype') || archive.has('content.xml')) {
    return new OpenDocument(libreoffice, readSpreadsheet(archive, subject), name ?? 'spreadsheet.ods');
  }
  if (archive.has('[Content_Types].xml')) refuse(`${subject} is a Microsoft Office file. Save it as ODS first.`);
  if (![...archive.keys()].some((path) => path.endsWith('.ipynb'))) {
    refuse(`${subject} is an archive that holds neither a spreadsheet nor a notebook. ${SUPPORTED}`);
  }
  return new OpenDocument(jupyterlab, workspaceOf(archive), name ?? 'workspace.zip');
}

function openXml(xml: XMLDocument, subject: string, name?: string): DocumentAdapter {
  const root = xml.documentElement.localName;
  if (root === 'svg') return new OpenDocument(inkscape, readSvg(xml, subject), name ?? 'drawing.svg');
  if (root === 'mxfile' || root === 'mxGraphModel') {
    return new OpenDocument(drawio, readDiagram(xml, subject), name ?? 'diagram.drawio');
  }
  if (root === 'document')
    return new OpenDocument(libreoffice, readFlatSpreadsheet(xml, subject), name ?? 'sheet.fods');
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
