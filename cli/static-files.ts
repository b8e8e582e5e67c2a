import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname, join, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
  '.wasm': 'application/wasm',
  '.webmanifest': 'application/manifest+json',
};

export function contentType(path: string): string {
  return TYPES[extname(path)] ?? 'application/octet-stream';
}

/** Answers as the plainest static host would: a content type, and no other header. `path` is still URL-encoded. */
export async function sendFile(
  folder: string,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const root = resolve(folder);
    const isIndex = path === '' || path.endsWith('/');
    const file = join(root, decodeURIComponent(path), isIndex ? 'index.html' : '');
    if (!file.startsWith(root + sep)) throw new Error('Outside the folder');
    const found = await stat(file);
    if (found.isDirectory()) {
      response.writeHead(301, { location: `./${path.split('/').at(-1)}/` }).end();
      return;
    }
    response.writeHead(200, { 'content-type': contentType(file), 'content-length': found.size });
    if (request.method === 'HEAD') response.end();
    else await pipeline(createReadStream(file), response);
  } catch {
    if (!response.headersSent) response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
  }
}
