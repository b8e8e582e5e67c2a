// Conversations with five apps that no training data covers. Model-written and model-labelled.

import { hotel } from './apps/hotel.ts';
import { invoices } from './apps/invoices.ts';
import { plants } from './apps/plants.ts';
import { podcasts } from './apps/podcasts.ts';
import { shelter } from './apps/shelter.ts';
import { measure } from './measure.ts';

// A Wednesday.
await measure({ invoices, shelter, podcasts }, '2031-05-14T10:00:00Z');
// Written blind, and reported apart.
await measure({ plants, hotel }, '2031-05-14T10:00:00Z');
