import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { flatten, uiNodeSchema, type UiNode } from '../../../../core/ui.ts';
import { inPackage } from '../../../../recorder/package-root.ts';
import { parseWindows } from '../../../../recorder/surfaces/mobile/android/read-screen.ts';
import { targetOf } from '../../../../recorder/surfaces/mobile/targets.ts';
import { parseDump } from '../../../../core/uiautomator.ts';

const SAMPLES = inPackage('..', 'shared', 'samples', 'uiautomator');
const view = (kind: string, bounds: string, attributes = '', children = '') =>
  `<node class="android.widget.${kind}" package="com.shop" bounds="${bounds}" ${attributes}>${children}</node>`;
const dump = (views: string) =>
  `<hierarchy rotation="1">${view('FrameLayout', '[0,0][400,800]', '', views)}</hierarchy>`;
const touch = (tree: UiNode, x: number, y: number) =>
  targetOf({ kind: 'pointer', phase: 'down', x, y }, { tree, overlays: [] });

describe.skipIf(!fs.existsSync(SAMPLES))("real devices' dumps", () => {
  const read = (name: string) => fs.readFileSync(path.join(SAMPLES, name), 'utf8');

  test('every one is read, with all its words', () => {
    const names = fs.readdirSync(SAMPLES).filter((name) => name.endsWith('.xml'));
    expect(names).not.toEqual([]);
    for (const name of names) {
      const nodes = flatten(uiNodeSchema.parse(parseDump(read(name)).tree));
      const words = [...read(name).matchAll(/\s(?:text|content-desc)="([^"&]+)"/g)].map(([, text]) => text);
      expect(words, name).not.toEqual([]);
      expect(nodes.flatMap((node) => [node.name, node.value])).toEqual(expect.arrayContaining(words));
    }
  });

  test("a touch on a launcher's icon reaches that icon", () => {
    const { tree } = parseDump(read('launcher-api27.xml'));
    const { x, y } = flatten(tree).find(({ name }) => name === 'Chrome')!.box;
    expect(touch(tree, x + 20, y + 20)).toMatchObject({ role: 'button', name: 'Chrome' });
  });
});

test('views become roles, names, values and states', () => {
  const { tree, rotation } = parseDump(
    `WARNING: linker\n<?xml version='1.0' ?>${dump(
      view('EditText', '[0,0][400,50]', 'text="Search" hint="Search" focused="true" resource-id="com.shop:id/q"') +
        view('EditText', '[0,50][400,99]', 'text=" 007&#10;&#128568; &amp;lt;" content-desc="Note"') +
        view('Switch', '[0,100][50,150]', 'text="Wi-Fi" checkable="true" checked="true" enabled="false"') +
        view('TextView', '[0,0][0,0]', 'text="Hidden"'),
    )}UI hierchary dumped to: /dev/tty`,
  );
  expect(rotation).toBe(1);
  expect(tree).toMatchObject({
    role: 'window',
    name: 'com.shop',
    children: [
      {
        role: 'textbox',
        name: 'Search',
        value: '',
        id: 'com.shop:id/q',
        states: ['interactive', 'editable', 'focused'],
      },
      { role: 'textbox', name: 'Note', value: ' 007\n😸 &lt;', box: { x: 0, y: 50, width: 400, height: 49 } },
      { role: 'switch', name: 'Wi-Fi', states: ['interactive', 'disabled', 'checked'] },
    ],
  });
  expect(targetOf({ kind: 'text', text: 'a' }, { tree, overlays: [] })?.name).toBe('Search');
  expect(targetOf({ kind: 'key', phase: 'down', key: 'GoBack' }, { tree, overlays: [] })?.role).toBe('window');
});

test('a touch goes to the topmost view that takes touches', () => {
  const { tree } = parseDump(
    dump(
      view('LinearLayout', '[0,0][400,100]', 'clickable="true"', view('TextView', '[0,0][90,100]', 'text="Row"')) +
        view('ImageButton', '[300,50][400,150]', 'clickable="true" content-desc="Add"') +
        view('TextView', '[0,0][400,300]', 'text="Watermark"'),
    ),
  );
  expect(touch(tree, 10, 10)).toMatchObject({ role: 'button', name: 'Row' });
  expect(touch(tree, 350, 60)).toMatchObject({ role: 'button', name: 'Add' });
  expect(touch(tree, 10, 100)).toMatchObject({ role: 'text', name: 'Watermark' });
  expect(touch(tree, 10, 900)).toBeUndefined();
});

test('in a dump of all windows, a touch goes to the topmost one that holds it', () => {
  const window = (attributes: string, name: string, bounds: string, children = '') =>
    `<window ${attributes} bounds="${bounds}">${children}<hierarchy>${view('Button', bounds, `text="${name}"`)}</hierarchy></window>`;
  const menu = window('layer="1" title="Menu"', 'Copy', '[0,0][50,50]');
  const keyboard = window('layer="2" type="TYPE_INPUT_METHOD"', 'q', '[0,500][400,800]');
  const app = window('layer="0" active="true"', 'Buy', '[0,0][400,800]', menu);
  const screen = parseDump(`<displays><display id="0">${keyboard}${app}</display></displays>`);
  const at = (y: number) => targetOf({ kind: 'pointer', phase: 'down', x: 5, y }, screen);
  expect([5, 100, 600].map((y) => at(y)?.name)).toEqual(['Copy', 'Buy', 'q']);
  expect(at(600)?.within).toEqual([{ role: 'application', name: 'Keyboard' }]);
  expect(flatten(screen.tree).map(({ name }) => name)).toEqual(['com.shop', 'Buy']);
});

test.each([
  ['ERROR: could not get idle state.', /no tree: ERROR: could not get idle state/],
  ['', /printed nothing/],
  ['<hierarchy rotation="0"><node', /cut short/],
  ['<hierarchy><node></hierarchy>', /cannot be read/],
])('%j is no tree, and the error says why', (output, error) => expect(() => parseDump(output)).toThrow(error));

test('the foreground activity is found under a menu, and the keyboard only while it shows', () => {
  const app = 'mFocusedApp=ActivityRecord{1f u0 com.shop/.Cart t9}\n';
  const keyboard = 'InsetsSource id=3 type=ime frame=[0,900][720,1600] visibleFrame=[0,900][720,1600] visible=';
  expect(parseWindows(`mCurrentFocus=Window{2e u0 PopupWindow:77}\n${app}${keyboard}true`)).toEqual({
    activity: 'com.shop/com.shop.Cart',
    focus: 'PopupWindow:77',
    keyboard: { x: 0, y: 900, width: 720, height: 700 },
  });
  expect(parseWindows(`mCurrentFocus=null\n${app}${keyboard}false`)).toEqual({
    activity: 'com.shop/com.shop.Cart',
    focus: '',
  });
});
