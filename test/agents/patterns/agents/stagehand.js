// Stagehand 3 as it comes. Its one argument is JSON: with `acts` it does each in turn, and without, its agent plans.
import { Stagehand } from '@browserbasehq/stagehand';

const { acts, variables } = JSON.parse(process.argv[2]);
const stagehand = new Stagehand({
  env: 'LOCAL',
  localBrowserLaunchOptions: { cdpUrl: process.env.FAILLAB_CDP_WS },
  model: { modelName: 'openai/scripted', apiKey: 'none', openaiEndpointFormat: 'chat' },
  disableAPI: true,
  disablePino: true,
  verbose: 0,
});
await stagehand.init();
if (acts) {
  for (const act of acts) await stagehand.act(act, { variables });
} else {
  const agent = stagehand.agent({ mode: 'dom' });
  console.log((await agent.execute({ instruction: process.env.FAILLAB_INSTRUCTION, maxSteps: 30 })).message);
}
await stagehand.close();
