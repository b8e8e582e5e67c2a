// The integrations with the frameworks that they serve, over the real agent and a scripted planner.
export * as React from 'react';
export { createRoot } from 'react-dom/client';
export * as Vue from 'vue';
export { connectForms } from '../../web/integrations/forms/index.ts';
export * from '../../web/integrations/react/index.ts';
export { Host } from '../ui/scripted-page.ts';
