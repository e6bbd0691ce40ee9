import { describe, expect, test } from 'vitest';
import { actionsOf, describeAction, summarizeAction } from '../../../../core/actions.ts';
import { effectsOf } from '../../../../recorder/taps/adb/effects.ts';
import { callsOf, isUnfinished, piecesOf, quoted } from '../../../../recorder/taps/adb/shell-script.ts';

function actionsIn(script: string) {
  const events = effectsOf(script).inputs.map(
    ({ input, afterMs }, index) => ({ type: 'input', id: index + 1, t: afterMs, input, via: 'device' }) as const,
  );
  return actionsOf(events).map((action) => describeAction(summarizeAction(action)));
}

describe('the gestures of a script', () => {
  test.each([
    ['input tap 10 20.5', ['click']],
    ['/system/bin/input touchscreen -d 0 tap 1 2', ['click']],
    ['cmd input tap 1 2', ['click']],
    ['input swipe 10 20 10 20 1000', ['click']],
    ['input swipe 10 900 10 200', ['drag']],
    ['input draganddrop 1 2 300 400 500', ['drag']],
    ['input motionevent DOWN 1 2; input motionevent MOVE 90 2; input motionevent UP 90 2', ['drag']],
    ['input text hello%sthere', ['type "hello there"']],
    ['input text hello there', ['type "hello"']],
    [String.raw`input text 'a;b'"&c"\ d`, ['type "a;b&c d"']],
    ['input text a; input keyevent 66', ['type "a"', 'key Enter']],
    ['input keyevent --longpress KEYCODE_BACK HOME 999', ['key GoBack', 'key GoHome', 'key Keycode999']],
    ['input keyevent --delay 67 KEYCODE_A KEYCODE_1 8', ['type "a11"']],
    ['input keycombination -t 50 113 29', ['key Control+a']],
    [`sh -c 'input tap 1 2 && input text "x y"'`, ['click', 'type "x y"']],
    ['am start -W -n com.shop/.Main --es q a:b', ['launch com.shop']],
    ['am start com.shop/.Main', ['launch com.shop']],
    ['am start -a android.settings.SETTINGS', ['launch android.settings.SETTINGS']],
    ["am start -a android.intent.action.VIEW -d 'shop://cart?a=1&b=2'", ['navigate shop://cart?a=1&b=2']],
    ['monkey -p com.shop -c android.intent.category.LAUNCHER 1', ['launch com.shop']],
    ["am broadcast -a ADB_INPUT_TEXT --es msg 'é 日本'", ['type "é 日本"']],
    [`am broadcast -a ADB_INPUT_B64 --es msg ${Buffer.from('é 日本').toString('base64')}`, ['type "é 日本"']],
    ['am broadcast -a ADB_INPUT_CHARS --eia chars 128568,33', ['type "😸!"']],
    ['am broadcast -a ADB_INPUT_CODE --ei code 67', ['key Backspace']],
    ['am broadcast -a ADB_INPUT_MCODE --eia mcode 4096,29', ['key Control+a']],
    ['am broadcast -a ADB_CLEAR_TEXT', ['type ""']],
  ])('%s', (script, actions) => expect(actionsIn(script)).toEqual(actions));

  test.each([
    'input tap 1',
    'input tap x y',
    'input swipe 1 2 3 4 0.5',
    "input text it's",
    'echo input tap 1 2',
    '# input tap 1 2',
    'wm size',
    'settings get secure default_input_method',
    'screencap -p | base64',
  ])('%s sends nothing', (script) => expect(effectsOf(script).inputs).toEqual([]));

  test('a long press lasts as long as it was asked to, after any sleep', () => {
    const { inputs } = effectsOf('sleep 0.5; input swipe 5 6 5 6 800');
    expect(inputs.map(({ afterMs }) => afterMs)).toEqual([500, 1300]);
  });

  test.each(['input tap $X 2', 'for i in 1 2; do input keyevent 67; done', 'true || input tap 1 2', 'monkey -p a 500'])(
    '%s is kept whole, since its gestures cannot be read',
    (script) => {
      expect(effectsOf(script)).toMatchObject({ unreadable: true, inputs: [{ input: { command: script } }] });
    },
  );

  test.each(['ime set a/.B', 'settings put system user_rotation 1', 'am force-stop a', 'cmd window size 1x2'])(
    '%s is kept for replay, and is no action',
    (script) => {
      expect(effectsOf(script).inputs).toHaveLength(1);
      expect(actionsIn(script)).toEqual([]);
    },
  );
});

test('a script says what use it makes of uiautomator, and whether it wipes', () => {
  expect(effectsOf('rm -f a; uiautomator dump a && cat a').automation).toBe('dump');
  expect(effectsOf('CLASSPATH=u2.jar app_process / com.wetest.uia2.Main').automation).toBe('server');
  expect(effectsOf('cat uiautomator').automation).toBeUndefined();
  expect(effectsOf('input tap 1 2; cmd package clear a').wipes).toBe(true);
  expect(effectsOf('for app in a b; do pm uninstall $app; done').wipes).toBe(true);
});

test('only a list that shares no shell state is taken apart', () => {
  expect(piecesOf("input tap 1 2 && input text 'a;b'\nsleep 1")).toEqual([
    { script: 'input tap 1 2', afterSuccess: false },
    { script: "input text 'a;b'", afterSuccess: true },
    { script: 'sleep 1', afterSuccess: false },
  ]);
  for (const script of ['cd /; ls', 'input tap 1 2 & input tap 3 4', 'ls; echo $?', 'ls || ls', 'ls | cat; ls']) {
    expect(piecesOf(script), script).toBeUndefined();
  }
});

test('a command that goes on in the next line is unfinished, and a broken one is not', () => {
  expect(["echo 'a\n", 'for i in 1; do\n', 'ls &&\n', 'ls \\\n', 'cat <<E\nx\n'].filter(isUnfinished)).toHaveLength(5);
  expect(['ls\n', 'ls )\n', 'echo \\\\\n', 'cat <<E\nE\n'].filter(isUnfinished)).toEqual([]);
});

test('a quoted word reaches the shell as it is', () => {
  const word = `it's $(a) "b"; c`;
  expect(callsOf(`echo ${quoted(word)}`)).toEqual([{ words: ['echo', word], certain: true }]);
});
