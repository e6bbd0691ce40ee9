import fs from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import script from '../../examples/desktop/script.js';
import { inPackage } from '../../recorder/package-root.ts';
import { onPath } from '../../recorder/programs.ts';
import { contentOf, startScriptedModel } from '../../tasks/scripted-model.ts';
import { click, hasDesktop, key, TEXT, typed } from '../recorder/surfaces/desktop/rig.ts';
import { Workspace } from '../support/workspace.ts';
import { pythonWith } from './install.ts';

const example = (name: string) => inPackage('examples/desktop', name);
const SUM = [...'7*6='].map((name) => click('button', name));
const PASTED = [click('textbox'), typed('a@b:_? '), key('Control+v'), key('Control+s')];
const env = { PYTHONDONTWRITEBYTECODE: '1' };

describe.skipIf(!hasDesktop || !onPath('xclip'))('on a private display', () => {
  let python: string;
  beforeAll(() => {
    python = pythonWith('pyautogui', fs.readFileSync(example('requirements.txt'), 'utf8').trim().split('\n'));
  });
  const agents = {
    xdotool: () => ['sh', example('with_xdotool.sh')],
    pyautogui: () => [python, example('with_pyautogui.py')],
  };

  test.each([
    ['xdotool', 'note.yaml', [click('textbox'), typed(TEXT), key('Control+s')]],
    ['xdotool', 'sum.yaml', SUM],
    ['pyautogui', 'note.yaml', PASTED],
    ['pyautogui', 'sum.yaml', SUM],
  ] as const)('%s does %s, and 20 of 20 replays of its actions pass', async (agent, task, actions) => {
    const workspace = Workspace.forTest();
    const run = await workspace.json(['record', example(task), '--', ...agents[agent]()], { env });
    expect(run).toMatchObject({ surface: 'desktop', outcome: 'passed', actions });
    const campaign = await workspace.json(['replay', run.id, '--mode', 'actions']);
    expect(campaign.runs.flatMap(({ divergences, problem }) => problem ?? divergences)).toEqual([]);
    expect(campaign).toMatchObject({ valid: 20, passed: 20, reproduced: 20 });
  });

  test('what pyautogui skips is not in the recording', async () => {
    const code = `import pyautogui; pyautogui.write(${JSON.stringify(TEXT)}); pyautogui.hotkey('ctrl', 's')`;
    const run = await Workspace.forTest().record(example('note.yaml'), [python, '-c', code]);
    expect(run).toMatchObject({ outcome: 'failed', silent: true, actions: [typed('a@b:_?  '), key('Control+s')] });
  });

  test('an agent with a scripted model replays from its cassette', async () => {
    const workspace = Workspace.forTest();
    const model = await startScriptedModel(({ messages }) => ({
      text: JSON.stringify(script(contentOf(messages.at(-1)!))),
    }));
    const command = ['record', example('note.yaml'), '--upstream', model.url, '--', python, example('agent.py')];
    const run = await workspace.json(command, { env }).finally(() => model.close());
    expect(run).toMatchObject({ outcome: 'passed', modelCalls: 4, actions: PASTED, findings: [] });
    const campaign = await workspace.json(['replay', run.id, '-n', '4'], { env });
    expect(campaign).toMatchObject({ mode: 'cassette', valid: 4, passed: 4, reproduced: 4 });
  });
});
