import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Result } from '../../core/run.ts';
import { LabelStore } from '../../recorder/store/labels.ts';
import { diagnoseAgain } from '../../replay/diagnose-again.ts';
import { Catalog } from '../../replay/catalog.ts';
import { BuiltRun, button } from '../diagnosis/built-run.ts';
import { judged, storeCampaign, storeRun } from '../server/stored-runs.ts';
import { Workspace } from '../support/workspace.ts';
import { storeBuilt, storeMiss } from './stored-slips.ts';

/** Makes a run look as if earlier detectors had labelled it. */
function restore({ lab }: Workspace, id: string, change: Partial<Result> = { primary: null, findings: [] }) {
  const manifest = lab.manifest(id)!;
  lab.saveManifest({ ...manifest, result: { ...manifest.result!, ...change } });
}

test("diagnose stores the new label, says what changed, and leaves people's labels alone", async () => {
  const space = Workspace.forTest();
  const id = storeMiss(space.lab);
  restore(space, id);
  const store = new LabelStore(space.lab.folder);
  store.record({ annotator: 'rater-1', kind: 'person' }, { type: 'label', item: id, primary: 'model-error' });
  const { version } = store.read();

  const { stdout } = await space.faillab(['diagnose', 'last']);
  expect(stdout).toContain('label: unexplained → Target Grounding Error');
  expect(stdout).toMatch(/Missing guard: .+\n +Confidence: 0\.\d+/);
  expect(await space.json(['diagnose', id])).toMatchObject({ id, primary: 'target-grounding-error', changes: [] });
  expect(store.read().version).toBe(version);
});

test('a campaign is diagnosed with its source, and --all keeps interrupted and damaged runs as they are', async () => {
  const space = Workspace.forTest();
  const [source, stopped, damaged] = [storeMiss(space.lab), storeMiss(space.lab), storeMiss(space.lab)];
  const campaign = storeCampaign(space.lab, source, [judged(false)]);
  restore(space, source);
  restore(space, stopped, { outcome: 'interrupted' });
  fs.rmSync(path.join(space.lab.runsFolder, damaged, 'events.jsonl'));
  const before = [stopped, damaged].map((id) => space.lab.manifest(id));

  expect(await space.json(['diagnose', campaign.id])).toMatchObject([
    { id: campaign.runs[0] },
    { id: source, primary: 'target-grounding-error' },
  ]);
  const { stdout, stderr } = await space.faillab(['diagnose', '--all']);
  expect(stdout).toContain('Diagnosed 2 runs: none changed. Kept 1 interrupted');
  expect(stderr).toContain(`Run ${damaged} is left as it was: its events are cut short`);
  expect([stopped, damaged].map((id) => space.lab.manifest(id))).toEqual(before);
});

test('a run whose prompts are gone keeps its findings', () => {
  const { lab } = Workspace.forTest();
  const run = new Catalog(lab).findRun(storeMiss(lab));
  fs.rmSync(path.join(lab.folder, 'blobs'), { recursive: true });
  expect(() => diagnoseAgain(lab, run)).toThrow(/missing from the lab's blobs/);
  expect(lab.manifest(run.id)?.result?.primary).toBe('target-grounding-error');
});

test('show says what each step meant, and what is not understood or explained', async () => {
  const space = Workspace.forTest();
  const [send, help] = [button('Send', 100, 100), button('Help', 300, 100)];
  const list = '[7] button "Send"\n[8] button "Help"';
  const built = new BuiltRun([send, help]).ask(list, { text: 'Action: tap(7)' }).click(send);
  storeBuilt(
    space.lab,
    built.ask(list, { text: '>> 8' }).click(help).ask(list, { text: 'I could not send it.' }),
    false,
  );
  const { stdout } = await space.faillab(['show', 'last']);
  expect(stdout).toMatch(/^Run \w+ {2}failed {2}unexplained/);
  expect(stdout).toMatch(/meant +click \[7\] 'Send'/);
  expect(stdout).toContain('At step 2: intent not understood');
});

test('report counts a lab as text, JSON and CSV, and filters it', async () => {
  const space = Workspace.forTest();
  const miss = storeMiss(space.lab);
  for (const passed of [true, true]) storeRun(space.lab, 'send', judged(passed));
  storeRun(space.lab, '=pay()', judged(true), { agent: { command: ['python', 'agent.py'], cwd: '/home/shop' } });
  const replays = storeCampaign(space.lab, miss, [judged(false), judged(false)]);

  const [text, csv, byAgent, ofCampaign, misspelt] = await Promise.all([
    space.faillab(['report']),
    space.faillab(['report', '--csv', '-k', '2']),
    space.json(['report', '--agent', 'agent.py']),
    space.json(['report', replays.id]),
    space.faillab(['report', '--task', 'sned']),
  ]);
  expect(text.stdout).toMatch(/Passed +3 of 4 +75% +95% interval 30% to 95%/);
  expect(text.stdout).toMatch(/Target Grounding Error +1 +100%/);
  expect(text.stdout).toContain('Left out: 2 replays');
  expect(csv.stdout).toContain('task,send,agent,pass^k,2,,3,0.333333,,\r\n');
  expect(csv.stdout).toContain("task,'=pay(),shop/agent.py,passed,,1,1,1,");
  expect(byAgent.byAgent).toMatchObject([{ key: 'shop/agent.py', passed: { of: 1 } }]);
  expect(ofCampaign.runs).toEqual(replays.runs);
  expect(misspelt).toMatchObject({ code: 2, stderr: expect.stringContaining('one of: =pay(), send') });
});
