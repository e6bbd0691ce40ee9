// The kinds of failure that need more than dropping actions, in a real browser.
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { closeServer, listenOnLoopback } from '../../../recorder/loopback.ts';
import { Workspace } from '../../support/workspace.ts';
import { shop, SHOP_ORACLE, webAgent } from './shop.ts';

const PRESSES = ['Wrap', 'Express', 'Order', 'Like'];
const numbers = ({ kept }) => kept.map(({ number }) => number);

async function recorded(html: string, fields: object = {}, presses = PRESSES, ...options: string[]) {
  const space = Workspace.forTest();
  const task = space.task(html, { oracle: SHOP_ORACLE, settle: '100ms', ...fields });
  return { space, source: await space.record(task, webAgent(space, presses), ...options) };
}

test('a flaky failure gets more trials', async () => {
  let orders = 0;
  const html = shop(`await (await fetch('/breaks')).json()`);
  const site = http.createServer(({ url }, response) =>
    response.setHeader('content-type', 'text/html').end(url === '/breaks' ? String(orders++ % 2 === 0) : html),
  );
  const url = `http://127.0.0.1:${await listenOnLoopback(site)}/`;
  onTestFinished(() => closeServer(site));
  const { space, source } = await recorded('', { start: { url } });
  const report = await space.json(['minimize', source.id, '-n', '4']);
  expect(report).toMatchObject({ ended: 'minimal', rates: { before: { count: 2, of: 4 } } });
  expect(report.proof.repeats).toBeGreaterThan(4);
  expect(numbers(report)).toEqual([1, 2, 3]);
});

test('a missed click keeps the steps that lead to it, and the result can be exported and replayed elsewhere', async () => {
  const space = Workspace.forTest();
  const { runs } = await space.json(['library', 'web-below-the-fold', '--run']);
  const report = await space.json(['minimize', runs[0].id, '-n', '2']);
  expect(report).toMatchObject({ sameAsIdle: true, chosenBy: 'finding', ended: 'minimal' });
  expect(report.kept).toMatchObject([{ target: { name: 'Weekly summary' }, about: false }, { about: true }]);

  const bundle = path.join(space.folder, 'shortest.zip');
  await space.json(['export', report.id, '-o', bundle]);
  const other = Workspace.forTest();
  await other.json(['import', bundle]);
  expect(await other.faillab(['minimize', report.id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--trust'),
  });
  expect(await other.json(['replay', report.id, '-n', '1', '--trust'])).toMatchObject({ reproduced: 1 });
});

test('a page that the last action needs is still opened, and a detour is not made', async () => {
  const space = Workspace.forTest();
  space.write('site/help.html', '<h1>Help</h1>');
  space.write('site/form.html', '<h1>Form</h1><button>Send</button>');
  const task = space.task('<a href="help.html">Help</a> <a href="form.html">Form</a>', { oracle: [{ text: 'Sent' }] });
  const agent =
    space.agent(`await page.getByText('Help').click(); await page.waitForURL('**/help.html'); await page.goBack();
    await page.getByText('Form').click(); await page.getByText('Send').click()`);
  const report = await space.json(['minimize', (await space.record(task, agent)).id, '-n', '2']);
  expect(report).toMatchObject({ before: 4, sameAsIdle: true, chosenBy: 'last', ended: 'minimal' });
  expect(numbers(report)).toEqual([3, 4]);
});

test('only the fault that matters stays', async () => {
  const faults = ['--fault', 'slow-response:10ms', '--fault', 'failed-response:503,url=index,times=all'];
  const html = shop(`!(await fetch('index.html')).ok`);
  const { space, source } = await recorded(html, {}, PRESSES.slice(0, 3), ...faults);
  const report = await space.json(['minimize', source.id, '-n', '2']);
  expect(report).toMatchObject({
    after: 3,
    ended: 'minimal',
    faults: { before: [{}, {}], after: [{ kind: 'failed-response' }] },
  });
  expect(await space.json(['replay', report.id, '-n', '1'])).toMatchObject({ reproduced: 1 });
});

test('a failure that its inputs do not bring back stores no run', async () => {
  const { space, source } = await recorded(shop());
  space.task(shop('false'));
  const report = await space.json(['minimize', source.id, '-n', '2']);
  expect(report).toMatchObject({ id: null, before: 4, after: null, ended: 'not-reproduced' });
  expect(space.lab.runIds()).toEqual([source.id]);
});

test.each([
  ['minimize', 'Trying it with no action', { ended: 'interrupted', after: 4 }],
  ['triage', '[ 1/20]', { interrupted: true, cause: null }],
])('%s can be stopped, and reports what it had', async (command, begun, report) => {
  const { space, source } = await recorded(shop());
  const TMPDIR = fs.mkdtempSync(path.join(os.tmpdir(), 'stop-'));
  onTestFinished(() => fs.rmSync(TMPDIR, { recursive: true }));
  const { child, output, ended } = space.start(
    [command, source.id, '--json', ...(command === 'minimize' ? ['-n', '1'] : [])],
    { TMPDIR },
  );
  await expect.poll(() => output.stderr, { timeout: 300_000 }).toContain(begun);
  child.kill('SIGINT');
  const { code, stdout } = await ended;
  expect([code, JSON.parse(stdout)]).toMatchObject([130, report]);
  expect(fs.readdirSync(TMPDIR).filter((name) => !name.includes('compile-cache'))).toEqual([]);
});
