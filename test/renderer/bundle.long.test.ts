import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { exported, imported, servedTask, storedFailure } from '../replay/bundle/rig.ts';
import { emptyLab } from '../server/work/empty-lab.ts';
import { Workspace } from '../support/workspace.ts';
import { expectAccessible, textOf, useBrowser } from './app-page.ts';
import { button, field, region } from './record/journey.ts';

const open = useBrowser();

test('the export dialog gives the file only once it has shown what is in it', async () => {
  const { workspace, url } = await emptyLab();
  const id = storedFailure(workspace, [{ type: 'agent.output', stream: 'stdout', text: 'code plum-4417-fig\n' }]);
  const page = await open(`${url}#/runs/${id}`);
  await button(page, 'Export').click();
  const dialog = page.getByRole('dialog');
  await field(dialog, 'Largest size').fill('1KB');
  await button(dialog, 'Preview').click();
  await textOf(dialog.getByRole('alert')).toContain('does not fit in 1 KB');
  await field(dialog, 'Largest size').fill('');
  await button(dialog, 'Preview').click();
  await textOf(region(page, 'Preview')).toMatch(/Remains[^]*\.zip, \d+ KB/i);
  await field(dialog, 'Also redact').fill('DOOR=plum-4417-fig');
  expect(await button(dialog, 'Download').count()).toBe(0);
  await button(dialog, 'Preview').click();
  await textOf(region(page, 'Preview')).toContain('DOOR');
  await expectAccessible(page);
  const [download] = await Promise.all([page.waitForEvent('download'), button(dialog, 'Download').click()]);
  expect(download.suggestedFilename()).toBe(`sample-${id}.zip`);

  const other = Workspace.forTest();
  await imported(other.lab, await download.path());
  expect(other.output({ id })).toBe('code {secret:DOOR}\n');
});

test('Replay shows what an imported run would run, and runs it only once that is trusted', async () => {
  const from = Workspace.forTest();
  const { workspace, url } = await emptyLab();
  const setup = ['node', '-e', "fs.writeFileSync(process.env.FAILLAB_TASK_DIR + '/ran', '<b>')"];
  const id = storedFailure(from, [], servedTask(from, { setup, settle: 0.1 }));
  await imported(workspace.lab, (await exported(from, id)).file);
  const ran = path.join(path.dirname(workspace.lab.manifest(id)!.taskFile), 'ran');
  const page = await open(`${url}#/runs/${id}`);
  const shown = region(page, 'What would run');

  await button(page, 'Replay ×20').click();
  await textOf(shown).toMatch(/came in bug\.zip[^]*writeFileSync.*<b>/);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await shown.waitFor({ state: 'detached' });
  await button(page, 'Replay options').click();
  await field(page, 'Count').fill('1');
  await button(page, 'Start ×1').click();
  await shown.waitFor();
  expect([fs.existsSync(ran), workspace.lab.campaignIds()]).toEqual([false, []]);
  await button(page, 'Trust and run').click();
  await expect.poll(() => fs.existsSync(ran)).toBe(true);
});
