import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Plugin } from 'vite';
import { RUNTIME } from '../node/paths.ts';
import { runtimeFiles } from '../node/runtime-files.ts';
import { sendFile } from './static-files.ts';

/** Text that is in the code that mounts the frame, and that no minifier changes. */
const HOST_MARK = 'Sayso runtime';

/** Puts `runtime/` beside whichever module Sayso ends up in, where `Host.open()` looks for it. */
export default function sayso(): Plugin {
  return {
    name: 'sayso',

    configureServer(server) {
      const files = runtimeFiles();
      server.middlewares.use((request, response, next) => {
        const { pathname } = new URL(request.url ?? '/', 'http://localhost');
        const file = files.find((name) => pathname.endsWith(`/runtime/${name}`));
        if (!file) return next();
        for (const [name, value] of Object.entries(server.config.server.headers ?? {})) {
          if (value !== undefined) response.setHeader(name, value);
        }
        sendFile(RUNTIME, file, request, response);
      });
    },

    generateBundle(_options, bundle) {
      if (this.environment?.config.consumer === 'server') return;
      const hosts = Object.values(bundle).filter((file) => file.type === 'chunk' && file.code.includes(HOST_MARK));
      for (const folder of new Set(hosts.map((chunk) => posix.dirname(chunk.fileName)))) {
        for (const file of runtimeFiles()) {
          const source = readFileSync(join(RUNTIME, file));
          this.emitFile({ type: 'asset', fileName: posix.join(folder, 'runtime', file), source });
        }
      }
    },
  };
}
