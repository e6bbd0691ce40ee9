import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeElement, flatten } from '../../../../core/ui.ts';
import { inPackage } from '../../../../recorder/package-root.ts';
import { targetOf } from '../../../../recorder/surfaces/mobile/targets.ts';
import { parseSource } from '../../../../recorder/surfaces/mobile/ios/source.ts';
import { StandInPhone } from './stand-in-phone.ts';
import { toJson, toXml } from './stand-in-wda.ts';

const SAMPLES = inPackage('../shared/samples/wda');
const sample = (name: string) => fs.readFileSync(path.join(SAMPLES, name), 'utf8');

describe.skipIf(!fs.existsSync(SAMPLES))("other people's captures", () => {
  test('each gives every button that it shows, and none that it hides', () => {
    const files = fs.readdirSync(SAMPLES).filter((name) => name.endsWith('.xml'));
    expect(files).not.toEqual([]);
    for (const file of files) {
      const shown = sample(file).match(/<XCUIElementTypeButton [^>]*visible="true"/g) ?? [];
      const nodes = flatten(parseSource(sample(file)));
      expect(
        nodes.filter(({ role }) => role === 'button'),
        file,
      ).toHaveLength(shown.length);
      expect(nodes.length, file).toBeGreaterThan(10);
    }
  });

  test.each([
    ['settings-top.xml', 90, 270, "cell 'General'"],
    ['settings-keyboards.xml', 340, 410, "switch 'Smart Punctuation'"],
    ['signup-form.xml', 100, 210, "textbox 'password1'"],
  ])('in %s a touch at %d, %d reaches %s', (file, x, y, element) => {
    expect(
      describeElement(
        targetOf({ kind: 'pointer', phase: 'down', x, y }, { tree: parseSource(sample(file)), overlays: [] })!,
      ),
    ).toBe(element);
  });
});

test('XML and JSON give the same tree', () => {
  const screen = Object.assign(new StandInPhone(), { front: true, notes: ['a "b" &\n<c>'] }).screen();
  const tree = parseSource(toXml(screen));
  expect(tree.children).toMatchObject([
    { role: 'textbox', name: 'New note', id: 'draft', value: '', states: ['interactive', 'editable'] },
    { role: 'button', name: 'Save' },
    { role: 'text' },
    { role: 'list', children: [{ role: 'cell', name: 'a "b" &\n<c>' }] },
  ]);
  for (const json of [toJson(screen), JSON.stringify({ value: toJson(screen) })])
    expect(parseSource(json)).toEqual(tree);
});

test.each([null, '', {}, '<XCUIElementTypeApplication><cut'])('%j is refused', (source) => {
  expect(() => parseSource(source)).toThrow("WebDriverAgent's /source");
});
