// A short MiniWoB++ agent for a tiny model: node agent.js line|json
// It has the checks that such agents tend to have and no more, so some of its slips go unreported.
import { chromium } from 'playwright';
import { listElements } from './elements.js';
import { STYLES } from './styles.js';

const MAX_STEPS = 6;
const style = STYLES[process.argv[2]];
const { FAILLAB_CDP_URL, FAILLAB_INSTRUCTION, FAILLAB_SEED, OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } =
  process.env;

async function ask(messages) {
  const response = await fetch(`${OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${OPENAI_API_KEY ?? 'none'}` },
    body: JSON.stringify({
      model: OPENAI_MODEL,
      messages,
      max_tokens: 32,
      temperature: 0.3,
      seed: Number(FAILLAB_SEED),
    }),
  });
  if (!response.ok) throw new Error(`The model server answered ${response.status}: ${await response.text()}`);
  return (await response.json()).choices[0].message.content?.trim() ?? '';
}

async function perform(page, { action, text }, { x, y }) {
  await page.mouse.click(x, y);
  if (action === 'type') await page.keyboard.type(text);
}

const browser = await chromium.connectOverCDP(FAILLAB_CDP_URL);
const [page] = browser.contexts()[0].pages();
const history = [];
for (let step = 1; ; step++) {
  if (await page.evaluate('WOB_DONE_GLOBAL')) {
    console.log('The episode is over.');
    break;
  }
  if (step > MAX_STEPS) {
    console.log(`Stopped after ${MAX_STEPS} steps.`);
    break;
  }
  const elements = await page.evaluate(listElements);
  const reply = await ask(style.messages({ task: FAILLAB_INSTRUCTION, elements, history }));
  console.log(`${step}: ${reply}`);
  const move = style.parse(reply);
  if (move?.action === 'done') break;
  const element = elements[move?.id];
  if (element) await perform(page, move, element);
  history.push(...style.remember(move, element));
  await page.waitForTimeout(200);
}
await browser.close();
