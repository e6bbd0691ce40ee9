import { expect, onTestFinished, test } from 'vitest';
import { inPackage } from '../../../recorder/package-root.ts';
import { call, click, decide, finish, type, type Move } from '../../../tasks/library/moves.ts';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import { Workspace } from '../../support/workspace.ts';

const AGENT = [process.execPath, inPackage('dist/engine/reference-agent.js')];

const PAGE = `<script>var got = []</script>
  <p style="position: relative"><button onclick="got.push('covered')">Covered</button>
    <span aria-label="Chat bubble" style="position: absolute; inset: -5px"></span></p>
  <button onclick="got.push(prompt('Your name?'))">Ask</button>
  <div contenteditable aria-label="Draft" oninput="got.push(this.textContent)"></div>
  <div style="height: 60px; overflow: auto"><p style="height: 200px"></p><button onclick="got.push('deep')">Deep</button></div>
  <iframe title="Payment" style="margin: 50px; border: 9px solid"
    srcdoc="<input aria-label=Card oninput=parent.got.push(this.value)>"></iframe>`;

test('with its guards on, the agent names a cover, answers a prompt, and reaches into editors, areas and frames', async () => {
  const moves: Move[] = [
    click('button "Covered"'),
    click('button "Ask"'),
    () => call('type', { text: 'Guest' }),
    click('button "OK"'),
    type(/"Draft"/, 'Hello'),
    click('button "Deep"'),
    type('textbox "Card"', '{{card}}'),
    () => call('key', { key: 'Banana' }),
  ];
  const screens: string[] = [];
  const model = await startScriptedModel(
    decide((view) => {
      screens.push(view.screen);
      return (moves[view.results.length] ?? finish('Done.'))(view);
    }),
  );
  onTestFinished(() => model.close());
  const workspace = Workspace.forTest();
  const task = workspace.task(PAGE, { oracle: [{ js: "String(got) === 'Guest,Hello,deep,4000-17'" }] });
  const run = await workspace.record(task, [...AGENT, '--secret', 'card=4000-17'], '--upstream', model.url);

  const output = workspace.output(run);
  expect(run.outcome, output).toBe('passed');
  expect(output).toContain('Step 1: Error: That element is covered by "Chat bubble"');
  expect(output).toContain('Step 8: Error: "Banana" is not a key');
  expect(screens[2]).toContain('Open dialog "prompt":\nYour name?');
  expect(screens.at(-1)).toContain('textbox "Card" value="{{card}}" focused (in the frame)');
});
