// Serves the built site on loopback, as a static host with no special headers would.
import { createServer } from 'node:http';
import { join } from 'node:path';
import { sendFile } from '../cli/static-files.ts';
import { DIST } from '../node/paths.ts';

// Stored models belong to an origin, so the port stays the same from one start to the next.
const port = Number(process.env.PORT ?? 5173);

createServer((request, response) => {
  const [path] = (request.url ?? '/').split('?');
  sendFile(join(DIST, 'site'), path.slice(1), request, response);
})
  .on('error', (error) => {
    console.error(`Cannot serve on port ${port}: ${error.message}. Set PORT to choose another.`);
    process.exitCode = 1;
  })
  .listen(port, '127.0.0.1', () => console.log(`Sayso's demo is at http://localhost:${port}/`));
