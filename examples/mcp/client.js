// An MCP client with no model, which fills in the form through Playwright MCP. It knows nothing of the lab.
// Usage: node client.js SERVER…   (with BOOKING_URL set, it goes to that page first)
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'room-booker', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command, args }));

async function use(name, input = {}) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const text = content.map((part) => part.text ?? '').join('\n');
  if (isError) throw new Error(text);
  return text;
}

try {
  if (process.env.BOOKING_URL) await use('browser_navigate', { url: process.env.BOOKING_URL });
  const page = await use('browser_snapshot');
  const the = (element) => ({ element, target: new RegExp(`${element}.*?\\[ref=(\\w+)\\]`).exec(page)[1] });
  await use('browser_type', { ...the('textbox "Name"'), text: 'Zoë' });
  await use('browser_select_option', { ...the('combobox "Room"'), values: ['Attic'] });
  await use('browser_click', the('checkbox "Projector"'));
  await use('browser_click', the('button "Book"'));
  await use('browser_take_screenshot');
  console.log('The room is booked.');
} finally {
  await client.close();
}
