import { readFileSync } from 'node:fs';

/** MCP tools, one on each line. */
export const toolsIn = (file: string) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}
