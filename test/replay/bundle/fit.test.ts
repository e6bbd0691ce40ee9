import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { ofType, type NewEvent } from '../../../core/events.ts';
import { parseSize } from '../../../core/file-size.ts';
import { Catalog } from '../../../replay/catalog.ts';
import { runFfmpeg } from '../../../replay/export/run-ffmpeg.ts';
import { judged, storeCampaign } from '../../server/stored-runs.ts';
import { Workspace } from '../../support/workspace.ts';
import { exported, imported, servedTask, storedFailure } from './rig.ts';

const signal = new AbortController().signal;

test('a campaign that is too large keeps one run of each group, and every rate', async () => {
  const [space, other] = [Workspace.forTest(), Workspace.forTest()];
  const heavy = (events: NewEvent[]): NewEvent[] => [
    { type: 'resource', url: 'a.bin', mime: 'font/woff2', blob: space.lab.blobs.put(randomBytes(100e3)) },
    ...events,
  ];
  const otherwise = judged(false).map((event) =>
    event.type === 'oracle' ? { ...event, checks: [{ check: 'js: other', ok: false, saw: '', state: '' }] } : event,
  );
  const kinds = [judged(false), judged(false), otherwise, otherwise, judged(true), judged(true)];
  const source = storedFailure(space);
  const { id, runs } = storeCampaign(space.lab, source, kinds.map(heavy));
  for (const run of runs) space.lab.saveManifest({ ...space.lab.manifest(run)!, ...servedTask(space) });

  expect((await exported(space, id)).notes).toEqual([]);
  expect((await exported(space, id, 350e3)).notes).toEqual([
    'Kept one run of each group, and left out 3 recordings. The rates count every run.',
  ]);
  const { file, notes } = await exported(space, id, 250e3);
  expect(fs.statSync(file).size).toBeLessThanOrEqual(250e3);
  expect(notes).toEqual([expect.stringContaining('each group that failed, and left out 4 recordings')]);
  expect((await imported(other.lab, file)).runs.sort()).toEqual([source, runs[0], runs[2]].sort());
  expect(new Catalog(other.lab).campaign(id)).toMatchObject({ valid: 6, passed: 2, reproduced: 2 });

  const refusal = await exported(space, id, 50e3, 'small.zip').then(String, String);
  expect(refusal).toMatch(/does not fit in 50 KB.*Nothing was written/);
  expect(fs.existsSync(path.join(space.folder, 'small.zip'))).toBe(false);
  const enough = parseSize(/--max-size (\w[\w.]*)/.exec(refusal)![1]!)!;
  expect((await exported(space, id, enough)).bytes).toBeLessThanOrEqual(enough);
});

test('a run that is too large has its video lowered, and then its screenshots', async () => {
  const [space, other] = [Workspace.forTest(), Workspace.forTest()];
  const picture = new PNG({ width: 320, height: 240 });
  picture.data = Buffer.from(randomBytes(320 * 240 * 4).map((byte, at) => (at % 4 === 3 ? 255 : byte & 15)));
  const png = space.lab.blobs.put(PNG.sync.write(picture));
  const image = { type: 'image', blob: png, mime: 'image/png', width: 320, height: 240 };
  const prompt = space.lab.blobs.put(JSON.stringify({ tools: [], messages: [{ role: 'user', parts: [image] }] }));
  const request = {
    type: 'model.request',
    dialect: 'openai-chat',
    method: 'POST',
    path: '/',
    stream: false,
    bytes: 1,
    prompt,
  };
  const id = storedFailure(space, [{ type: 'video', file: 'video.mp4', width: 320, height: 240 }, request as NewEvent]);
  const video = path.join(space.lab.runFolder(id), 'video.mp4');
  const source = ['-f', 'lavfi', '-i', 'testsrc=size=320x240:rate=10:duration=1,noise=alls=6:allf=t'];
  await runFfmpeg([...source, '-pix_fmt', 'yuv420p', '-preset', 'ultrafast', '-crf', '5', video], signal);
  const [recorded, pngBytes] = [fs.readFileSync(video), space.lab.blobs.get(png)!.length];

  const lowered = expect.stringMatching(/^Lowered 1 video to medium quality, from \d+ KB to \d+ KB\.$/);
  expect((await exported(space, id, pngBytes + recorded.length / 2)).notes).toEqual([lowered]);
  const { file, notes } = await exported(space, id, pngBytes * 0.8);
  expect(notes).toEqual([lowered, 'Saved 1 screenshot that the agent saw as JPEG, and not as PNG.']);
  expect(fs.readFileSync(video).equals(recorded)).toBe(true);

  await imported(other.lab, file);
  const [arrived] = ofType(other.lab.events(id), 'model.request');
  const [part] = JSON.parse(String(other.lab.blobs.get(arrived!.prompt!))).messages[0].parts;
  expect(part).toMatchObject({ mime: 'image/jpeg', width: 320, height: 240 });
  expect(other.lab.blobs.get(part.blob)!.toString('hex', 0, 3)).toBe('ffd8ff');
  await runFfmpeg(['-xerror', '-i', other.lab.video(id)!, '-f', 'null', '-'], signal);
});
