import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { Peer } from './peer.ts';
import { Session } from './session.ts';

/** How long requests in hand may go on once the input has closed, as it does straight away after `echo … |`. */
const GRACE_MS = 2000;

export function serveCommand(): Command {
  return new Command('serve')
    .description('offer a host and its agents over JSON-RPC on standard input and output, until the input closes')
    .action(async () => {
      const peer = new Peer(process.stdout);
      const session = new Session(peer);
      await peer.listen(process.stdin, session.methods());
      await Promise.race([peer.answered(), sleep(GRACE_MS, undefined, { ref: false })]);
      await session.close();
    });
}
