// The script-tag build: the host and the elements in one file.

// These only set the order in that file. With like beside like, it gzips to over a kilobyte less.
import './elements/shared/styles.ts';
import './elements/agent/styles.ts';
import './elements/agent/overlay-styles.ts';
import './elements/confirm/styles.ts';
import './elements/memory/styles.ts';
import './elements/agent/strings.ts';
import './elements/confirm/strings.ts';
import './elements/memory/strings.ts';
import './index.ts';

export * from './elements/index.ts';
export * from './index.ts';
