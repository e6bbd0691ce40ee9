import { messageOf } from '../../core/errors.ts';
import { BrowserDriver } from './browser.ts';
import { runAgent } from './loop.ts';
import { chatModel } from './model.ts';

function setting(name: string): string {
  const value = process.env[name];
  if (!value)
    throw new Error(`${name} is not set. Start this agent with \`faillab record TASK -- node ${process.argv[1]}\`.`);
  return value;
}

try {
  const instruction = setting('FAILLAB_INSTRUCTION');
  const model = chatModel({
    baseUrl: setting('OPENAI_BASE_URL'),
    apiKey: process.env.OPENAI_API_KEY,
    // A real provider rejects this name, and so says that one must be chosen.
    model: process.env.OPENAI_MODEL || 'scripted',
  });
  const driver = await BrowserDriver.connect(setting('FAILLAB_CDP_URL'));
  try {
    console.log(await runAgent(instruction, model, driver, console.log));
  } finally {
    driver.close();
  }
} catch (error) {
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
  console.error(`Error: ${messageOf(error)}${cause}`);
  process.exit(1);
}
