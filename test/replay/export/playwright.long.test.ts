import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Run } from '../../../core/run.ts';
import { Workspace } from '../../support/workspace.ts';
import { exported, failedChecks, runSpecs } from './exported.ts';

/** Exports each run, deletes the lab and the task, and expects each test to end as the oracle did. */
async function expectSameVerdicts(workspace: Workspace, runs: Run[]) {
  const files: string[] = [];
  for (const run of runs) files.push((await exported(workspace, run.id, `${run.id}.spec.ts`)).file);
  for (const name of ['lab', 'site']) fs.rmSync(path.join(workspace.folder, name), { recursive: true, force: true });
  const results = await runSpecs(files);
  const verdicts = results.map(({ failed, divergences }, at) => [runs[at]!.task, [...new Set(failed)], divergences]);
  expect(verdicts).toEqual(runs.map((run) => [run.task, failedChecks(run), []]));
}

test("cases of the library, and their sound twins, end as their runs' oracles did", async () => {
  const workspace = Workspace.forTest();
  const cases = ['web-hidden-alert', 'web-closed-popup', 'web-dead-scroll'];
  const { runs } = await workspace.json(['library', ...cases, '--run', '--twins', '--jobs', '1']);
  expect(runs.filter(({ outcome }: Run) => outcome === 'passed').length).toBe(3);
  await expectSameVerdicts(workspace, runs);
});

const FORM = `<title>Form</title><body style="height: 3000px">
  <input id="name" aria-label="Name"> <input id="filled" aria-label="Filled"> <input id="scripted">
  <label><input type="checkbox"> Gift</label> <select aria-label="Size"><option>S<option>M</select>
  <form onsubmit="event.preventDefault(); note('submitted')"><input id="query"></form>
  <button id="twice" ondblclick="note('double')" oncontextmenu="note('menu')" onclick="event.shiftKey && note('shift')">Twice</button>
  <button id="ask" onclick="note(prompt('Who?')); note(confirm('Sure?'))">Ask</button>
  <input type="range" id="range" value="0"> <input type="file" id="file" onchange="this.files[0].text().then(note)">
  <a href="other.html" target="_blank">Other</a> <p role="status">Saved (1)</p> <p hidden>Never shown</p>
  <div contenteditable aria-label="Note">Typed words</div> <p style="text-transform: uppercase">Zoë</p>
  <div id="host"></div> <iframe srcdoc="<button onclick='parent.note(&quot;frame&quot;)'>In a frame</button>"></iframe>
  <script>
    const notes = []; function note(text) { notes.push(text) }
    host.attachShadow({ mode: 'open' }).innerHTML = '<button onclick="note(\\'shadow\\')">In a shadow</button>';
  </script>`;

test('every kind of input and of check comes out as it did', async () => {
  const workspace = Workspace.forTest();
  workspace.write('site/other.html', '<title>Other</title><a href="last.html">On</a>');
  workspace.write('site/last.html', '<title>Last</title><button onclick="this.innerText = `Ended`">End</button>');
  workspace.write('make.js', "require('fs').writeFileSync('made.txt', 'made ' + process.env.FAILLAB_SEED)");
  const noted = ['double', 'menu', 'shift', 'Ada', false, 'submitted', 'content', 'frame', 'shadow'];
  const holding = [
    { js: `JSON.stringify(notes) === '${JSON.stringify(noted)}'` },
    { js: 'scrollY === 300 && range.value > 80 && window.seed === 1 && scripted.value === "set"' },
    { js: 'innerWidth > document.documentElement.clientWidth' },
    { element: { role: 'textbox', name: 'Name', value: 'Zoë `x`' } },
    { element: { name: 'Filled', value: 'b' } },
    { element: { role: 'checkbox', name: 'Gift', checked: true } },
    { element: { role: 'combobox', value: 'M' } },
    { element: { role: 'status', name: 'Saved (1)' } },
    { element: { role: 'textbox', name: 'Note' } },
    { element: { selector: 'button', count: 5 } },
    { all: [{ text: 'Ended' }, { text: 'ZOË' }, { text: 'Zoë' }, { text: 'In a frame' }, { text: 'In a shadow' }] },
    { any: [{ js: 'missing.field' }, { url: '/la*.html' }] },
    { not: { any: [{ text: 'Never shown' }, { window: 'Absent' }] } },
    { file: 'made.txt', equals: 'made 1' },
    { command: [process.execPath, '-p', "require('fs').readFileSync('seed.txt', 'utf8')"], contains: 'sown' },
  ];
  const failing = [
    { text: 'Typed words' },
    { not: { js: 'missing.field' } },
    { not: { all: [{ window: 'Last' }, { window: 'Form' }] } },
    { element: { role: 'checkbox', checked: false } },
    { file: 'absent.txt' },
  ];
  const tornDown = path.join(workspace.folder, 'torn-down');
  const task = workspace.task(FORM, {
    start: { serve: './site', script: 'window.seed = {seed}' },
    files: { 'seed.txt': 'sown' },
    teardown: [process.execPath, '-e', 'require("fs").writeFileSync(process.argv[1], "")', tornDown],
    setup: [process.execPath, './make.js'],
    oracle: [...holding, ...failing],
  });
  const agent = workspace.agent(`
    page.on('dialog', (dialog) => (dialog.type() === 'prompt' ? dialog.accept('Ada') : dialog.dismiss()));
    await page.click('#name');
    await page.keyboard.type('old');
    await page.keyboard.press('Control+a');
    await page.keyboard.type('Zoë \`x\`!');
    await page.keyboard.press('Backspace');
    await page.fill('#filled', 'a');
    await page.fill('#filled', 'b');
    await page.evaluate(() => (scripted.value = 'set'));
    await page.getByLabel('Gift').check();
    await page.selectOption('select', 'M');
    await page.dblclick('#twice');
    await page.click('#twice', { button: 'right' });
    await page.click('#twice', { modifiers: ['Shift'] });
    await page.click('#ask');
    await page.click('#query');
    // With no character, this Enter submits nothing.
    const cdp = await context.newCDPSession(page);
    for (const type of ['rawKeyDown', 'keyUp']) await cdp.send('Input.dispatchKeyEvent', { type, key: 'Enter' });
    await page.keyboard.press('Enter');
    await page.setInputFiles('#file', { name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('content') });
    await page.waitForFunction('notes.includes("content")');
    const { x, y, width } = await page.locator('#range').boundingBox();
    await page.mouse.move(x + 5, y + 5);
    await page.mouse.down();
    await page.mouse.move(x + width - 2, y + 5, { steps: 3 });
    await page.mouse.up();
    await page.frames()[1].evaluate(() => document.querySelector('button').click());
    await page.evaluate(() => host.shadowRoot.firstChild.click());
    const [other] = await Promise.all([context.waitForEvent('page'), page.click('a')]);
    await page.bringToFront();
    await page.mouse.wheel(0, 300);
    await page.waitForFunction('scrollY === 300');
    await other.bringToFront();
    await other.click('a');
    await other.waitForURL('**/last.html');
    await other.goBack();
    await other.goForward();
    await other.click('button')`);
  const run: Run = await workspace.record(task, agent);
  expect(
    run.checks.map(({ ok }) => ok),
    JSON.stringify(run.checks) + workspace.output(run),
  ).toEqual([...holding.map(() => true), ...failing.map(() => false)]);
  fs.rmSync(tornDown);
  await expectSameVerdicts(workspace, [run]);
  expect(fs.existsSync(tornDown)).toBe(true);
});

test('a pinned clock and chance are those of the recording', async () => {
  const workspace = Workspace.forTest();
  const task = workspace.task('<script>document.write(new Date().getFullYear(), " ", Math.random())</script>', {
    pin: { clock: '2001-06-01T12:00:00Z', random: 7 },
    oracle: [{ text: 'Absent' }],
  });
  const run: Run = await workspace.record(task, workspace.script(''));
  expect(run.checks[0]!.saw).toMatch(/^"2001 0\.\d+"$/);
  const [result] = await runSpecs([(await exported(workspace, run.id, 'a.spec.ts')).file]);
  expect(result!.messages[0]).toContain(run.checks[0]!.saw);
});

test('a password comes from its variable, and a fixed copy of the site passes', async () => {
  const workspace = Workspace.forTest();
  const password = `plum"tree &${Date.now()}`;
  const site = (
    greeting: string,
  ) => `<form onsubmit="event.preventDefault()"><input type="password" aria-label="Password"></form>
    <script>onsubmit = () => document.forms[0][0].value === ${JSON.stringify(password)} && document.body.append('${greeting}')</script>`;
  const task = workspace.task(site('Welcom'), { oracle: [{ text: 'Welcom' }, { text: 'Welcome' }] });
  const typing = `await page.click('input'); await page.keyboard.type(process.env.PASSWORD + '\\n')`;
  const run = await workspace.json(['record', task, '--', ...workspace.agent(typing)], { env: { PASSWORD: password } });
  const spec = await exported(workspace, run.id, 'a.spec.ts');
  expect(spec.text()).not.toContain('plum');
  const [variable] = /FAILLAB_SECRET_\w+/.exec(spec.notes.join())!;
  expect((await runSpecs([spec.file]))[0]!.failed).toEqual([expect.stringContaining(`Set ${variable} `)]);
  expect((await runSpecs([spec.file], { [variable]: password }))[0]!.failed).toEqual(['the text "Welcome" is visible']);
  workspace.task(site('Welcome'));
  const [fixed] = await runSpecs([spec.file], { [variable]: password, FAILLAB_TASK_DIR: workspace.folder });
  expect(fixed!.status).toBe('passed');
});
