import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Played, Step } from '../../bindings/scenario/steps.ts';
import { NOW } from '../forms/forms.ts';
import type { Client, Interface } from './interfaces.ts';

export interface Setting {
  through: Interface;
  /** For inputs and Node's hosts. */
  folder: string;
  hub: string;
  /** Processor time in place of the clock's. */
  cpu?: boolean;
}

const TICK_MS = 10;
let sessions = 0;

/** The processor time of every process that this one has started, ended ones included. Linux only. */
function descendantsMs(): number {
  const all = readdirSync('/proc').flatMap((id) => {
    try {
      const fields = readFileSync(`/proc/${Number(id)}/stat`, 'utf8').replace(/^.*\) /s, '');
      return { id: Number(id), fields: fields.split(' ').map(Number) };
    } catch {
      return [];
    }
  });
  const ticksOf = ({ id, fields }: (typeof all)[number]): number => {
    const [running, ended] = [fields[11] + fields[12], fields[13] + fields[14]];
    const children = all.filter((each) => each.fields[1] === id);
    return children.reduce((sum, child) => sum + ticksOf(child), ended + (id === process.pid ? 0 : running));
  };
  return TICK_MS * ticksOf(all.find(({ id }) => id === process.pid) as (typeof all)[number]);
}

/** One trial, at one size, through one interface. It has a memory of its own. */
export class Session {
  readonly through: Interface;
  /** Each row's times, in milliseconds. */
  readonly samples = new Map<string, number[]>();
  readonly #client: Client;
  readonly #setting: Setting;
  readonly #namespace = `bench-${++sessions}`;
  #isOpen = false;

  constructor(client: Client, setting: Setting) {
    [this.#client, this.#setting, this.through] = [client, setting, setting.through];
  }

  /** The step that opens a host and an agent. */
  opening(more: object = {}): Step {
    const { hub, folder } = this.#setting;
    const inPage = this.through === 'element' || this.through === 'page';
    const host = { hub, namespace: this.#namespace, ...(!inPage && { folder }) };
    return { do: 'open', with: { host, agent: { locale: 'en-US', timeZone: 'UTC', now: NOW }, ...more } };
  }

  /** The path of a new file with this text, or of a folder to write to. */
  path(name: string, text?: string): string {
    const path = join(this.#setting.folder, `${this.#namespace}-${name}`);
    if (text !== undefined) writeFileSync(path, text);
    return path;
  }

  /** Gives the last step's result. */
  async play<T>(...steps: Step[]): Promise<T> {
    return this.#resultOf(steps, await (await this.#client.hold(steps))());
  }

  /** The same, and adds the steps' time to the row as one sample. */
  async time<T>(row: string, ...steps: Step[]): Promise<T> {
    const { cpu } = this.#setting;
    const play = await this.#client.hold(steps);
    // In this order, so that reading the others' time is no part of this process's.
    const [others, own] = [cpu ? descendantsMs() : 0, process.cpuUsage()];
    const played = await play();
    const { user, system } = process.cpuUsage(own);
    const ms = cpu ? (user + system) / 1000 + descendantsMs() - others : played.reduce((sum, { ms }) => sum + ms, 0);
    this.samples.set(row, [...(this.samples.get(row) ?? []), ms]);
    return this.#resultOf(steps, played);
  }

  async end(): Promise<void> {
    if (this.#isOpen) await this.play({ do: 'close' });
    await this.#client.end();
  }

  #resultOf<T>(steps: Step[], played: Played[]): T {
    for (const [index, { fails, message }] of played.entries()) {
      const action = steps[index].do;
      if (fails) throw new Error(`The step "${action}" failed: ${message}`);
      if (action === 'open' || action === 'close') this.#isOpen = action === 'open';
    }
    return played.at(-1)?.gives as T;
  }
}
