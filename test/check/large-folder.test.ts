import { expect, test } from 'vitest';
import { checkSource } from '../../replay/check/check-source.ts';
import { Workspace } from '../support/workspace.ts';

test('a folder that is parsed in threads gives what a small one does', async () => {
  const space = Workspace.forTest();
  space.write('é.py', 'import os\ndef tap(x, y):\n    "日本"; os.system(f"adb shell input tap {x} {y}")');
  space.write('b.ts', 'export async function f(page, text) {\n  await page.keyboard.type(text);\n}');
  space.write('broken.py', 'def f(:');
  const small = await checkSource(space.folder);
  for (let n = 0; n < 70; n++) space.write(`plain/${n}.${n % 2 ? 'py' : 'js'}`, `x = ${n}`);
  const { defects, skipped, files } = await checkSource(space.folder);
  expect(small.defects.map(({ rule }) => rule)).toEqual(['typing-without-focus', 'ignored-status']);
  expect({ defects, skipped, files }).toEqual({ defects: small.defects, skipped: small.skipped, files: 72 });
});
