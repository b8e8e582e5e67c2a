import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { contentType, sendFile } from '../../cli/static-files.ts';

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;
/** A path that ends in `/` maps to a folder, and any other to that file's content. The longest match wins. */
export type Routes = Record<string, string | Handler>;

export interface Server {
  /** `http://127.0.0.1:<port>`. */
  origin: string;
  /** The same server as another site, `http://localhost:<port>`, for real cross-site frames. */
  otherSite: string;
  port: number;
  /** May be changed while the server runs. */
  routes: Routes;
  /** The paths asked for so far. */
  requests: string[];
  close(): Promise<void>;
}

/** A static host on loopback that sends no special headers, unless given some. */
export async function serve(routes: Routes, options: { headers?: Record<string, string> } = {}): Promise<Server> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    requests.push(pathname);
    for (const [name, value] of Object.entries(options.headers ?? {})) response.setHeader(name, value);
    const path = Object.keys(routes)
      .filter((route) => (route.endsWith('/') ? pathname.startsWith(route) : pathname === route))
      .sort((a, b) => b.length - a.length)[0];
    const target = routes[path];
    if (target === undefined) response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    else if (typeof target === 'function') target(request, response);
    else if (path.endsWith('/')) sendFile(target, pathname.slice(path.length), request, response);
    else response.writeHead(200, { 'content-type': contentType(path) }).end(target);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    origin: `http://127.0.0.1:${port}`,
    otherSite: `http://localhost:${port}`,
    port,
    routes,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
