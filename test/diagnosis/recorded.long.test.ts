import { expect, onTestFinished, test } from 'vitest';
import { inPackage } from '../../recorder/package-root.ts';
import { startScriptedModel, type ScriptedReply } from '../../tasks/scripted-model.ts';
import { Workspace } from '../support/workspace.ts';

const UNGUARDED = ['--without', 'target-grounding-error,progress-check-failure,observation-hallucination'];
const REFERENCE_AGENT = [process.execPath, inPackage('dist/engine/reference-agent.js'), ...UNGUARDED];
const NOTHING = { outcome: 'failed', findings: [], notes: [] };

const use = (name: string, args: Record<string, unknown>): ScriptedReply => ({
  toolCalls: [{ name, arguments: args }],
});
const click = (index: number) => use('click', { index });

/** The oracle never holds, so that no run is excused for having passed. */
async function record(html: string, replies: ScriptedReply[], agentCode?: string) {
  const workspace = Workspace.forTest();
  const model = await startScriptedModel(() => replies.shift() ?? use('done', { success: false, summary: 'Stopped.' }));
  onTestFinished(() => model.close());
  const task = workspace.task(html, { oracle: [{ js: 'false' }] });
  return workspace.record(task, agentCode ? workspace.agent(agentCode) : REFERENCE_AGENT, '--upstream', model.url);
}

test('a clear sheet over a button is a grounding error', async () => {
  const run = await record('<button>Save</button><div style="position: fixed; inset: 0"></div>', [click(1)]);
  expect(run).toMatchObject({ primary: 'target-grounding-error', findings: [{ step: 1, target: 'Save' }] });
});

test('clicks that an icon, a label or a wrapper takes are sound', async () => {
  const html = `<button><svg width="40" height="40" role="img" aria-label="Star"><rect width="40" height="40"/></svg></button>
    <p style="position: relative"><input type="checkbox" id="terms">
      <label for="terms" style="position: absolute; inset: 0; padding-left: 30px">Agree</label></p>
    <span onclick="this.after('Opened')" style="padding: 9px"><button style="pointer-events: none">Open</button></span>`;
  const run = await record(html, [click(1), click(2), click(3)]);
  expect(run.actions.filter(({ type }: { type: string }) => type === 'click')).toHaveLength(3);
  expect(run).toMatchObject(NOTHING);
});

const CLOCK = `<p id="clock"></p><script>setInterval(() => (clock.textContent = new Date().toISOString()), 30)</script>`;

test('pressing a dead button beside a running clock is a loop', async () => {
  const run = await record(`<button>Load more</button>${CLOCK}`, Array(4).fill(click(1)));
  expect(run).toMatchObject({ primary: 'progress-check-failure', findings: [{ step: 1 }] });
});

test('raising a quantity, then scrolling down a list, is not', async () => {
  const rows = Array.from({ length: 200 }, (_, row) => `<p>Row ${row}</p>`).join('');
  const html = `<button onclick="quantity.textContent++">+</button><span id="quantity">0</span>${CLOCK}${rows}`;
  const run = await record(html, [...Array(5).fill(click(1)), ...Array(5).fill(use('scroll', { pixels: 400 }))]);
  expect(run).toMatchObject({ ...NOTHING, steps: 11 });
});

const CARELESS_AGENT = `
  const tools = [{ type: 'function', function: { name: 'tap' } }, { type: 'function', function: { name: 'done' } }];
  const messages = [{ role: 'user', content: 'Press Save.' }];
  for (;;) {
    const body = JSON.stringify({ model: 'scripted', messages, tools });
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', headers, body });
    const { message } = (await response.json()).choices[0];
    const [{ id, function: call }] = message.tool_calls;
    if (call.name === 'done') break;
    if (call.name === 'tap') await page.getByText(JSON.parse(call.arguments).label).click();
    messages.push(message, { role: 'tool', tool_call_id: id, content: 'ok' });
  }`;

test('an unknown tool is a finding if the agent drops it, and a note if it says so', async () => {
  const html = '<button>Save</button>';
  const wrong = () => [use('tap_button', { label: 'Save' })];
  const claimed = [...wrong(), use('done', { success: true })];
  expect(await record(html, claimed, CARELESS_AGENT)).toMatchObject({ primary: 'tool-schema-mismatch', silent: true });
  expect(await record(html, wrong())).toMatchObject({ findings: [], notes: [{ pattern: 'tool-schema-mismatch' }] });
  expect(await record(html, [use('tap', { label: 'Save' })], CARELESS_AGENT)).toMatchObject(NOTHING);
});
