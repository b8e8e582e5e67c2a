import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { SaysoError } from '../../../core/errors.ts';
import { findOnPath } from '../../chromium.ts';

export interface GiteaServer {
  baseUrl: string;
  token: string;
  close(): Promise<void>;
}

/** Where a Gitea from conda-forge is looked for, after PATH. */
export const GITEA_PREFIX: string = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sayso', 'gitea');
export const GITEA_ADVICE = `Put gitea on PATH, or run: micromamba create -y -p ${GITEA_PREFIX} -c conda-forge gitea`;

const START_MS = 90_000;

export function findGitea(): string | undefined {
  return findOnPath(['gitea', 'gitea.exe']) ?? [join(GITEA_PREFIX, 'bin/gitea')].find(existsSync);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Gitea declines to run as root. Where we are root, as in a container, it runs as nobody. */
function account(): { name: string; ids: { uid?: number; gid?: number } } {
  if (process.getuid?.() !== 0) return { name: userInfo().username, ids: {} };
  return { name: 'nobody', ids: { uid: 65534, gid: 65534 } };
}

function settings(folder: string, port: number): string {
  return `RUN_USER = ${account().name}
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
DISABLE_REGISTRATION = true
[cors]
ENABLED = true
ALLOW_DOMAIN = *
HEADERS = Content-Type,Authorization,Cache-Control,Pragma
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
MODE = file
LEVEL = Warn
`;
}

/** A new, empty server on loopback with one administrator. Closing it deletes everything. */
export async function startGitea(program: string, owner: string): Promise<GiteaServer> {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-gitea-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  try {
    const port = await freePort();
    const config = join(folder, 'app.ini');
    writeFileSync(config, settings(folder, port));
    const { ids } = account();
    if (ids.uid) {
      // nobody may be unable to reach the program where it lies, such as under /root.
      copyFileSync(program, join(folder, 'gitea'));
      for (const path of [folder, config]) chownSync(path, ids.uid, ids.uid);
    }
    const command = ids.uid ? join(folder, 'gitea') : program;
    const options = { ...ids, cwd: folder, env: { PATH: process.env.PATH, HOME: folder, USER: account().name } };
    const gitea = async (...args: string[]): Promise<string> =>
      (await promisify(execFile)(command, ['-c', config, ...args], options)).stdout;

    await gitea('migrate');
    const login = [
      '--username',
      owner,
      '--password',
      randomBytes(18).toString('hex'),
      '--email',
      `${owner}@example.com`,
    ];
    await gitea('admin', 'user', 'create', '--admin', '--must-change-password=false', ...login);
    const token = (
      await gitea('admin', 'user', 'generate-access-token', '--username', owner, '--scopes', 'all', '--raw')
    ).trim();

    const server = spawn(command, ['-c', config, 'web'], { ...options, stdio: 'ignore' });
    const ended = once(server, 'exit');
    const stop = (): boolean => server.kill('SIGKILL');
    process.once('exit', stop).once('exit', remove);
    const baseUrl = `http://127.0.0.1:${port}`;
    for (const deadline = Date.now() + START_MS; !(await answers(baseUrl)); await pause(100)) {
      if (server.exitCode === null && Date.now() < deadline) continue;
      stop();
      const log = join(folder, 'log/gitea.log');
      throw new SaysoError(
        'runtime',
        `Gitea did not start. ${existsSync(log) ? readFileSync(log, 'utf8').slice(-1000) : ''}`,
      );
    }
    async function close(): Promise<void> {
      process.off('exit', stop).off('exit', remove);
      stop();
      await ended;
      remove();
    }
    return { baseUrl, token, close };
  } catch (error) {
    remove();
    throw error;
  }
}

function answers(baseUrl: string): Promise<boolean> {
  return fetch(`${baseUrl}/api/v1/version`).then(
    ({ ok }) => ok,
    () => false,
  );
}
