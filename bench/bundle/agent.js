// Works as most browser agents do: each prompt has the history, the page's elements and a new PNG screenshot.
import { chromium } from 'playwright-core';

const browser = await chromium.connectOverCDP(process.env.FAILLAB_CDP_URL);
const [page] = browser.contexts()[0].pages();
const history = [{ role: 'user', content: process.env.FAILLAB_INSTRUCTION }];
for (;;) {
  const image_url = { url: `data:image/png;base64,${(await page.screenshot()).toString('base64')}` };
  const content = [
    { type: 'text', text: await page.locator('body').ariaSnapshot() },
    { type: 'image_url', image_url },
  ];
  const body = JSON.stringify({ model: 'scripted', messages: [...history, { role: 'user', content }] });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: 'POST', body });
  const { message } = (await response.json()).choices[0];
  history.push(message);
  const { action, text } = JSON.parse(message.content);
  if (action === 'done') break;
  if (action === 'scroll') await page.mouse.wheel(0, 600);
  if (action === 'type') await page.getByRole('searchbox').pressSequentially(text, { delay: 50 });
  if (action === 'click') await page.getByRole('link', { name: text }).first().click();
}
await browser.close();
