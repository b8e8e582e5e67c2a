import type { Tool } from '../../host/index.ts';
import { addNote } from './tools/add-note.ts';
import { addToList } from './tools/add-to-list.ts';
import { cancelTimer } from './tools/cancel-timer.ts';
import { checkOff } from './tools/check-off.ts';
import { createList } from './tools/create-list.ts';
import { deleteList } from './tools/delete-list.ts';
import { deleteNote } from './tools/delete-note.ts';
import { getForecast } from './tools/get-forecast.ts';
import { readList } from './tools/read-list.ts';
import { readNotes } from './tools/read-notes.ts';
import { removeItem } from './tools/remove-item.ts';
import { setTimer } from './tools/set-timer.ts';
import { timeLeft } from './tools/time-left.ts';

export const tools: Tool<never>[] = [
  setTimer,
  timeLeft,
  cancelTimer,
  addToList,
  checkOff,
  removeItem,
  readList,
  createList,
  deleteList,
  addNote,
  readNotes,
  deleteNote,
  getForecast,
];
