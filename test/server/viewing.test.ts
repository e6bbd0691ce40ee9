import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readSteps } from '../../diagnosis/read-steps.ts';
import { LabelStore } from '../../recorder/store/labels.ts';
import type { ViewingCalls } from '../../server/viewing/api.ts';
import { rediagnose, scriptedSteps } from './scripted-runs.ts';
import { beginRun, judged, servedLab, storeCampaign, storeRun } from './stored-runs.ts';

async function viewedLab() {
  const { lab, url } = await servedLab();
  async function call<Name extends keyof ViewingCalls>(name: Name, ...[input]: Parameters<ViewingCalls[Name]>) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${url}api/${name}`, { method: 'POST', headers, body: JSON.stringify(input) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer as ReturnType<ViewingCalls[Name]>;
  }
  return { lab, call };
}

test('the index gives only what has changed: new, diagnosed again, labelled, damaged or gone', async () => {
  const { lab, call } = await viewedLab();
  const [source, other] = [storeRun(lab, 'greet', judged(false)), storeRun(lab, 'pay', judged(true))];
  const campaign = storeCampaign(lab, source, [judged(false)]);
  let { version } = await call('libraryChanges', {});
  const changes = async () => {
    const changed = await call('libraryChanges', { since: version });
    version = changed.version;
    return changed;
  };
  expect(await changes()).toMatchObject({ runs: [], campaigns: [], removed: { runs: [], campaigns: [] } });

  rediagnose(lab, source, ['state-exposure-gap', 'progress-check-failure']);
  expect((await changes()).runs).toMatchObject([{ id: source, secondary: ['progress-check-failure'] }]);

  const labels = new LabelStore(lab.folder);
  const author = { annotator: 'first', kind: 'person' } as const;
  const label = labels.record(author, { type: 'label', item: other, primary: 'none' });
  expect((await changes()).runs).toMatchObject([{ id: other, labelState: 'labelled' }]);
  labels.record(author, { type: 'undo', undoes: label.id });
  expect((await changes()).runs).toMatchObject([{ id: other, labelState: 'unlabelled' }]);

  fs.writeFileSync(path.join(lab.runFolder(other), 'run.json'), '{');
  fs.rmSync(lab.runFolder(campaign.runs[0]!), { recursive: true });
  const last = await changes();
  expect(last.removed!.runs.sort()).toEqual([other, ...campaign.runs].sort());
  expect(last).toMatchObject({ campaigns: [{ valid: 0 }], problems: [expect.stringContaining('is damaged')] });
  expect(await call('libraryChanges', { since: { ...version, launch: 'an earlier one' } })).toMatchObject({
    runs: [{ id: source }],
    removed: null,
  });
});

test("a run's steps read the same a few at a time as all at once", async () => {
  const { lab, call } = await viewedLab();
  const run = storeRun(lab, 'browse', scriptedSteps(lab, 7));
  const whole = readSteps(lab.recording('', lab.events(run)));
  const pages = await Promise.all([1, 4, 7, 10].map((from) => call('stepReadings', { run, from, count: 3 })));
  expect(whole.map(({ intents }) => intents[0]?.target?.name)).toEqual(whole.map(({ step }) => `Order ${step}.1`));
  expect(pages.flat()).toEqual(whole);
  await expect(call('stepReadings', { run: 'absent', from: 1, count: 1 })).rejects.toThrow('no ended run "absent"');
});

describe('the trash', () => {
  test('takes a campaign with its runs, leaves its source, labels and blobs, and gives back the same files', async () => {
    const { lab, call } = await viewedLab();
    const source = storeRun(lab, 'greet', judged(false));
    const { id, runs } = storeCampaign(lab, source, [scriptedSteps(lab, 1), judged(true)]);
    new LabelStore(lab.folder).record(
      { annotator: 'first', kind: 'person' },
      { type: 'label', item: runs[0]!, primary: 'none' },
    );
    const files = () =>
      fs
        .readdirSync(lab.folder, { recursive: true, encoding: 'utf8' })
        .filter((name) => name !== 'trash')
        .sort();
    const before = files();

    const deletion = await call('moveToTrash', { runs: [runs[0]!], campaigns: [id] });
    expect([lab.runIds(), lab.campaignIds()]).toEqual([[source], []]);
    expect(await call('trash')).toEqual([{ ...deletion, runs: runs.toSorted(), campaigns: [id], tasks: ['greet'] }]);
    await call('restoreFromTrash', { deletion: deletion.id });
    expect(files()).toEqual(before);
    await expect(call('restoreFromTrash', { deletion: deletion.id })).rejects.toThrow('no longer in the trash');

    await call('emptyTrash', { deletions: [(await call('moveToTrash', { runs: [], campaigns: [id] })).id] });
    expect(files()).toEqual(before.filter((name) => ![id, ...runs].some((gone) => name.includes(gone))));
  });

  test('takes nothing if any of it is in use, absent or no id', async () => {
    const { lab, call } = await viewedLab();
    const [idle, source] = [storeRun(lab, 'greet', judged(true)), storeRun(lab, 'pay', judged(false))];
    const running = storeCampaign(lab, source, [judged(false)]);
    lab.saveCampaign({ ...lab.campaign(running.id)!, ended: false });
    const recording = beginRun(lab, 'note').manifest.id;
    for (const [runs, campaigns, reason] of [
      [[recording], [], 'is being recorded'],
      [[], [running.id], 'is still running'],
      [[source], [], `needs run ${source}`],
      [running.runs, [], 'is still running'],
      [['absent'], [], 'There is no run'],
      [['../campaigns'], [], 'is not an id'],
    ] as [string[], string[], string][])
      await expect(call('moveToTrash', { runs: [idle, ...runs], campaigns })).rejects.toThrow(reason);
    await expect(call('emptyTrash', { deletions: ['..'] })).rejects.toThrow('no longer in the trash');
    expect(lab.runIds()).toHaveLength(4);
    expect(await call('trash')).toEqual([]);
  });

  test('restores over nothing, and needs no note to know what it holds', async () => {
    const { lab, call } = await viewedLab();
    const run = storeRun(lab, 'greet', judged(true));
    const { id } = await call('moveToTrash', { runs: [run], campaigns: [] });
    fs.writeFileSync(path.join(lab.folder, 'trash', id, 'deleted.json'), '{');
    storeRun(lab, 'newer', judged(true), { id: run });
    await expect(call('restoreFromTrash', { deletion: id })).rejects.toThrow('exists again');
    expect(lab.manifest(run)!.task.id).toBe('newer');
    expect(await call('trash')).toMatchObject([{ id, runs: [run] }]);
  });
});

test("a prompt's end leaves its history out, but nothing since the model's last turn", async () => {
  const { lab, call } = await viewedLab();
  const said = (role: string, count: number) =>
    Array.from({ length: count }, (_, at) => ({ role, parts: [{ type: 'text', text: `${role} ${at}` }] }));
  const endOf = async (messages: object[]) =>
    (await call('promptEnd', { blob: lab.blobs.put(JSON.stringify({ tools: [], messages })) })).messages;
  const history = [...said('user', 50), ...said('assistant', 1)];
  expect(await endOf([...history, ...said('tool', 2)])).toEqual([...history.slice(-10), ...said('tool', 2)]);
  expect((await endOf([...history, ...said('tool', 30)])).slice(-30)).toEqual(said('tool', 30));
  await expect(call('promptEnd', { blob: '0'.repeat(64) })).rejects.toThrow('missing from the lab');
});
