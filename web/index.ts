// The entry `sayso`.
export * from './host/index.ts';
export { connectForms, type FormOptions } from './integrations/forms/index.ts';
