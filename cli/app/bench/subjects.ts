/** The five applications, each put into a task's initial state. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { writeZip } from '../../../web/apps/documents/zip.ts';
import { gitea } from '../../../web/apps/gitea/adapter.ts';
import type { Observation } from '../../../web/apps/protocol.ts';
import { anyJson, conform, members, or, strings } from '../../../web/apps/shared/shape.ts';
import { encode } from '../../../web/apps/shared/text.ts';
import type { Scene } from '../../../web/apps/tasks/rules.ts';
import type { AppsPage } from '../browser.ts';
import { readJson } from '../files.ts';
import type { GiteaServer } from './gitea-server.ts';
import type { Subject } from './participants.ts';
import { rawDrawio, rawGitea, rawOds, rawSvg, rawWorkspace } from './raw.ts';
import { openRemotely } from './remote.ts';

export interface Stage {
  /** The initial states that it knows. */
  states: string[];
  open(state: string): Promise<{ subject: Subject; raw(final: Observation): Promise<Scene['elements']> }>;
}

type Initial = Record<string, unknown>;

const asBytes = (content: unknown): Uint8Array<ArrayBuffer> =>
  encode(typeof content === 'string' ? content : JSON.stringify(content));
const zipOf = (files: unknown): Uint8Array =>
  writeZip(
    new Map(
      Object.entries(conform(members, files, 'The initial state')).map(([path, content]) => [path, asBytes(content)]),
    ),
  );

const DOCUMENTS = {
  inkscape: { filename: 'drawing.svg', toBytes: asBytes, raw: rawSvg },
  libreoffice: { filename: 'spreadsheet.ods', toBytes: zipOf, raw: rawOds },
  drawio: { filename: 'diagram.json', toBytes: asBytes, raw: rawDrawio },
};

export const SOFTWARE = [...Object.keys(DOCUMENTS), 'jupyterlab', 'gitea'];

const workspaceShape = z.object({
  files: z.record(z.string(), anyJson),
  open_tabs: strings,
  active_file_by_state: or(z.record(z.string(), z.string()), {}),
});

export async function readInitial(folder: string, software: string): Promise<Initial> {
  const path = join(folder, `${software}.json`);
  if (!existsSync(path)) throw new Error(`${path} does not exist. Name the folder of initial states with --initial.`);
  return conform(members, await readJson(path), path);
}

export function documentStage(page: AppsPage, software: string, initial: Initial): Stage {
  if (software === 'jupyterlab') return workspaceStage(page, initial);
  const { filename, toBytes, raw } = DOCUMENTS[software as keyof typeof DOCUMENTS];
  return {
    states: [...Object.keys(initial), 'blank'],
    async open(state) {
      const subject = await openRemotely(page, filename, toBytes(initial[state] ?? initial.default));
      if (!Object.hasOwn(initial, state)) await subject.setup(state);
      return { subject, raw: async () => raw(await subject.saved()) };
    },
  };
}

function workspaceStage(page: AppsPage, initial: Initial): Stage {
  const { files, open_tabs, active_file_by_state: active } = conform(workspaceShape, initial, 'jupyterlab.json');
  // The adapter opens an archive at its first notebook, so the open tabs go first.
  const archive = zipOf({ ...Object.fromEntries(open_tabs.map((path) => [path, files[path]])), ...files });
  return {
    states: Object.keys(active),
    async open(state) {
      const subject = await openRemotely(page, 'workspace.zip', archive);
      for (const target of [...open_tabs, active[state]].filter(Boolean))
        await subject.execute({ action_type: 'navigate', target });
      return { subject, raw: async (final) => rawWorkspace(await subject.saved(), final) };
    },
  };
}

export function giteaStage(server: Omit<GiteaServer, 'close'>, initialStates: Initial): Stage {
  const subject = gitea({ ...server, initialStates });
  return {
    states: Object.keys(initialStates.states as object),
    async open(state) {
      await subject.setup(state);
      return { subject, raw: (final) => rawGitea(server, final) };
    },
  };
}
