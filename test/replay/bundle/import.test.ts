import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { InputError } from '../../../core/errors.ts';
import { onPath } from '../../../recorder/programs.ts';
import { arrivalFolder, makeReady } from '../../../recorder/store/arrival.ts';
import { Lab } from '../../../recorder/store/lab.ts';
import { LabelStore } from '../../../recorder/store/labels.ts';
import { Catalog } from '../../../replay/catalog.ts';
import { judged, storeCampaign, storeRun } from '../../server/stored-runs.ts';
import { Workspace } from '../../support/workspace.ts';
import {
  contentsOf,
  exported,
  filesIn,
  imported,
  resealed,
  servedTask,
  sha256,
  storedFailure,
  withJson,
  zipped,
  type Files,
} from './rig.ts';

const ADA = { annotator: 'first', kind: 'person' } as const;
const LONG_TEXT = JSON.stringify(Array.from({ length: 2000 }, (_, index) => `row ${index} of ${index ** 3}`));
const label = (item: string) => ({ type: 'label', item, primary: 'target-grounding-error' }) as const;

let from: Workspace, id: string, campaign: string, file: string, files: Files;

beforeAll(async () => {
  from = new Workspace();
  from.write('site/café menu.txt', 'soup');
  fs.mkdirSync(path.join(from.folder, 'site/empty'));
  fs.chmodSync(from.write('prepare.sh', '#!/bin/sh\n'), 0o755);
  const settings = { ...servedTask(from, { setup: ['./prepare.sh'] }), upstream: 'http://127.0.0.1:9/v1' };
  const dom = { type: 'dom', window: 'w', document: 'd', blob: from.lab.blobs.put(LONG_TEXT) } as const;
  id = storeRun(from.lab, 'sample', [dom, ...judged(false)], settings);
  const replays = storeCampaign(from.lab, id, [judged(false), judged(false), judged(true)]);
  for (const run of replays.runs) from.lab.saveManifest({ ...from.lab.manifest(run)!, ...settings });
  campaign = replays.id;
  new LabelStore(from.lab.folder).record(ADA, label(id));
  ({ file } = await exported(from, id));
  files = await filesIn(file);
});
afterAll(() => from.remove());

function expectWhole(lab: Lab, run = id) {
  const folder = path.dirname(lab.manifest(run)!.taskFile);
  expect(lab.events(run)).toEqual(from.lab.events(id));
  expect(String(lab.blobs.get(sha256(LONG_TEXT)))).toBe(LONG_TEXT);
  expect(folder.startsWith(lab.folder)).toBe(true);
  expect(contentsOf(path.join(folder, 'site'))).toEqual(contentsOf(path.join(from.folder, 'site')));
  if (process.platform !== 'win32') fs.accessSync(path.join(folder, 'prepare.sh'), fs.constants.X_OK);
  expect(new Catalog(lab).campaign(campaign)).toMatchObject({ source: run, valid: 3, passed: 1, reproduced: 2 });
  expect(new LabelStore(lab.folder).read().entries).toContainEqual(expect.objectContaining(label(run)));
}

describe('a bundle', () => {
  test('is about its run, though a minimised one came with it', async () => {
    const space = Workspace.forTest();
    const source = storedFailure(space);
    const short = storedFailure(space, [], { source, minimized: { from: source, before: 3, about: [] } });
    const arrival = await imported(Workspace.forTest().lab, (await exported(space, source)).file);
    expect(arrival).toMatchObject({ runs: [source, short], about: source });
  });

  test('brings the recording, the task, the labels and the rates, and does so once', async () => {
    const { lab } = Workspace.forTest();
    const arrivals = await Promise.all([imported(lab, file), imported(lab, file)]);
    expect(arrivals.map(({ again }) => again).sort()).toEqual([false, true]);
    expect(arrivals[0]).toMatchObject({ runs: [id], campaigns: [campaign] });
    expectWhole(lab);
    expect(lab.manifest(id)).toMatchObject({ origin: { file: 'bug.zip' }, result: from.lab.manifest(id)!.result });
    expect(lab.manifest(id)!.upstream).toBeUndefined();
    const before = contentsOf(lab.folder);
    expect(await imported(lab, (await exported(from, id, undefined, 'later.zip')).file)).toMatchObject({ again: true });
    expect(contentsOf(lab.folder)).toEqual(before);
  });

  test('changes nothing in the lab that it came from', async () => {
    const before = contentsOf(from.lab.folder);
    expect(await imported(from.lab, file)).toMatchObject({ runs: [id], again: true });
    expect(contentsOf(from.lab.folder)).toEqual(before);
  });

  test('of the campaign adds the recordings that a bundle of its source left out', async () => {
    const { lab } = Workspace.forTest();
    await imported(lab, file);
    const withoutRecording = () => new Catalog(lab).campaign(campaign)!.runs.filter((run) => run.resultOnly);
    expect(withoutRecording()).toHaveLength(3);
    await imported(lab, (await exported(from, campaign, undefined, 'campaign.zip')).file);
    expect(withoutRecording()).toEqual([]);
    for (const run of lab.runIds()) expect(lab.events(run)).toEqual(from.lab.events(run));
  });

  test('never takes the place of another run with its id, and its labels follow it', async () => {
    const { lab } = Workspace.forTest();
    storeRun(lab, 'mine', judged(true), { id });
    const mine = contentsOf(lab.runFolder(id));
    const { runs, notes } = await imported(lab, file);
    expect(notes).toContain(`The id ${id} is another's in this lab, so it is ${runs[0]} here.`);
    expectWhole(lab, runs[0]);
    expect(contentsOf(lab.runFolder(id))).toEqual(mine);
    expect(await imported(lab, file)).toMatchObject({ runs, again: true });
  });

  test("cannot label the lab's own runs", async () => {
    const space = Workspace.forTest();
    const mine = storeRun(space.lab, 'mine', judged(true));
    const labels = Buffer.from(String(files.get('labels.jsonl')).replaceAll(id, mine));
    await imported(
      space.lab,
      space.write('b.zip', await zipped(resealed(new Map([...files, ['labels.jsonl', labels]])))),
    );
    expect(new LabelStore(space.lab.folder).read().entries).toEqual([]);
  });

  test('can be exported again from the lab that imported it', async () => {
    const [second, third] = [Workspace.forTest(), Workspace.forTest()];
    await imported(second.lab, file);
    await imported(third.lab, (await exported(second, id)).file);
    expectWhole(third.lab);
  });

  test('that was stopped as it arrived is there in whole or not at all', async () => {
    const space = Workspace.forTest();
    const waiting = (name: string) => {
      const prepared = new Lab(path.join(space.folder, name));
      return { prepared, run: storeRun(prepared, name, judged(true)), arrival: arrivalFolder(space.lab.folder) };
    };
    const [ready, unready] = [waiting('ready'), waiting('unready')];
    makeReady(ready.prepared.folder, ready.arrival);
    fs.renameSync(unready.prepared.folder, unready.arrival);
    await imported(space.lab, file);
    expect(space.lab.runIds()).toContain(ready.run);
    expect(space.lab.runIds()).not.toContain(unready.run);
    expect(fs.readdirSync(space.lab.folder).filter((name) => name.startsWith('.'))).toEqual([]);
  });
});

describe('a bundle that was unpacked', () => {
  const renamed = (rename: (name: string) => string): Files =>
    new Map([...files].map(([name, data]) => [rename(name), data]));
  const litter = (...names: string[]) => names.map((name) => [name, Buffer.from('x')] as const);
  const replaced = (zip: Buffer, old: string, now: string) =>
    Buffer.from(zip.toString('latin1').replaceAll(old, now), 'latin1');
  const ways: Record<string, () => Promise<Buffer>> = {
    'by Finder': () =>
      zipped(
        new Map([
          ...renamed((name) => `bug 2/${name.normalize('NFD')}`),
          ...litter('__MACOSX/bug 2/._bundle.json', 'bug 2/.DS_Store'),
        ]),
      ),
    'by PowerShell, with backslashes': async () =>
      replaced(await zipped(renamed((name) => name.replace('tasks/1/', 'tasks%1%'))), 'tasks%1%', 'tasks\\1\\'),
    'with no compression, in another order': () => zipped(new Map([...files].reverse()), () => ({ compress: false })),
    'as Zip64': () => zipped(files, () => ({ forceZip64Format: true })),
    'with a note in it': () => zipped(new Map([...files, ...litter('notes.txt', 'tasks/1/site/Thumbs.db')])),
    'with a note beside its folder': () =>
      zipped(new Map([...renamed((name) => `bug/${name}`), ...litter('notes.txt')])),
  };
  test.each(Object.keys(ways))('opens when zipped again %s', async (way) => {
    const space = Workspace.forTest();
    await imported(space.lab, space.write('again.zip', await ways[way]!()));
    expectWhole(space.lab);
    expect(await imported(space.lab, file)).toMatchObject({ again: true });
  });

  test.skipIf(!['zip', 'unzip', 'sha256sum'].every(onPath))(
    'by unzip opens as a folder, and after zip -r',
    async () => {
      const [space, other] = [Workspace.forTest(), Workspace.forTest()];
      const env = { ...process.env, LC_ALL: 'C.UTF-8' };
      execFileSync('unzip', ['-q', file, '-d', 'bug'], { cwd: space.folder, env });
      const folder = path.join(space.folder, 'bug');
      execFileSync('sha256sum', ['--quiet', '-c', 'SHA256SUMS'], { cwd: folder });
      execFileSync('zip', ['-qr', 'again.zip', 'bug'], { cwd: space.folder, env });
      await imported(space.lab, path.join(space.folder, 'again.zip'));
      expectWhole(space.lab);
      const unpacked = contentsOf(folder);
      await imported(other.lab, folder);
      expectWhole(other.lab);
      expect(contentsOf(folder)).toEqual(unpacked);

      fs.renameSync(path.join(folder, 'README.md'), path.join(space.folder, 'README.md'));
      fs.symlinkSync('../README.md', path.join(folder, 'README.md'));
      await expect(imported(other.lab, folder)).rejects.toThrow('"README.md" is a link');
    },
  );

  test('and has a fault is refused, and the lab stays as it was', async () => {
    const manifest = `runs/${id}/run.json`;
    const added = (name: string, data: string | Buffer = 'x') => new Map([...files, [name, Buffer.from(data)]]);
    const without = (name: string) => new Map([...files].filter(([each]) => each !== name));
    const named = async (name: string) =>
      replaced(await zipped(added('Q'.repeat(name.length))), 'Q'.repeat(name.length), name);
    const changed = (name: string, change: Parameters<typeof withJson>[2]) => zipped(withJson(files, name, change));
    const whole = fs.readFileSync(file);
    const listedAs = async (size: number) => {
      const zip = await zipped(new Map([['bundle.json', Buffer.alloc(100_000)]]));
      zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
      return zip;
    };
    const flipped = Buffer.from(whole);
    flipped[whole.indexOf('events.jsonl') + 40]! ^= 0xff;
    const part = [...files.keys()].find((name) => name.startsWith('blobs/'))!;
    const faults: [string | RegExp, Buffer][] = [
      ['"../../outside.txt" leads outside', await named('../../outside.txt')],
      ['leads outside', await named('tasks\\..\\..\\outside.txt')],
      ['leads outside', await named('/outside.txt')],
      ['leads outside', await named('C:/outside.txt')],
      ['is a link', await zipped(added('tasks/1/link'), (name) => (/link/.test(name) ? { mode: 0o120777 } : {}))],
      ['two entries named "labels.jsonl"', await named('labels.jsonl')],
      ['It may be a zip bomb', await listedAs(900e6)],
      ['larger than it is listed as', await listedAs(10)],
      ['is cut off', whole.subarray(0, whole.length >> 1)],
      ['is cut off', whole.subarray(0, 4)],
      [/cut off|damaged/, whole.subarray(0, -3)],
      [/damaged: .*events\.jsonl/, flipped],
      ['index.html does not match its checksum', await zipped(added('tasks/1/site/index.html'))],
      ['lacks tasks/1/site/index.html', await zipped(without('tasks/1/site/index.html'))],
      ['lacks SHA256SUMS', await zipped(without('SHA256SUMS'))],
      [`lacks ${part}`, await zipped(resealed(without(part)))],
      ['does not match its name', await zipped(resealed(added(part)))],
      ['Unpack it, and import what it holds', await zipped(new Map([['bug.zip', whole]]))],
      ['is not an MP4', await zipped(resealed(added(`runs/${id}/video.mp4`, '#EXTM3U\n')))],
      ['line 1 of labels.jsonl', await zipped(resealed(added('labels.jsonl', '{')))],
      [/newer format 2.*Update it/, await changed('bundle.json', (index) => (index.format = 2))],
      [/run\.json has the newer format 2/, await changed(manifest, (run) => (run.format = 2))],
      ['this is not an id', await changed('bundle.json', (index) => index.runs.push('../x'))],
      ["is not a task's", await changed('bundle.json', (index) => index.folders.push('tasks/1/../../x'))],
      ['has another id in it', await changed(manifest, (run) => (run.id = '../x'))],
      ['damaged at seed', await changed(manifest, (run) => (run.seed = 'one'))],
      ["outside the bundle's tasks", await changed(manifest, (run) => (run.taskFile = '/x/task.yaml'))],
      ['outside its own folder', await changed(manifest, (run) => (run.task.start.serve = '../..'))],
      ['outside its own folder', await changed(manifest, (run) => (run.task.files = { a: { from: '/x' } }))],
      [
        'the limit for a text',
        await changed('bundle.json', (index) => {
          const times = Math.ceil(401e6 / files.get(part)!.length);
          index.joined[sha256('')] = Array(times).fill(path.basename(part));
        }),
      ],
    ];
    const space = Workspace.forTest();
    storeRun(space.lab, 'mine', judged(true));
    for (const [message, zip] of faults) {
      const bad = space.write('bad.zip', zip);
      const before = contentsOf(space.folder);
      const error = await imported(space.lab, bad).catch((thrown: Error) => thrown);
      expect.soft(error, String(message)).toBeInstanceOf(InputError);
      expect.soft(String(error)).toMatch(message);
      expect(contentsOf(space.folder)).toEqual(before);
    }
  });
});
