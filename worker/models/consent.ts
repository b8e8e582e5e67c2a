import type { DownloadRequest } from '../../core/types.ts';
import type { Models } from './platform.ts';
import { Declined } from './resident.ts';
import type { AgentModels, Consent } from './types.ts';

export type AskPage = (request: DownloadRequest, signal?: AbortSignal) => Promise<boolean>;

/** Without `ask`, whatever the agent needs is downloaded. */
export function modelsForAgent(models: Models, ask?: AskPage): AgentModels {
  const { isWriterChosen } = models;
  const neverAsking: Consent | undefined = ask && (async () => false);

  function consentTo(purpose: DownloadRequest['purpose'], signal?: AbortSignal): Consent | undefined {
    const model = purpose === 'memory' ? 'embedder' : 'writer';
    return ask && (async () => ask({ model, purpose, bytes: (await models.status([model])).downloadBytes }, signal));
  }

  return {
    isWriterChosen,
    isReaderStored: () => models.isReaderStored(),
    loadReader: (job) => models.load(['reader'], job),
    async withWriter(purpose, work, signal) {
      if (purpose === 'model' && !isWriterChosen) return undefined;
      return models.withEngine(work, signal, consentTo(purpose, signal)).catch(ifDeclined);
    },
    withStoredWriter: (work, signal) => models.withEngine(work, signal, async () => false).catch(ifDeclined),
    async prepareWriter(work, job) {
      if (!isWriterChosen) return;
      await models
        .load(['writer'], job, neverAsking)
        .then(() => models.withEngine(work, job.signal, neverAsking))
        .catch(ifDeclined);
    },
    memoryConsent: (signal) => consentTo('memory', signal),
  };
}

function ifDeclined(error: unknown): undefined {
  if (error instanceof Declined) return undefined;
  throw error;
}
