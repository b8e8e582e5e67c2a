import { html, type TemplateResult } from 'lit';

// The first group is what ordinary writing needs, and is left alone: line breaks, tabs, whole emoji, and a joiner
// between the letters of a script that shapes them, as Persian and Hindi do. The rest draws nothing or turns text round.
const SHAPED = String.raw`[[\p{L}\p{M}]&&[\p{scx=Arab}\p{scx=Deva}\p{scx=Beng}\p{scx=Knda}\p{scx=Mlym}\p{scx=Sinh}\p{scx=Telu}]]`;
const UNSEEN = new RegExp(
  String.raw`(\r?\n|\t|\p{RGI_Emoji}|(?<=${SHAPED})[\u200c\u200d](?=${SHAPED}))|[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{DI}\u2800]`,
  'gv',
);

/** Text in which each invisible or direction-changing character gives way to its code point. */
export function reveal(text: string): (string | TemplateResult)[] {
  const pieces: (string | TemplateResult)[] = [];
  let end = 0;
  for (const { 0: character, 1: ordinary, index } of text.matchAll(UNSEEN)) {
    if (ordinary) continue;
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    pieces.push(text.slice(end, index), html`<span class="unseen" dir="ltr">U+${code}</span>`);
    end = index + character.length;
  }
  return [...pieces, text.slice(end)];
}

export function hasUnseen(text: string): boolean {
  return reveal(text).length > 1;
}
