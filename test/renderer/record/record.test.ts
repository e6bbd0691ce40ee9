import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { joinCommand } from '../../../core/join-command.ts';
import { inPackage } from '../../../recorder/package-root.ts';
import { DEMO } from '../../../replay/bundled.ts';
import { loadTask } from '../../../tasks/load-task.ts';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import { expectAccessible, textOf, useBrowser } from '../app-page.ts';
import { emptyLab } from '../../server/work/empty-lab.ts';
import { button, field, region, watchReplayAndRead } from './journey.ts';

const open = useBrowser();

test('write a task, record an agent on it, replay the run and read its finding', async () => {
  const { workspace, url } = await emptyLab();
  const model = await startScriptedModel(DEMO.script);
  onTestFinished(() => model.close());
  const page = await open(`${url}#/record`);
  await textOf(page.getByRole('form')).toContain('The model is a script');
  await page.getByRole('link', { name: 'New task' }).click();
  const form = page.getByRole('form', { name: 'Task' });

  await field(form, 'Name').fill('greet');
  await field(form, 'Timeout').fill('soon');
  await textOf(form).toContain('Write a duration');
  await button(form, 'Save').click();
  await textOf(form).toContain('This is required.');
  await expectAccessible(page);
  await field(form, 'Timeout').fill('');
  await field(form, 'Instruction').fill('Send "hello" to the Support channel.');
  await field(form, 'Starts on').selectOption('A folder of pages');
  await field(form, 'Text').fill('Message sent');
  await field(form, 'Page').fill('index.html?seed=1');
  await page.reload();
  await form.getByTitle('The folder to serve').click();
  const chooser = page.getByRole('dialog');
  await field(chooser, 'Path').fill(inPackage('tasks/demo'));
  await page.keyboard.press('Enter');
  await button(chooser, 'site').click();
  await expect.poll(() => field(chooser, 'Path').inputValue()).toBe(inPackage('tasks/demo/site'));
  await button(chooser, 'Use this folder').click();
  await page.keyboard.press('Control+s');

  await field(page, "Agent's command").fill('no-such-agent --flag');
  await textOf(page.getByRole('form')).toContain('"no-such-agent" was not found');
  expect(loadTask(path.join(workspace.lab.folder, 'tasks/greet.yaml')).task).toEqual({
    id: 'greet',
    surface: 'web',
    instruction: 'Send "hello" to the Support channel.',
    start: { serve: inPackage('tasks/demo/site'), page: 'index.html?seed=1' },
    oracle: [{ text: 'Message sent' }],
  });
  await field(page, "Agent's command").fill(joinCommand(DEMO.agent));
  await field(page, "Agent's folder").fill(workspace.folder);
  await field(page, "Model's address").fill(model.url);
  await textOf(page.getByRole('note', { name: 'Model traffic' })).toBe(`Model traffic goes to ${model.url}.`);
  await expectAccessible(page);
  await button(page, 'Start recording').click();
  await watchReplayAndRead(page);

  await button(page, 'Replay ×20').click();
  const underWay = page.getByRole('group', { name: 'Under way' });
  await textOf(underWay).toMatch(/\d+ of 20 ended/);
  await button(underWay, 'Cancel').click();
  await underWay.waitFor({ state: 'detached' });
});

async function drop(page: Page, name: string, content: string) {
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content] as const,
  );
  await page.dispatchEvent('main', 'dragover', { dataTransfer });
  await page.getByText('Drop to open').waitFor();
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

test('keys, themes and dropped files work on any page, and a task on the own screen asks first', async () => {
  const { workspace, url, call } = await emptyLab();
  const page = await open(url);
  await page.getByRole('contentinfo').getByText('all keys').waitFor();
  await page.keyboard.press('N');
  await button(page, 'Start recording').waitFor();
  await page.keyboard.press('?');
  await textOf(page.getByRole('dialog')).toMatch(/edit the task.*new task.*go to Runs/s);
  await expectAccessible(page);
  // Neither a dialog nor a text field lets a key through to the page.
  await page.keyboard.press('n');
  await page.keyboard.press('Escape');
  await field(page, 'Seed').pressSequentially('n?T');
  expect([await field(page, 'Seed').inputValue(), await page.getByRole('dialog').count()]).toEqual(['n?T', 0]);

  await button(page, 'Theme: system').click();
  await button(page, 'Theme: light').click();
  await page.reload();
  await button(page, 'Theme: dark').waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(25, 27, 31)');

  await drop(page, 'notes.docx', '');
  await textOf(page.getByRole('alert').last()).toMatch(/cannot open notes\.docx\. It opens tasks \(\.yaml/);
  await drop(page, 'mine.yaml', 'surface: desktop\ninstruction: Look.\nstart: { display: host }\nsettle: 1s\n');
  await textOf(region(page, 'The file')).toContain('settle: 1s');
  await button(page, 'Save').click();
  await field(page, "Agent's command").fill(joinCommand([process.execPath, '-v']));
  expect(fs.readdirSync(path.join(workspace.lab.folder, 'tasks'))).toEqual(['mine.yaml']);
  await button(page, 'Start recording').click();
  await textOf(page.getByRole('dialog')).toContain('This task uses your own screen');
  await button(page.getByRole('dialog'), 'Cancel').click();
  expect(await call('jobs')).toEqual([]);
});
