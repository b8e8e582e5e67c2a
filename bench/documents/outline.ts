import type { AppElement, Observation } from '../../web/apps/protocol.ts';

type Fields = Record<string, string | number>;

/** A formula is `=`, and text that could pass for a number or a date starts with an apostrophe. */
function rowsOf(cells: AppElement[]): string[] {
  const rows = new Map<string, AppElement[]>();
  for (const cell of cells) {
    const row = cell.id.replace(/[A-Z]+(?=\d+$)/, '');
    rows.set(row, [...(rows.get(row) ?? []), cell]);
  }
  const shown = ({ value, data_type, metadata }: AppElement): string =>
    metadata.formula ? '=' : `${data_type === 'string' && /^[$\d]/.test(String(value)) ? "'" : ''}${value}`;
  return [...rows.values()].map((row) => row.map(shown).join('|'));
}

function lineOf({ type, label, value, metadata }: AppElement): string | undefined {
  const fields = value as Fields;
  const drawn = metadata.drawn as Fields | undefined;
  if (drawn && type === 'text')
    return `text ${String(fields.text_content).replaceAll('\n', '/')} ${drawn.color} at ${drawn.x},${drawn.y}`;
  if (drawn)
    return type === 'group' || type === 'layer'
      ? undefined
      : `${type} ${drawn.color} at ${drawn.x},${drawn.y} size ${drawn.width}x${drawn.height}`;
  if (type === 'cell') return `${fields.cell_type}: ${String(fields.source).replaceAll('\n', '/')} => ${fields.output}`;
  if (type === 'shape')
    return `${fields.label} ${fields.fill} at ${fields.x},${fields.y} size ${fields.width}x${fields.height}`;
  if (type === 'connector') return `${fields.source_label} -> ${fields.target_label} ${fields.label}`.trim();
  if (type === 'slide') return `${label}: ${String(fields.text).replaceAll('\n', '/')}`;
  return type === 'heading' ? `# ${value}` : type === 'paragraph' ? String(value) : undefined;
}

/** A document in a line for each row, shape, cell, paragraph or slide. */
export function outlineOf({ meta, interactive_elements: elements }: Observation): string[] {
  return meta.app_name === 'LibreOffice Calc' ? rowsOf(elements) : elements.flatMap((each) => lineOf(each) ?? []);
}
