// How a request's time grows with the page's list. The two sizes take turns, so that load on the machine hits both.
import { Host } from '../../node/index.ts';
import { IDS, object, type Row, Screen, TEXT, WHOLE } from './apps/app.ts';

const [SIZES, ROUNDS] = [[50, 5000], 19];
const VERBS = 'Repair Inspect Paint Replace Clean Measure Order Label Move Seal'.split(' ');
const PARTS = 'boiler gutter window fence stairs lift roof drain socket door carpet alarm shelf'.split(' ');
const CREW = ['Ada Nwosu', 'Bruno Silva', 'Chen Wei', 'Dalia Haddad'].map((label) => ({ value: label, label }));

function rowsOf(count: number): Row[] {
  return Array.from({ length: count }, (_, id) => ({
    id,
    label: id === 31 ? 'Tune the piano' : `${VERBS[id % 10]} the ${PARTS[id % 13]} in flat ${id}`,
    owner: CREW[id % 17 === 0 && id < 50 ? 0 : 1 + (id % 3)].label,
    status: ['open', 'waiting', 'done'][id % 3],
    cost: 20 + id,
    due: new Date(Date.UTC(2031, 0, 1 + (id % 300))).toISOString().slice(0, 10),
  }));
}

/** Each round words them anew, so that the reader has nothing cached. */
const requestsOf = (ending: string): Record<string, string> => ({
  name: `Open the piano job${ending}`,
  position: `Open the third one${ending}`,
  fields: `Close all of Ada's jobs${ending}`,
  extreme: `Open the cheapest job${ending}`,
});
const ENDINGS = [
  '',
  ' please',
  ' now',
  ' for me',
  ', thanks',
  ' right away',
  ' next',
  ' quickly',
  ' now please',
  ' for me please',
];

const MARKS = ['', '.', '!', '!!', '..', '...', '!!!', ' :)'];

const host = await Host.open({ threads: 1 });
const pages = [];
for (const size of SIZES) {
  const screen = new Screen(rowsOf(size));
  const [job, jobs, owner] = [screen.choices, screen.choices, () => CREW];
  const agent = await host.agent({ now: '2031-05-14T10:00:00Z' });
  const tools = [
    { name: 'open_job', description: 'Open a job.', parameters: object({ job: WHOLE }), choices: { job } },
    { name: 'close_jobs', description: 'Close jobs.', parameters: object({ jobs: IDS }), choices: { jobs } },
    {
      name: 'assign_jobs',
      description: 'Assign jobs to someone.',
      parameters: object({ jobs: IDS, owner: TEXT }),
      choices: { jobs, owner },
    },
    {
      name: 'set_cost',
      description: 'Set the cost of a job.',
      parameters: object({ job: WHOLE, cost: WHOLE }),
      choices: { job },
    },
  ];
  for (const tool of tools) await agent.registerTool({ ...tool, ...screen.changes(() => {}) } as never);
  pages.push({ screen, agent });
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
for (const isChanging of [false, true]) {
  const times: Record<string, number[][]> = {};
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [i, { screen, agent }] of pages.entries()) {
      // Trailing marks make the words differ between the sizes and the two passes, too.
      for (const [kind, request] of Object.entries(
        requestsOf(
          ENDINGS[round % ENDINGS.length] + MARKS[(round < ENDINGS.length ? 0 : 4) + 2 * Number(isChanging) + i],
        ),
      )) {
        if (isChanging) screen.rows[40].cost = Number(screen.rows[40].cost) + 1;
        const before = process.cpuUsage();
        const { calls } = await agent.plan(request);
        const { user, system } = process.cpuUsage(before);
        times[kind] ??= SIZES.map(() => []);
        if (round > 2 && calls.length > 0) times[kind][i].push((user + system) / 1000);
      }
    }
  }
  console.log(isChanging ? 'The list changes before every request' : 'The list stays the same');
  for (const [kind, [few, many]] of Object.entries(times)) {
    const figures = `${median(few)?.toFixed(0)} ms of CPU with 50, ${median(many)?.toFixed(0)} with 5,000`;
    console.log(
      `  ${kind.padEnd(8)}  ${(median(many) / median(few)).toFixed(2)}×  ${figures} (${few.length} and ${many.length} runs)`,
    );
  }
}
await host.close();
