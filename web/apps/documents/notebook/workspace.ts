import { decodeText } from '../../../../core/text/decode.ts';
import { parseExact } from '../../shared/exact-json.ts';
import { refuse } from '../../shared/refuse.ts';
import { type Bytes, encode } from '../../shared/text.ts';
import type { Archive } from '../zip.ts';
import { type Notebook, readNotebook, writeNotebook } from './notebook.ts';

/** Text is held with `\n`, and saved with the line ends and byte order mark that it came with. */
export type TextFile = { kind: 'text'; text: string; newline: string; mark: string };
export type Entry = ({ kind: 'notebook'; notebook: Notebook } | TextFile | { kind: 'binary' } | { kind: 'folder' }) & {
  /** As read. An edit makes a new entry without them. */
  bytes?: Bytes;
};

export interface Workspace {
  /** Folders are listed only where an archive named them. The rest follow from the paths. */
  files: Map<string, Entry>;
  tabs: string[];
  active?: string;
  isArchive: boolean;
  /** The notebooks that this copy of the workspace has to itself, and may change. */
  owned?: WeakSet<Notebook>;
}

export function checkPath(path: string): string {
  if (/[\\\p{Cc}]|^[a-z]:/iu.test(path) || path.split('/').some((part) => ['', '.', '..'].includes(part))) {
    refuse(`${JSON.stringify(path)} is not a path inside the workspace, such as notes/plan.md.`);
  }
  return path;
}

export function entryOf(path: string, text: string): Entry {
  if (path.endsWith('.ipynb'))
    return { kind: 'notebook', notebook: readNotebook(parseExact(text, path, { allowsNaN: true }), path) };
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  return { kind: 'text', text: text.slice(mark.length).replaceAll('\r\n', '\n'), newline, mark };
}

function readEntry(path: string, bytes: Bytes): Entry {
  if (path.endsWith('.ipynb') && !path.startsWith('__MACOSX/')) return entryOf(path, decodeText(bytes, path));
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes('\0') ? { kind: 'binary' } : entryOf(path.replace(/\.ipynb$/, ''), text);
  } catch {
    return { kind: 'binary' };
  }
}

export function workspaceOf(archive: Archive): Workspace {
  const files = new Map<string, Entry>();
  for (const [name, bytes] of archive) {
    // Some Windows programs write their own separator into archives.
    const written = name.replaceAll('\\', '/').replace(/^\.\//, '');
    if (written === '') continue;
    const path = checkPath(written.replace(/\/$/, ''));
    files.set(path, written.endsWith('/') ? { kind: 'folder' } : { ...readEntry(path, bytes), bytes });
  }
  const active = [...files].find(
    ([path, { kind }]) => kind === 'notebook' && !path.includes('.ipynb_checkpoints'),
  )?.[0];
  return { files, tabs: active ? [active] : [], active, isArchive: true };
}

export function workspaceOfNotebook(path: string, json: unknown): Workspace {
  const files = new Map<string, Entry>([[path, { kind: 'notebook', notebook: readNotebook(json, path) }]]);
  return { files, tabs: [path], active: path, isArchive: false };
}

export function bytesOf(entry: Entry): Bytes {
  if (entry.bytes) return entry.bytes;
  if (entry.kind === 'notebook') return encode(writeNotebook(entry.notebook));
  return encode(entry.kind === 'text' ? entry.mark + entry.text.replaceAll('\n', entry.newline) : '');
}

export function foldersOf({ files }: Workspace): string[] {
  const folders = new Set<string>();
  for (const [path, { kind }] of files) {
    const parts = path.split('/');
    const depth = kind === 'folder' ? parts.length : parts.length - 1;
    for (let end = 1; end <= depth; end++) folders.add(parts.slice(0, end).join('/'));
  }
  return [...folders].sort();
}

export function filesOf({ files }: Workspace): [string, Entry][] {
  return [...files].filter(([, { kind }]) => kind !== 'folder');
}

export function openFile(workspace: Workspace, path: string): void {
  if (!filesOf(workspace).some(([other]) => other === path)) refuse(`The workspace has no file ${path}.`);
  if (!workspace.tabs.includes(path)) workspace.tabs.push(path);
  workspace.active = path;
}
