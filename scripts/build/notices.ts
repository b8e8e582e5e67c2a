import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const PACKAGE_FOLDER = /^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/;

const MODELS = `Sayso's reader is sentence-transformers/all-MiniLM-L12-v2 (Apache-2.0), trained further. Its examiner is
cross-encoder/nli-deberta-v3-xsmall (Apache-2.0), trained further. The model cards in train/ of Sayso's repository credit
the data that they were trained on.
`;

/** The licences of the libraries that a build has bundled, which must travel with it. */
export class Notices {
  readonly #folders = new Set<string>();

  plugin(): Plugin {
    return {
      name: 'sayso-notices',
      renderChunk: (_code, { moduleIds }) => {
        for (const id of moduleIds) for (const folder of id.match(PACKAGE_FOLDER) ?? []) this.#folders.add(folder);
      },
    };
  }

  toString(): string {
    return [MODELS, 'Sayso includes these libraries.\n', ...[...this.#folders].map(noticeOf).sort()].join('\n');
  }
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return `${[`== ${name} ${version} (${license}) ==`, ...texts].join('\n\n')}\n`;
}
