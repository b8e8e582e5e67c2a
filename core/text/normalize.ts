const LOOKALIKES: Record<string, string> = {
  '‘': "'",
  '’': "'",
  ʼ: "'",
  '“': '"',
  '”': '"',
  '‐': '-',
  '‑': '-',
  '‒': '-',
  '–': '-',
  '−': '-',
  '。': '.',
  '`': '',
};

/** Runs that are rewritten as a whole: white space, asterisks, underscores and HTML line breaks. Else one character. */
const PIECE = /\s+|\*+|_+|<br ?\/?>|./gsu;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cc}]|[\u0300-\u036f]/u;

function rewrite(piece: string, previous: string, next: string): string {
  if (/^[^\S\ufeff]/.test(piece)) {
    const breaks = piece.match(/\r\n|[\n\r\u2028\u2029]/g)?.length ?? 0;
    if (breaks > 0) return breaks > 1 ? '\n\n' : '\n';
    return previous === ' ' || previous === '\n' ? '' : ' ';
  }
  if (piece.startsWith('<br')) return '; ';
  if (piece.startsWith('_')) return /\w/.test(previous) && /\w/.test(next) ? '_' : '';
  if (piece.startsWith('*')) {
    if (piece.length >= 4) return '••••';
    if (piece.length > 1) return '';
    if (previous === '\n' && next === ' ') return '-';
    return /^( {2}|\d\d)$/.test(previous + next) ? '×' : '';
  }
  if (INVISIBLE.test(piece)) return '';
  const plain = piece.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return LOOKALIKES[piece] ?? (/^[ -~]{1,4}$/.test(plain) ? plain : piece);
}

/**
 * Takes out what does not change the meaning: emphasis, accents, invisible characters, odd spaces and dashes.
 * `origin[i]` is where character `i` stood in the input, so that an edit can be made there.
 */
export function normalize(input: string): { text: string; origin: number[] } {
  const pieces: string[] = [];
  const origin: number[] = [];
  let previous = '\n';
  for (const { 0: piece, index } of input.matchAll(PIECE)) {
    const isPlain = piece.length === 1 && /[a-z\d.,]/i.test(piece);
    const written = isPlain ? piece : rewrite(piece, previous, input[index + piece.length] ?? '');
    pieces.push(written);
    for (let unit = 0; unit < written.length; unit++) origin.push(written === piece ? index + unit : index);
    previous = written.at(-1) ?? previous;
  }
  return { text: pieces.join(''), origin };
}
