import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Campaign } from '../../../core/campaign.ts';
import type { Run } from '../../../core/run.ts';
import { adb, adbAgent } from '../../recorder/surfaces/android/rig.ts';
import { judged, storeRun } from '../../server/stored-runs.ts';
import { Workspace } from '../../support/workspace.ts';
import { startShop } from './shop.ts';

/** A page that shows the time, some random numbers and a worker's, once its button is pressed. */
const DICE = `<button style="padding: 40px">Roll</button><p id="out"></p><script>
  const draw = () => [new Date().toISOString().slice(0, 13), Math.random(), crypto.randomUUID()].join(' ');
  const worker = new Worker(URL.createObjectURL(new Blob(['postMessage((' + draw + ')())'])));
  const fromWorker = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  document.querySelector('button').onclick = async () => {
    const { price } = await (await fetch('price.json?_=' + Date.now())).json();
    window.shown = out.textContent = 'Price ' + price + ' ' + draw() + ' ' + (await fromWorker);
  };
</script>`;
const SHOWN = { oracle: [{ text: 'Price 7' }, { js: 'window.shown' }], settle: 1 };
const PINS = ['--pin-clock', '2031-05-06T07:00Z', '--pin-random', '42'];

const replayOf = async (workspace: Workspace, run: Run, ...args: string[]): Promise<Campaign> =>
  workspace.json(['replay', run.id, '-n', '1', ...args]);
const shownIn = (workspace: Workspace, run: Run) => {
  const tree = workspace.events(run, 'snapshot').at(-1)!.tree!;
  return /Price \d [^"]+/.exec(String(workspace.lab.blobs.get(tree)))![0];
};

test.for(['web', 'mobile'])(
  'on %s, a pinned run comes back the same after its files are gone',
  async (surface, { skip }) => {
    skip(surface === 'mobile' && !adb, 'adb is not installed');
    const workspace = Workspace.forTest();
    workspace.write('site/price.json', '{"price":7}');
    const agent =
      surface === 'web'
        ? workspace.agent(`await page.getByText('Roll').click(); await page.getByText('Price').waitFor()`)
        : adbAgent(workspace, `adb('shell', 'input tap ' + at('Roll'))`);
    const run: Run = await workspace.record(workspace.task(DICE, { surface, ...SHOWN }), agent, ...PINS);
    const shown = shownIn(workspace, run);
    expect(run.outcome).toBe('passed');
    expect(shown.match(/2031-05-06T07 /g)).toHaveLength(2);
    // The lab's own clock is not the page's.
    expect(Math.max(...workspace.lab.events(run.id).map(({ t }) => Math.abs(t)))).toBeLessThan(600_000);

    workspace.write('site/price.json', '{"price":9}');
    const [changed] = (await replayOf(workspace, run, '--pin-clock', 'off', '--pin-random', '43')).runs;
    expect(changed.outcome).toBe('failed');
    expect(
      shownIn(workspace, changed)
        .split(' ')
        .filter((word) => shown.split(' ').includes(word)),
    ).toEqual(['Price']);

    fs.rmSync(path.join(workspace.folder, 'site'), { recursive: true });
    const [frozen] = (await replayOf(workspace, run, '--network', 'recorded')).runs;
    expect(frozen).toMatchObject({ outcome: 'passed', divergences: [] });
    expect(shownIn(workspace, frozen)).toBe(shown);
    // A replay has a recording of its own, and keeps to it unasked.
    const [second] = (await replayOf(workspace, frozen)).runs;
    expect(second).toMatchObject({ outcome: 'passed', network: 'recorded', divergences: [] });
    expect(shownIn(workspace, second)).toBe(shown);
  },
);

test('a failure on a site that is gone comes back every time, and in another lab from a bundle', async () => {
  const workspace = Workspace.forTest();
  const shop = await startShop();
  const task = workspace.task('', {
    start: { url: `${shop.url}/` },
    oracle: [{ text: 'Receipt' }, { text: 'Thank you' }],
  });
  const agent = workspace.agent(`page.setDefaultTimeout(0);
    await page.getByText('Ready').waitFor(); await page.getByText('Buy').click(); await page.waitForURL('**/receipt')`);
  const run: Run = await workspace.record(task, agent).finally(shop.close);
  expect(run.checks.map(({ ok }) => ok)).toEqual([true, false]);
  const frozen = ['--network', 'recorded', '--mode', 'cassette'];

  const bundle = path.join(workspace.folder, 'run.zip');
  const other = ['--dir', path.join(workspace.folder, 'other')];
  await workspace.json(['export', run.id, '-o', bundle]);
  const [imported] = await workspace.json(['import', bundle, ...other]);
  const there = await replayOf(workspace, imported, ...other, ...frozen, '--trust', '--', ...agent);
  expect(there).toMatchObject({ reproduced: 1, runs: [{ divergences: [] }] });

  const campaign: Campaign = await workspace.json(['replay', run.id, '-n', '4', ...frozen]);
  expect(campaign.runs.flatMap(({ divergences }) => divergences)).toEqual([]);
  expect(campaign).toMatchObject({ valid: 4, reproduced: 4 });
});

test('a replay of a run that posted to another machine warns, and without a terminal goes straight on', async () => {
  const workspace = Workspace.forTest();
  // Only the stored event names that machine. The page that is replayed asks for nothing.
  const taskFile = workspace.write('index.html', '<p>Hello');
  const paid = {
    type: 'network',
    method: 'POST',
    url: 'https://pay.invalid/charge',
    kind: 'Fetch',
    durationMs: 1,
  } as const;
  const id = storeRun(workspace.lab, 'pay', [paid, ...judged(false)], { taskFile });
  const { code, stderr } = await workspace.faillab(['replay', id, '-n', '2']);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(
    /^warning: This runs against a live site \(pay.invalid\).*happens 2 times.*\nStarting 2 actions runs/m,
  );
});
