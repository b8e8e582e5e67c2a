import { expect, onTestFinished, test } from 'vitest';
import { Host } from '../../node/index.ts';
import { cachedModel, GRANITE } from '../support/hub.ts';
import { convertedModels } from '../support/real-model.ts';

test('composed text is marked as the model’s', async () => {
  const writing = await Host.open({ model: await cachedModel(GRANITE), folder: convertedModels('node') });
  onTestFinished(() => writing.close());
  const agent = await writing.agent();
  const text = { type: 'string' };
  await agent.registerTool({
    name: 'send_message',
    description: 'Send a message.',
    effect: 'state_changing',
    parameters: { type: 'object', properties: { to: text, body: text }, required: ['to', 'body'] },
    compose: ['body'],
    handler() {},
  });
  const [call] = (await agent.plan('Send Ines a message thanking her for the flowers')).calls;
  expect(call.arguments.to).toBe('Ines');
  expect(call.arguments.body).toMatch(/thank.*flowers/is);
  expect(call.ungrounded).toEqual(['/body']);
  expect((await agent.plan('Send a message to Ines')).missing.parameters).toEqual(['body']);
});
