/** Reads saved files and service answers again, sharing no parser and no code with the adapters. */
import { inflateRawSync } from 'node:zlib';
import { DOMParser, type Element } from '@xmldom/xmldom';
import { strFromU8, unzipSync } from 'fflate';
import type { Args, Json } from '../../../core/types.ts';
import type { Observation } from '../../../web/apps/protocol.ts';
import type { Scene } from '../../../web/apps/tasks/rules.ts';
import type { GiteaServer } from './gitea-server.ts';

type Items = Scene['elements'];

const item = (id: string, type: string, label: string, value: Json, metadata: Args = {}): Items[number] => ({
  id,
  type,
  label,
  value,
  metadata,
});
const parse = (text: string): Element => new DOMParser().parseFromString(text, 'text/xml').documentElement as Element;
const all = (root: Element, name: string): Element[] => Array.from(root.getElementsByTagNameNS('*', name));
const attributesOf = (node?: Element): Record<string, string> =>
  Object.fromEntries(Array.from(node?.attributes ?? [], ({ localName, value }) => [localName, value]));
const childrenOf = (node: Element): Element[] =>
  Array.from(node.childNodes).filter((child) => child.nodeType === 1) as Element[];

export function rawSvg(bytes: Uint8Array): Items {
  const drawn = /^(rect|circle|ellipse|line|path|polygon|polyline|text|image|g)$/;
  return all(parse(strFromU8(bytes)), '*').flatMap((node) => {
    const value: Args = attributesOf(node);
    const tag = node.localName ?? '';
    if (!value.id || !drawn.test(tag)) return [];
    if (tag === 'text') value.text_content = node.textContent;
    if (tag === 'g') value.child_count = childrenOf(node).length;
    if (tag === 'rect') Object.assign(value, { rx: value.rx ?? value.ry, ry: value.ry ?? value.rx });
    const type = tag === 'g' ? (value.groupmode === 'layer' ? 'layer' : 'group') : tag;
    return [
      item(String(value.id), type, String(value.label ?? tag), value, {
        parent_id: attributesOf(node.parentNode as Element).id,
      }),
    ];
  });
}

export function rawOds(bytes: Uint8Array): Items {
  const letters = (column: number): string =>
    column < 0 ? '' : letters(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));
  const shown = (node: Element): string =>
    Array.from(node.childNodes, (child) => {
      if (child.nodeType !== 1) return child.nodeValue;
      const spaces = ' '.repeat(Number(attributesOf(child as Element).c ?? 1));
      return { s: spaces, tab: '\t', 'line-break': '\n' }[child.localName ?? ''] ?? shown(child as Element);
    }).join('');
  const items: Items = [];
  for (const table of all(parse(strFromU8(unzipSync(bytes)['content.xml'])), 'table')) {
    let top = 1;
    for (const row of all(table, 'table-row')) {
      const bottom = top + Number(attributesOf(row)['number-rows-repeated'] ?? 1);
      let left = 0;
      for (const cell of childrenOf(row)) {
        const { value: stored, 'number-columns-repeated': width = 1 } = attributesOf(cell);
        const value =
          stored ??
          childrenOf(cell)
            .filter(({ localName }) => localName === 'p')
            .map(shown)
            .join('\n');
        for (let y = top; value && y < bottom; y++) {
          for (let x = left; x < left + Number(width); x++)
            items.push(item(`${attributesOf(table).name}!${letters(x)}${y}`, 'cell', letters(x) + y, value));
        }
        left += Number(width);
      }
      top = bottom;
    }
  }
  return items;
}

export function rawDrawio(bytes: Uint8Array): Items {
  const file = parse(strFromU8(bytes));
  const [page = file] = all(file, 'diagram');
  const unpacked = (): Element =>
    parse(decodeURIComponent(inflateRawSync(Buffer.from(page.textContent ?? '', 'base64')).toString()));
  const model = page === file ? file : (all(page, 'mxGraphModel')[0] ?? unpacked());
  const cells = all(model, 'mxCell').map((node) => {
    const { value = '', style = '', ...rest } = attributesOf(node);
    const label = value
      .replaceAll('<br>', '\n')
      .replaceAll('&lt;', '<')
      .replaceAll('&gt;', '>')
      .replaceAll('&amp;', '&');
    const styled = (key: string): string => new RegExp(`(?:^|;)${key}=([^;:]*)`).exec(style)?.[1] ?? '';
    const word =
      /^\w+(?=;)/.exec(style)?.[0] ?? (styled('shape') || (styled('rounded') === '1' ? 'rounded' : 'rectangle'));
    const shape_kind = styled('kind') || word.replace('rhombus', 'diamond').replace('cylinder3', 'cylinder');
    return {
      ...attributesOf(all(node, 'mxGeometry')[0]),
      ...rest,
      label,
      shape_kind,
      fill: styled('fillColor'),
      stroke: styled('strokeColor'),
    } as Record<string, string>;
  });
  const labelOf = (id: string): string => cells.find((cell) => cell.id === id)?.label ?? id;
  const { pageWidth: width, pageHeight: height, background } = attributesOf(model);
  return [
    item('canvas', 'canvas', 'Canvas', { width, height, background }),
    ...cells.filter(({ vertex }) => vertex).map((cell) => item(`shape:${cell.id}`, 'shape', cell.label, cell)),
    ...cells
      .filter(({ edge }) => edge)
      .map((cell) =>
        item(`connector:${cell.id}`, 'connector', cell.label, {
          ...cell,
          source_label: labelOf(cell.source),
          target_label: labelOf(cell.target),
        }),
      ),
  ];
}

/** Which tabs are open is in no file, so that much is taken from the observation. */
export function rawWorkspace(bytes: Uint8Array, { interactive_elements, app_state }: Observation): Items {
  const items: Items = interactive_elements.filter(({ type }) => type === 'tab');
  const folders = new Set<string>();
  const text = (lines: Json): string => [lines ?? ''].flat().join('');
  for (const [path, content] of Object.entries(unzipSync(bytes))) {
    for (const { index } of path.matchAll(/\//g)) folders.add(path.slice(0, index));
    if (path.endsWith('/')) continue;
    const name = path.split('/').at(-1) as string;
    items.push(item(`file:${path}`, 'file', name, { path, name }));
    if (!path.endsWith('.ipynb')) {
      if (path === app_state.active_document)
        items.push(item(`editor:${path}`, 'editor', name, { path, content: strFromU8(content) }));
    } else if (items.some(({ id }) => id === `tab:${path}`)) {
      const { cells } = JSON.parse(strFromU8(content)) as { cells: Args[] };
      items.push(item(`notebook:${path}`, 'notebook', name, { path, cell_count: cells.length }));
      for (const [index, cell] of cells.entries()) {
        const output = ((cell.outputs ?? []) as Args[])
          .map((each) => text(each.text ?? (each.data as Args)?.['text/plain']))
          .join('')
          .trimEnd();
        items.push(
          item(`cell:${path}:${index}`, 'cell', `Cell ${index}`, { ...cell, source: text(cell.source), output }),
        );
      }
    }
  }
  return [...items, ...[...folders].map((path) => item(`folder:${path}`, 'folder', path, { path }))];
}

export async function rawGitea(
  { baseUrl, token }: Omit<GiteaServer, 'close'>,
  { app_state }: Observation,
): Promise<Items> {
  const repository = `repos/${app_state.active_document}`;
  const sources = [
    ['repos/search?', 'repository', 'repo', 'full_name'],
    [`${repository}/issues?type=issues&`, 'issue', 'issue', 'number'],
    [`${repository}/pulls?`, 'pull_request', 'pr', 'number'],
    [`${repository}/milestones?`, 'milestone', 'milestone', 'id'],
    [`${repository}/labels?`, 'label', 'label', 'id'],
    [`${repository}/issues/comments?`, 'comment', 'comment', 'id'],
    [`${repository}/releases?`, 'release', 'release', 'id'],
  ];
  function named(value: Json): Json {
    if (Array.isArray(value)) return value.map(named);
    return value && typeof value === 'object' ? (value.login ?? value.ref ?? value.title ?? value.name ?? null) : value;
  }
  const items: Items = [];
  for (const [path, type, prefix, key] of sources) {
    const response = await fetch(`${baseUrl}/api/v1/${path}state=all&limit=50`, {
      headers: { authorization: `token ${token}` },
      redirect: 'error',
    });
    const answer = await response.json().catch(() => null);
    for (const record of (response.ok ? (answer?.data ?? answer ?? []) : []).sort(
      (a: Args, b: Args) => Number(a.id) - Number(b.id),
    )) {
      const value = Object.fromEntries(
        Object.entries(record as Args).map(([name, member]) => [name, name === 'color' ? `#${member}` : named(member)]),
      );
      items.push(item(`${prefix}:${record[key]}`, type, record.full_name ?? record.title ?? record.name ?? '', value));
    }
  }
  return items;
}
