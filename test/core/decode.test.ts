import { expect, test } from 'vitest';
import { decodeText } from '../../core/text/decode.ts';

const TEXT = 'Café ☕ 𝄞 \uFFFD\r\n';
const marked = (encoding: BufferEncoding) => Buffer.from(`\uFEFF${TEXT}`, encoding);

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', marked('utf8')],
  ['little-endian UTF-16', marked('utf16le')],
  ['big-endian UTF-16', marked('utf16le').swap16()],
])('%s is read', (_, bytes) => {
  expect(decodeText(bytes, 'a.txt')).toBe(TEXT);
});

test.each([
  ['a picture', Buffer.from('89504e470d0a1a0a0000000d', 'hex')],
  ['a Windows code page', Buffer.from('Café au lait', 'latin1')],
  ['UTF-16 without its mark', Buffer.from('plain', 'utf16le')],
  ['UTF-16 that was cut', marked('utf16le').subarray(0, -1)],
  ['UTF-32', Buffer.from('fffe000061000000', 'hex')],
])('%s is refused, with the fix', (_, bytes) => {
  expect(() => decodeText(bytes, 'a.txt')).toThrow(/^a\.txt is not text .* save it as UTF-8\.$/);
});
