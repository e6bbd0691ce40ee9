// Stagehand 3 as it comes. Only the browser's address is taken from the lab.
import { Stagehand } from '@browserbasehq/stagehand';

const stagehand = new Stagehand({
  env: 'LOCAL',
  localBrowserLaunchOptions: { cdpUrl: process.env.FAILLAB_CDP_WS },
  model: {
    modelName: `openai/${process.env.OPENAI_MODEL ?? 'scripted'}`,
    apiKey: process.env.OPENAI_API_KEY ?? 'none',
    openaiEndpointFormat: 'chat',
  },
  disableAPI: true,
  disablePino: true,
  verbose: 0,
});
await stagehand.init();
for (const step of ['Type "kettle" into Item', 'Choose "Express" for Delivery', 'Click Place order']) {
  const { success, message } = await stagehand.act(step);
  console.log(`${step}: ${message}`);
  if (!success) process.exitCode = 1;
}
await stagehand.close();
