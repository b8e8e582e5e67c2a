// The script-tag build: the host and the elements in one file.

// These only set the order in that file. With like beside like, it gzips to over a kilobyte less.
import './elements/shared/styles.ts';
import './elements/agent/styles.ts';
import './elements/agent/overlay-styles.ts';
import './elements/confirm/styles.ts';
import './elements/memory/styles.ts';
import 'lit/directives/repeat.js';
import 'lit/directives/keyed.js';
import 'lit/directives/guard.js';
import './index.ts';
import './elements/agent/connection.ts';
import './elements/agent/conversation.ts';
import './elements/agent/strings.ts';
import './elements/confirm/strings.ts';
import './elements/memory/strings.ts';

export * from './elements/index.ts';
export * from './index.ts';
