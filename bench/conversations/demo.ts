// Terse, indirect and misspelt messages to the demo's own tools. Model-written and model-labelled.
import type { Args } from '../../core/types.ts';
import { type App, corrects, ends, says } from './apps/app.ts';
import { measure } from './measure.ts';

// The demo's store listens for other tabs.
Object.assign(globalThis, { addEventListener() {} });
const { store } = await import('../../web/site/demo/store.ts');
const { tools } = await import('../../web/site/demo/tools.ts');
const start = structuredClone(store.data);

const adds = (say: string, ...items: string[]): object => says(say, 'add_to_list', { items, list: 'Shopping' });
const single = (say: string, tool: string, args: Args = {}): object[] => [says(say, tool, args)];

const conversations = [
  [adds('add butter', 'butter'), corrects('no, margarine', 'add_to_list', { items: ['margarine'], list: 'Shopping' })],
  [adds('need rice and lentils', 'rice', 'lentils'), adds('onions too', 'onions'), says('undo', 'undo')],
  [adds("we've run out of olive oil", 'olive oil')],
  [adds('ad tomatoes to teh list', 'tomatoes')],
  [adds('buy batteries', 'batteries'), says('check it off', 'check_off', { items: [7] })],
  single('put call the plumber on my todo list', 'add_to_list', { items: ['call the plumber'], list: 'To-do' }),
  single('got the lemons', 'check_off', { items: [2] }),
  single('coffee done', 'check_off', { items: [3] }),
  single('tick off teh oat mlik', 'check_off', { items: [1] }),
  single('bought the first two', 'check_off', { items: [1, 2] }),
  single('I watered the plants', 'check_off', { items: [5] }),
  single('remvoe lemons', 'remove_item', { items: [2] }),
  single("don't need the coffee any more", 'remove_item', { items: [3] }),
  single('clear the checked items', 'remove_item', { items: [4] }),
  [says('whats left to buy', 'read_list', { list: 'Shopping' }), says('and to-do?', 'read_list', { list: 'To-do' })],
  single('shoping list', 'read_list', { list: 'Shopping' }),
  single('new list camping', 'create_list', { name: 'camping' }),
  single('note: wifi password is on the fridge', 'add_note', { text: 'wifi password is on the fridge' }),
  single('jot down parking level 3', 'add_note', { text: 'parking level 3' }),
  single('mkae a note that Sam owes me ten', 'add_note', { text: 'Sam owes me ten' }),
  single('my notes', 'read_notes'),
  single('what did I write about the bike', 'read_notes', { about: 'bike' }),
  [says('delte the bike note', 'delete_note', { note: 6 }), says('oops undo that', 'undo')],
  [
    says('timer 5 min', 'set_timer', { minutes: 5 }),
    corrects('make it 7', 'set_timer', { minutes: 7 }),
    says('stop it', 'cancel_timer', { timer: 8 }),
  ],
  single('wether in Lima', 'get_forecast', { city: 'Lima' }),
  [ends('hi', 'answer'), ends('what can u do', 'answer'), ends('thx', 'answer')],
].map((turns) => ({ turns }));

function freshTools(): ReturnType<App['tools']> {
  store.data = structuredClone(start);
  return tools;
}
await measure({ demo: { tools: freshTools, conversations } }, '2031-05-14T10:00:00Z');
