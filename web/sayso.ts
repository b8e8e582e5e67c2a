// The script-tag build: the host and the elements in one file.
export * from './elements/index.ts';
export * from './host/index.ts';
