import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { closeServer, listenOnLoopback } from '../../../recorder/loopback.ts';
import { BUNDLED, DEMO, type Bundled } from '../../../replay/bundled.ts';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import { hasDesktop } from '../../recorder/surfaces/desktop/rig.ts';
import { hasAdb } from '../../recorder/surfaces/virtual-phone/rig.ts';
import { Workspace } from '../../support/workspace.ts';
import { moved } from './round-trip.ts';

const bundled = (name: string) => BUNDLED.find(({ file }) => file.endsWith(path.normalize(name)))!;

/** Records from a copy of the task's folder, which then goes with the first lab, as does the model. */
async function roundTrip({ file, agent, script }: Bundled) {
  const from = Workspace.forTest();
  fs.cpSync(path.dirname(file), path.join(from.folder, 'task'), { recursive: true });
  const task = from.write(`task/${path.basename(file)}`, `${fs.readFileSync(file, 'utf8')}seed: 1\n`);
  const model = await startScriptedModel(script);
  const run = await from.record(task, agent, '--upstream', model.url).finally(() => model.close());
  expect(run).toMatchObject({ outcome: 'failed', primary: expect.any(String) });
  const to = await moved(from, run);
  const replay = ['replay', run.id, '--trust', '--jobs', '2'];
  expect(await to.json(replay)).toMatchObject({ mode: 'cassette', valid: 20, reproduced: 20 });
  expect(await to.json([...replay, '--mode', 'actions', '-n', '2'])).toMatchObject({ reproduced: 2 });
}

test('a web run replays 20 of 20 in another lab', () => roundTrip(DEMO));

test.skipIf(!hasDesktop)('a desktop run replays 20 of 20 in another lab', () =>
  roundTrip(bundled('desktop/wrong-window.yaml')),
);

test.skipIf(!hasAdb)('a virtual phone run replays 20 of 20 in another lab', () =>
  roundTrip(bundled('mobile/dropped-text.yaml')),
);

test('a run on a site that is gone replays from the traffic in its bundle', async () => {
  const from = Workspace.forTest();
  const page = `<button onclick="fetch('/save', { method: 'POST', body: 'x' }).then(async (r) => this.after(await r.text()))">Save</button>`;
  const site = http.createServer(({ url }, response) =>
    response.setHeader('content-type', 'text/html').end(url === '/save' ? 'Quota exceeded' : page),
  );
  const port = await listenOnLoopback(site);
  onTestFinished(() => closeServer(site));
  const task = from.task('', { start: { url: `http://127.0.0.1:${port}/` }, oracle: [{ text: 'Saved' }] });
  const run = await from.record(
    task,
    from.agent(`await page.getByText('Save').click(); await page.getByText('Quota').waitFor()`),
  );
  await closeServer(site);
  const to = await moved(from, run);
  const { runs } = await to.json(['replay', run.id, '--trust', '--network', 'recorded', '-n', '2']);
  for (const { checks } of runs)
    expect(checks).toMatchObject([{ ok: false, saw: expect.stringContaining('Quota exceeded') }]);
  expect(runs).toHaveLength(2);
});
