// A small agent with a race: after each click it sleeps, and takes the page to be ready. `--settle` is the fix.
import { chromium } from 'playwright';

const browser = await chromium.connectOverCDP(process.env.FAILLAB_CDP_URL);
const [page] = browser.contexts()[0].pages();
const messages = [
  { role: 'system', content: 'Answer with {"action":"click","index":N}, or with {"action":"done"}.' },
  { role: 'user', content: process.env.FAILLAB_INSTRUCTION },
];

for (;;) {
  const buttons = page.getByRole('button');
  const listed = (await buttons.allInnerTexts()).map((name, index) => `[${index}] button "${name}"`);
  messages.push({ role: 'user', content: [...(await page.locator('p[id]').allInnerTexts()), ...listed].join('\n') });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
    body: JSON.stringify({ model: process.env.OPENAI_MODEL ?? 'scripted', messages }),
  });
  const [{ message }] = (await response.json()).choices;
  messages.push(message);
  const { action, index } = JSON.parse(message.content);
  if (action !== 'click') break;

  const { x, y, width, height } = await buttons.nth(index).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  messages.push({ role: 'user', content: `Clicked ${listed[index]}.` });
  if (process.argv.includes('--settle')) await page.locator('[aria-busy=true]').waitFor({ state: 'detached' });
  else await page.waitForTimeout(500);
}
await browser.close();
