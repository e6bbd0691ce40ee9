import { describe, expect, test } from 'vitest';
import { stepsOf } from '../../../../core/steps.ts';
import { framesOf } from '../../../support/video.ts';
import { Workspace } from '../../../support/workspace.ts';
import { adb, adbAgent, FORM, inWords } from './rig.ts';

describe.skipIf(!adb)('the real adb on the virtual phone', () => {
  test('is recorded with its targets and what it saw, and replayed', async () => {
    const workspace = Workspace.forTest();
    const task = workspace.task(FORM, {
      surface: 'mobile',
      oracle: [{ text: 'Sent a b&é' }, { js: 'field.value' }, { command: [adb, 'shell', 'input keyevent 224'] }],
    });
    const agent = adbAgent(
      workspace,
      `const [name, next, low] = [at('Name'), at('Next'), at('Low')];
      adb('shell', 'input tap ' + name + " && input text 'a%sb&'");
      adb('shell', 'input text 日本');
      adb('shell', 'input swipe ' + low + ' ' + low + ' 10; input keyevent DEL');
      adb('shell', 'ime enable com.android.adbkeyboard/.AdbIME; ime set com.android.adbkeyboard/.AdbIME');
      adb('exec-out', 'am broadcast -a ADB_CLEAR_TEXT');
      adb('shell', '-x', "am broadcast -a ADB_INPUT_TEXT --es msg 'a b&é'");
      const piped = pipe('echo one\\ninput tap ' + next + '\\ninput tap ' + next + '; echo two\\nexit 3\\n', 'shell');
      console.log(JSON.stringify([piped.stdout, piped.status]));
      adb('exec-out', 'screencap -p');
      adb('shell', 'screencap -p /sdcard/s.png');
      adb('pull', '/sdcard/s.png', 's.png');
      adb('push', 's.png', '/sdcard/copy.png');
      adb('shell', 'cat /sdcard/none');`,
    );
    const run = await workspace.record(task, agent);
    expect(run.outcome, workspace.output(run) + run.problem).toBe('passed');
    expect(inWords(run)).toEqual([
      "click textbox 'Name'",
      `type "a b&" into textbox 'Name'`,
      'type "日本"',
      expect.stringMatching(/^click (button '.'|application 'Keyboard')$/),
      "key Backspace in textbox 'Name'",
      `type "a b&é" into textbox 'Name'`,
      "click button 'Next'",
      "click button 'Send'",
    ]);
    expect(JSON.parse(workspace.output(run))).toEqual(['one\ntwo\n', 3]);
    expect(run.steps).toBe(run.actions.length);
    expect(run.warnings.filter((warning: string) => !warning.includes('model traffic'))).toEqual([]);

    const seen = (command: string) =>
      workspace.events(run, 'agent.observation').find((each) => each.command.startsWith(command))!;
    const [{ viewport, location }] = workspace.events(run, 'snapshot');
    expect(location).toMatch(/^[\w.]+\/[\w.]+$/);
    for (const command of ['screencap -p', 'pull /sdcard/s.png']) {
      expect(seen(command).content).toMatchObject([{ type: 'image', mime: 'image/png', ...viewport }]);
    }
    expect(String(workspace.lab.blobs.get(seen('uiautomator dump').blob!))).toMatch(/"Next".*<\/hierarchy>/s);
    expect(seen('push /sdcard/copy.png').isError).toBe(false);
    expect(seen('cat /sdcard/none')).toMatchObject({ isError: true, content: [{ text: /No such file/ }] });
    expect(workspace.events(run, 'value').at(-1)?.target.value).toBe('a b&é');
    const { before, after } = stepsOf(workspace.lab.events(run.id)).at(-1)!;
    const words = [before, after].map((snapshot) => String(workspace.lab.blobs.get(snapshot!.tree!)));
    expect(words.map((tree) => tree.includes('Sent a'))).toEqual([false, true]);
    expect(framesOf(run.video).length).toBeGreaterThan(2);

    const replay = await workspace.json(['replay', run.id, '--mode', 'actions', '-n', '1']);
    expect(replay).toMatchObject({ passed: 1, reproduced: 1, runs: [{ divergences: [] }] });
  });

  test('turns the screen, and the targets and the replay follow', async () => {
    const workspace = Workspace.forTest();
    const html = `${FORM}<button style="position: fixed; top: 0; left: 500px" onclick="out.textContent = 'Far'">Wide</button>`;
    const agent = adbAgent(
      workspace,
      `adb('shell', 'settings put system accelerometer_rotation 0');
      adb('shell', 'settings put system user_rotation 1');
      adb('shell', 'input tap ' + at('Wide'));`,
    );
    const run = await workspace.record(workspace.task(html, { surface: 'mobile', oracle: [{ text: 'Far' }] }), agent);
    expect([run.outcome, ...inWords(run)]).toEqual(['passed', "click button 'Wide'"]);
    const sizes = workspace.events(run, 'snapshot').map(({ viewport }) => viewport);
    expect(sizes.at(-1)).toEqual({ width: sizes[0].height, height: sizes[0].width });
    expect(await workspace.json(['replay', run.id, '--mode', 'actions', '-n', '1'])).toMatchObject({ reproduced: 1 });
  });

  test('is judged on the words that are drawn, scrolled to or not, and makes no claim of its own', async () => {
    const workspace = Workspace.forTest();
    const html = `<title>Titled</title><div role="button">Find <input style="width: 80%; height: 150px"></div>
      <button aria-label="Message sent">+</button><p style="margin-top: 3000px">Card declined</p>`;
    const words = { Find: true, 'Card declined': true, 'Message sent': false, zebra: false, Titled: false };
    const oracle = [...Object.keys(words).map((text) => ({ text })), { element: { role: 'textbox', value: 'zebra' } }];
    const agent = [adb!, 'shell', 'input tap 400 200; am broadcast -a ADB_INPUT_TEXT --es msg zebra'];
    const run = await workspace.record(workspace.task(html, { surface: 'mobile', oracle }), agent);
    expect(run.checks.map(({ ok }) => ok)).toEqual([...Object.values(words), true]);
    expect(run.claim).toBeNull();
  });
});
