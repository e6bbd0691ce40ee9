import { expect, test } from 'vitest';
import { describeAction } from '../../core/actions.ts';
import { APP } from '../recorder/surfaces/ios/stand-in-phone.ts';
import { startStandInWda } from '../recorder/surfaces/ios/stand-in-wda.ts';
import { Workspace } from '../support/workspace.ts';
import { pythonWith } from './install.ts';

const AGENT = `
import os
import wda

client = wda.Client(os.environ["DEVICE_URL"])
client.home()
with client.session("${APP}") as app:
    app.screenshot(format="raw")
    assert "New note" in app.source()
    field = app(className="TextField").get()
    field.set_text("wrong")
    field.clear_text()
    app.send_keys("a@b:_? é 日本")
    app(name="Save").get().click()
    app.alert.click("Add it")
    app.swipe(200, 700, 200, 400)
`;

test('facebook-wda on a stand-in WebDriverAgent is recorded, and passes 20 of 20 replays', async () => {
  const python = pythonWith('facebook-wda', ['facebook-wda==1.5.4']);
  const [space, { url }] = [Workspace.forTest(), await startStandInWda()];
  const oracle = [{ text: 'a@b:_? é 日本' }, { text: '1 saved, 1 swiped' }];
  const task = space.write(
    'task.json',
    JSON.stringify({ surface: 'mobile', instruction: 'Keep a note.', start: { wda: url }, oracle }),
  );
  const run = await space.record(task, [python, space.write('agent.py', AGENT)]);

  expect(run.outcome, space.output(run)).toBe('passed');
  expect(run.actions.map(describeAction)).toEqual([
    'key GoHome in an unnamed window',
    `launch ${APP}`,
    `type "wrong" into textbox 'New note'`,
    `type "a@b:_? é 日本" into textbox 'New note'`,
    "click button 'Save'",
    "accept-dialog button 'Add it'",
    'drag an unnamed list',
  ]);
  expect(await space.json(['replay', run.id])).toMatchObject({ mode: 'actions', passed: 20, reproduced: 20 });
});
