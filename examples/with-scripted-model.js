// Runs a command while a scripted model is being served, with OPENAI_BASE_URL set to it:
//   node examples/with-scripted-model.js SCRIPT COMMAND…
// SCRIPT exports a function from the last message, and the whole request, to the JSON to reply with.
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { contentOf, startScriptedModel } from '../dist/engine/scripted-model.js';

const [script, program, ...args] = process.argv.slice(2);
const { default: reply } = await import(pathToFileURL(script).href);
const model = await startScriptedModel((request) => ({
  text: JSON.stringify(reply(contentOf(request.messages.at(-1)), request)),
}));
const command = spawn(program, args, { stdio: 'inherit', env: { ...process.env, OPENAI_BASE_URL: model.url } });
const [code] = await once(command, 'exit');
await model.close();
process.exitCode = code ?? 1;
