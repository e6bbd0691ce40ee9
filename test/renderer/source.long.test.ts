import { expect, test } from 'vitest';
import { PYTHON } from '../check/agents.ts';
import { storeBuilt } from '../cli/stored-slips.ts';
import { BuiltRun, button as element, call } from '../diagnosis/built-run.ts';
import { servedLab } from '../server/stored-runs.ts';
import { Workspace } from '../support/workspace.ts';
import { expectAccessible, textOf, useBrowser } from './app-page.ts';
import { button, region } from './record/journey.ts';

const open = useBrowser();

test("the Source panel checks the agent's folder on request, and offers none for an imported run", async () => {
  const { lab, url } = await servedLab();
  const space = Workspace.forTest();
  space.write('a.py', PYTHON);
  const file = space.write('b.py', PYTHON.replace('click()', '$& # <b>bold</b>'));
  const crash = () =>
    new BuiltRun([element('Send', 100, 100)])
      .ask('[7] button "Send"', call('click', { index: 9 }))
      .print(`  File "${file}", line 4, in act\nIndexError\n`, 'stderr');
  const agent = { command: ['python3', 'b.py'], cwd: space.folder };
  const origin = { kind: 'bundle', file: 'bug.zip', importedAt: new Date().toISOString(), digest: '0' };
  const own = storeBuilt(lab, crash(), false, { agent });
  const imported = storeBuilt(lab, crash(), false, { agent, origin });

  const page = await open(`${url}#/runs/${own}`);
  await page.getByRole('tab', { name: 'Source' }).click();
  const field = page.getByRole('textbox', { name: "The agent's source" });
  await expect.poll(() => field.inputValue()).toBe(space.folder);
  await button(page, 'Check').click();
  await textOf(region(page, 'Can explain this run')).toMatch(
    /^[^.]*b\.py:4.*<b>bold<\/b>.*stack trace ends at b\.py:4/s,
  );
  await expectAccessible(page);
  await field.fill(`${space.folder}/nowhere`);
  await field.press('Enter');
  await textOf(page.getByRole('alert')).toContain('nowhere does not exist.');

  const offered = page.waitForResponse(/agentFolder/);
  await page.goto(`${url}#/runs/${imported}`);
  expect(await (await offered).json()).toBeNull();
  await textOf(page.getByRole('tabpanel')).toContain('name your own checkout');
});
