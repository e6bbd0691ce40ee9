import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { describeAction } from '../../core/actions.ts';
import type { Run } from '../../core/run.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { findAdb } from '../../recorder/surfaces/mobile/android/adb-server.ts';
import { contentOf, startScriptedModel } from '../../tasks/scripted-model.ts';
import { Workspace } from '../support/workspace.ts';
import { pythonWith } from './install.ts';

const example = (name: string) => inPackage('examples', 'android', name);
const python = () => pythonWith('adbutils', fs.readFileSync(example('requirements.txt'), 'utf8').trim().split('\n'));
const WRITING = ["click button 'New note'", "click textbox 'Title'", `type "Buy tea & milk" into textbox 'Title'`];

async function expectTwentyReplays(space: Workspace, run: Run, mode: string, actions: string[]) {
  expect(run, space.output(run)).toMatchObject({ outcome: 'passed', findings: [] });
  expect(run.actions.map(describeAction)).toEqual(actions);
  const seen = space.events(run, 'agent.observation').flatMap(({ content }) => content);
  expect(seen).toContainEqual(expect.objectContaining({ type: 'image', mime: 'image/png' }));
  expect(seen).toContainEqual({ type: 'text', text: expect.stringContaining('<hierarchy') });

  const campaign = await space.json(['replay', run.id, '--mode', mode]);
  expect(campaign.runs.map(({ outcome, problem }: Run) => problem ?? outcome)).toEqual(Array(20).fill('passed'));
  expect(campaign).toMatchObject({ mode, valid: 20, passed: 20, reproduced: 20 });
  for (const replay of campaign.runs) expect(replay).toMatchObject({ actions: run.actions, divergences: [] });
}

describe.skipIf(!findAdb())('on the virtual phone', () => {
  test.skipIf(process.platform === 'win32')('the real adb passes 20 of 20 actions replays', async () => {
    const space = Workspace.forTest();
    const run = await space.record(example('task.yaml'), ['sh', example('with_adb.sh')]);
    const actions = [
      "click button 'Notes'",
      ...WRITING,
      "key GoBack in window 'lab.phone.notes'",
      "click button 'Save'",
    ];
    await expectTwentyReplays(space, run, 'actions', actions);
  });

  test('adbutils passes 20 of 20 actions replays', async () => {
    const space = Workspace.forTest();
    const run = await space.record(example('task.yaml'), [python(), example('with_adbutils.py')]);
    await expectTwentyReplays(space, run, 'actions', ['launch lab.phone.notes', ...WRITING, "click button 'Save'"]);
  });

  test('an agent with a scripted model replays 20 of 20 from its cassette', async () => {
    const space = Workspace.forTest();
    const agent = [python(), example('agent.py')];
    const { default: reply } = await import(example('script.js'));
    const model = await startScriptedModel((request) => ({
      text: JSON.stringify(reply(contentOf(request.messages.at(-1)!), request)),
    }));
    const run = await space.record(example('task.yaml'), agent, '--upstream', model.url).finally(() => model.close());
    expect(run).toMatchObject({ steps: 6, modelCalls: 6, warnings: [], claim: { kind: 'success' } });
    await expectTwentyReplays(space, run, 'cassette', ["click button 'Notes'", ...WRITING, "click button 'Save'"]);
  });
});
