import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import { ofType, type NewEvent } from '../../../core/events.ts';
import { FORMAT_VERSION, type Manifest } from '../../../core/run.ts';
import type { Target } from '../../../core/ui.ts';
import { findFfmpeg } from '../../../recorder/programs.ts';
import { newId, VIDEO_FILE } from '../../../recorder/store/lab.ts';
import { LabelStore } from '../../../recorder/store/labels.ts';
import { conclude } from '../../../replay/conclude.ts';
import { stageExport, type StageOptions } from '../../../replay/export/stage.ts';
import { restorerOf } from '../../../replay/secrets/restorer.ts';
import { loadTask } from '../../../tasks/load-task.ts';
import { framesOf } from '../../support/video.ts';
import { Workspace } from '../../support/workspace.ts';
import { leaksIn, unpacked } from './leaks.ts';

const SCREEN = { width: 200, height: 100 };
const WHOLE = { x: 0, y: 0, ...SCREEN };
const PASSWORD: Target = { role: 'textbox', name: 'Code', states: ['editable', 'password'], box: WHOLE };

/** Stores a run of these events. One without a time comes 10 ms after the last. */
function store(space: Workspace, events: (NewEvent | NewEvent[])[], fields: Partial<Manifest> = {}) {
  const taskFile = path.join(space.folder, 'task.json');
  const { task } = loadTask(fs.existsSync(taskFile) ? taskFile : space.task('<p>Hello'));
  const usual = {
    seed: 1,
    mode: 'live',
    source: null,
    campaign: null,
    agent: null,
    timeoutMs: 1,
    versions: {},
  } as const;
  const named = { id: newId(), task, taskFile, instruction: task.instruction, owner: { host: 'anns-laptop', pid: 1 } };
  const writer = space.lab.createRun({ format: FORMAT_VERSION, ...usual, ...named, ...fields });
  let t = 0;
  for (const event of events.flat()) {
    const input = event.type === 'hit' ? { input: writer.events.length } : {};
    writer.emit({ ...event, ...input, t: (t = event.t ?? t + 10) });
  }
  writer.finish(conclude(space.lab.recording('', writer.events), false));
  return writer.manifest.id;
}

function typed(text: string, target = PASSWORD): NewEvent[] {
  return [...text].flatMap((key): NewEvent[] => [
    {
      type: 'input',
      via: 'device',
      input: { kind: 'key', phase: 'down', key, text: key },
      native: { keysym: key.charCodeAt(0) },
    },
    { type: 'hit', input: 0, target },
    { type: 'input', via: 'device', input: { kind: 'key', phase: 'up', key } },
  ]);
}

function shown({ lab }: Workspace, t: number, name: string, box = WHOLE): NewEvent {
  const tree = lab.blobs.put(
    JSON.stringify({ role: 'document', name: '', box: WHOLE, children: [{ role: 'text', name, box }] }),
  );
  return { type: 'snapshot', t, location: '', title: '', viewport: SCREEN, tree, lagMs: 0 };
}

function screenshot({ lab }: Workspace, width: number, height: number): NewEvent {
  const png = new PNG({ width, height });
  png.data.fill(255);
  const content = [{ type: 'image' as const, blob: lab.blobs.put(PNG.sync.write(png)), width, height }];
  return { type: 'agent.observation', command: 'screencap', durationMs: 1, isError: false, content };
}

async function stage(space: Workspace, runs: string[], options: StageOptions = {}) {
  const staged = await stageExport(space.lab, { runs, campaigns: [] }, { env: {}, ...options });
  onTestFinished(staged.remove);
  return { ...staged, events: staged.lab.events(runs[0]), manifest: staged.lab.manifest(runs[0])! };
}

test('keys become one input, and what a field held on the way is hidden', async () => {
  const space = Workspace.forTest();
  const field: Target = { role: 'textbox', name: 'Voucher', states: ['editable'], box: WHOLE };
  const events = [...'Zq81-kkpw'].map((key, at, keys): NewEvent[] => {
    const value = keys.slice(0, at + 1).join('');
    return [
      ...typed(key, field),
      { type: 'value', target: { ...field, value } },
      { type: 'console', level: 'log', text: `?q=${value}` },
    ];
  });
  const staged = await stage(space, [store(space, events)], { secrets: ['Zq81-kkpw'] });
  expect(ofType(staged.events, 'input')).toMatchObject([
    { input: { text: '{secret:SECRET}' }, native: { retype: 'keys' } },
  ]);
  expect(ofType(staged.events, 'value').map(({ target }) => target.value)).toEqual([
    ...Array(8).fill('•••'),
    '{secret:SECRET}',
  ]);
  expect(JSON.stringify([staged.events, staged.manifest])).not.toMatch(/Zq8|keysym|anns-laptop/);
});

test('the first word of a password is a secret only if it stands alone, and never gives away the rest', async () => {
  const space = Workspace.forTest();
  const log = (text: string): NewEvent => ({ type: 'console', level: 'log', text });
  const password = 'Zq81kk&wombat-9';
  const typing = [...password].flatMap((key, at) => [...typed(key), log(`?q=${password.slice(0, at + 1)}`)]);
  const said = log(`textbox "Password": ${password}`);
  const staged = await stage(space, [store(space, [typing, said])]);
  expect(JSON.stringify(staged.events)).not.toMatch(/Zq81|womb/);
  expect(staged.report.secrets.map(({ name }) => name)).toEqual(['PASSWORD']);

  const others = [log('The old password: Zq81kk'), log('Theirs is Zq81kk&numbat')];
  const both = await stage(space, [store(space, [typing, said, others])], { secrets: ['THEIRS=Zq81kk&numbat'] });
  expect(JSON.stringify(both.events)).not.toMatch(/Zq81|womb|numb/);
  expect(ofType(both.events, 'console').slice(-3)).toMatchObject([
    { text: 'textbox "Password": {secret:PASSWORD}' },
    { text: 'The old password: {secret:PASSWORD_2}' },
    { text: 'Theirs is {secret:THEIRS}' },
  ]);
});

test('a password that took a step for each key is in no call, and every call can be put back', async () => {
  const space = Workspace.forTest();
  const calls = [...'W7w!'].map((key) => JSON.stringify({ key }));
  const events = [...'W7w!'].map((key, at): NewEvent[] => [
    { type: 'tool.call', call: { name: 'press', arguments: calls[at] } },
    ...typed(key),
  ]);
  const staged = await stage(space, [store(space, events)]);
  const redacted = ofType(staged.events, 'tool.call').map(({ call }) => call.arguments);
  expect(redacted).toEqual(['0-1', '1-2', '2-3', '3-'].map((part) => `{"key":"{secret:PASSWORD|${part}}"}`));
  const restorer = restorerOf([{ name: 'PASSWORD', value: 'W7w!', kind: 'named', origin: '' }], '');
  expect(redacted.map((text) => restorer.text(text).text)).toEqual(calls);
  expect(staged.manifest.result!.actions.map(({ text }) => text)).toEqual(Array(4).fill('•••'));
  expect(staged.manifest.secrets).toEqual([{ name: 'PASSWORD', needed: true }]);
});

test("a password in browser-use's own history is known by the element that it went to", async () => {
  const space = Workspace.forTest();
  const item = {
    model_output: { action: [{ input: { index: 2, text: 'plumtree' } }] },
    result: [{ extracted_content: "Typed 'plumtree'" }],
    state: { url: 'about:blank', interacted_element: [{ node_name: 'INPUT', attributes: { type: 'password' } }] },
  };
  const [run] = await space.json(['import', space.write('history.json', JSON.stringify({ history: [item] }))]);
  const staged = await stage(space, [run.id]);
  expect(leaksIn(await unpacked(space.lab.folder), { password: 'plumtree' })).toEqual(['password']);
  expect(leaksIn(await unpacked(staged.lab.folder), { password: 'plumtree' })).toEqual([]);
});

test("a task's secret is read as it is written, and may be added after the run", async () => {
  const space = Workspace.forTest();
  const written = 'surface: web\r\ninstruction: Go.\r\nstart: { url: "about:blank" }\r\n';
  const taskFile = space.write('task.yaml', written);
  const run = store(space, [{ type: 'agent.note', text: 'PIN 0071' }], { task: loadTask(taskFile).task, taskFile });
  space.write('task.yaml', `\ufeff${written}secrets:\r\n  PIN: 0071\r\n`);
  expect((await stage(space, [run])).events).toMatchObject([{ text: 'PIN {secret:PIN}' }]);
});

test('a replay is to give a password in the variable that held it', async () => {
  const space = Workspace.forTest();
  const { manifest } = await stage(space, [store(space, [typed('hunter2')])], { env: { SHOP_PASS: 'hunter2' } });
  expect(manifest.secrets).toEqual([{ name: 'PASSWORD', needed: true, variable: 'SHOP_PASS' }]);
});

test('a stand-in that was typed as it is stays, since it is the failure', async () => {
  const space = Workspace.forTest();
  const staged = await stage(space, [store(space, [typed('{{password}}')])]);
  expect(staged.manifest.result!.actions).toMatchObject([{ text: '{{password}}' }]);
  expect(staged.report.secrets).toEqual([]);
});

test('the password of a run that brings only its result goes too, and no replay needs it', async () => {
  const space = Workspace.forTest();
  const runs = [
    store(space, [{ type: 'agent.note', text: 'Once it was other-pass-1' }]),
    store(space, [typed('other-pass-1')]),
  ];
  const staged = await stage(space, runs, { recordings: runs.slice(0, 1) });
  expect(leaksIn(await unpacked(staged.lab.folder), { password: 'other-pass-1' })).toEqual([]);
  expect(staged.report.secrets).toMatchObject([{ name: 'PASSWORD', needed: false }]);
});

test("a task's own values, its .env, the home folder and a label that was taken back stay behind", async () => {
  const space = Workspace.forTest();
  const secrets = { card: '4000-1234-9', key: 'Kq3-from-dotenv-88', note: 'taken back', home: '/home/ann' };
  space.write('.env', `SHOP_KEY=${secrets.key}\n`);
  space.write('index.html', `<p>${secrets.card}`);
  space.task('', { start: { serve: '.' }, instruction: `Pay with ${secrets.card}.`, secrets: { CARD: secrets.card } });
  const run = store(
    space,
    [{ type: 'agent.output', stream: 'stderr', text: `/home/ann/agent.py: bad ${secrets.key}` }],
    {
      agent: { command: ['python', '/home/ann/agent.py'], cwd: '/home/ann' },
    },
  );
  const [labels, author] = [new LabelStore(space.lab.folder), { annotator: 'a model', kind: 'model' } as const];
  const { id } = labels.record(author, { type: 'label', item: run, primary: 'state-exposure-gap', note: secrets.note });
  labels.record(author, { type: 'undo', undoes: id });
  const staged = await stage(space, [run]);
  expect(leaksIn(await unpacked(space.folder), secrets)).toEqual(Object.keys(secrets));
  expect(leaksIn(await unpacked(staged.lab.folder), secrets)).toEqual([]);
  expect(staged.manifest).toMatchObject({
    instruction: 'Pay with {secret:CARD}.',
    task: { secrets: ['CARD'] },
    agent: { cwd: '{env:HOME}' },
  });
});

test("an imported task cannot name the user's files into an export", async () => {
  const space = Workspace.forTest();
  space.write('diary.txt', 'Dear diary');
  const taskFile = space.write(
    'imported/task.json',
    JSON.stringify({
      surface: 'web',
      instruction: 'Go.',
      start: { url: 'about:blank' },
      setup: ['cat', '../diary.txt'],
    }),
  );
  const run = store(space, [], { task: loadTask(taskFile).task, taskFile, borrowed: { file: 'bug.zip', agent: true } });
  const { report } = await stage(space, [run]);
  expect(report).toMatchObject({ kept: { taskFiles: 0 }, leftOut: [{ what: '../diary.txt' }] });
});

test('a replay that was given a secret is exported only where that is known', async () => {
  const space = Workspace.forTest();
  const run = store(space, [{ type: 'agent.note', text: 'plum-tree-9' }], {
    secrets: [{ name: 'CODE', needed: true, given: true }],
  });
  await expect(stage(space, [run])).rejects.toThrow('was replayed with FAILLAB_SECRET_CODE, and holds its value');
  const staged = await stage(space, [run], { env: { FAILLAB_SECRET_CODE: 'plum-tree-9' } });
  expect(staged.events).toMatchObject([{ text: '{secret:CODE}' }]);
  expect(staged.manifest.secrets).toEqual([{ name: 'CODE', needed: true }]);
});

test('a video is masked for as long as the secret showed, and keeps its frames', async () => {
  const space = Workspace.forTest();
  const events = [shown(space, 1000, 'Hello'), shown(space, 3000, 'It is plum-tree-9'), shown(space, 4000, 'Bye')];
  const run = store(space, [{ type: 'video', t: 1000, file: VIDEO_FILE, ...SCREEN }, ...events]);
  const video = path.join(space.lab.runFolder(run), VIDEO_FILE);
  spawnSync(findFfmpeg()!, ['-f', 'lavfi', '-i', 'color=white:200x100:2:d=5', '-pix_fmt', 'yuv420p', video]);
  const staged = await stage(space, [run], { secrets: ['plum-tree-9'] });
  expect(framesOf(staged.lab.video(run)!)).toEqual(
    framesOf(video).map(({ ms }) => ({ ms, bright: ms < 2000 || ms > 3000 })),
  );

  fs.writeFileSync(video, 'damaged');
  const unmasked = await stage(space, [run], { secrets: ['plum-tree-9'] });
  expect(unmasked.lab.video(run)).toBeNull();
  expect(unmasked.report.leftOut).toMatchObject([{ why: expect.stringContaining('could not be masked') }]);
});

test('a picture is masked to its scale, or all over where it is not of the screen; or is left out', async () => {
  const space = Workspace.forTest();
  const left = { ...WHOLE, width: 100 };
  const run = store(space, [
    shown(space, 0, 'plum-tree-9', left),
    screenshot(space, 100, 50),
    screenshot(space, 100, 300),
  ]);
  const staged = await stage(space, [run], { secrets: ['plum-tree-9'] });
  expect(staged.report.leftOut).toEqual([]);
  const rows = ofType(staged.events, 'agent.observation').map(({ content: [image] }) => {
    const { data } = PNG.sync.read(staged.lab.blobs.get(image.type === 'image' ? image.blob! : '')!);
    return [10, 45, 60, 90].map((x) => data[x * 4] > 128);
  });
  expect(rows).toEqual([
    [false, false, true, true],
    [false, false, false, false],
  ]);

  const bare = await stage(space, [run], { pixels: false });
  expect((await unpacked(bare.lab.folder)).media).toEqual([]);
  expect(ofType(bare.events, 'agent.observation')[0].content).toEqual([{ type: 'image', width: 100, height: 50 }]);
});
