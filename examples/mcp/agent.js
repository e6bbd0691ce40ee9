// A model with an MCP server's tools, in the usual loop. It knows nothing of the lab.
// Usage: node agent.js TASK SERVER…
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import OpenAI from 'openai';

const MAX_TURNS = 14;
const [task, command, ...args] = process.argv.slice(2);
const openai = new OpenAI({ apiKey: process.env.OPENAI_API_KEY ?? 'none' });
const client = new Client({ name: 'tool-loop', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command, args }));

const tools = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
  type: 'function',
  function: { name, description, parameters: inputSchema },
}));
const messages = [
  { role: 'system', content: 'Do the task in the browser, which is open at the right page. Then say how it went.' },
  { role: 'user', content: task },
];

async function use({ name, arguments: input }) {
  try {
    const { content } = await client.callTool({ name, arguments: JSON.parse(input) });
    return content.map((part) => part.text ?? `(${part.type} left out)`).join('\n');
  } catch (error) {
    return `Error: ${error.message}`;
  }
}

async function converse() {
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const model = process.env.OPENAI_MODEL ?? 'scripted';
    const [{ message }] = (await openai.chat.completions.create({ model, messages, tools })).choices;
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const call of message.tool_calls) {
      messages.push({ role: 'tool', tool_call_id: call.id, content: await use(call.function) });
    }
  }
  return `Stopped after ${MAX_TURNS} turns.`;
}

try {
  console.log(await converse());
} finally {
  await client.close();
}
