import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shop, SHOP_ORACLE, webAgent } from '../replay/minimize/shop.ts';
import { Workspace } from '../support/workspace.ts';

const space = new Workspace();
let source;
beforeAll(async () => {
  const presses = ['Wrap', 'Express', 'Order', 'Like', 'Help', 'Sort'];
  source = await space.record(space.task(shop(), { oracle: SHOP_ORACLE, settle: '50ms' }), webAgent(space, presses));
});
afterAll(() => space.remove());

/** The source under another id, with another result. */
function copy(id: string, result: object, fields: object = {}) {
  fs.cpSync(space.lab.runFolder(source.id), space.lab.runFolder(id), { recursive: true });
  const manifest = space.lab.manifest(source.id)!;
  space.lab.saveManifest({ ...manifest, id, ...fields, result: { ...manifest.result!, ...result } });
  return id;
}

describe('minimize', () => {
  test('keeps the best so far when its budget runs out, says so, and stores nothing else', async () => {
    const before = space.lab.runIds();
    const report = await space.json(['minimize', source.id, '--budget', '4', '--jobs', '1']);
    expect(report).toMatchObject({ before: 6, after: 3, ended: 'budget', proof: null, spent: { trials: 4 } });
    expect(space.lab.runIds().toSorted()).toEqual([...before, report.id].toSorted());
    expect(space.lab.campaignIds()).toEqual([]);

    const { stdout } = await space.faillab(['show', report.investigation]);
    expect(stdout).toMatch(/6 actions shrank to 3[^]*3 {2}click button 'Order'[^]*is not known to be minimal/);
    const run = await space.json(['show', report.id]);
    expect(run).toMatchObject({ outcome: 'failed', minimized: { from: source.id, before: 6 } });
    expect(run.actions.map(({ target }) => target.name)).toEqual(['Wrap', 'Express', 'Order']);
    expect(fs.statSync(run.video).size).toBeGreaterThan(0);
    const blobs = JSON.stringify(space.lab.events(run.id)).match(/\b[0-9a-f]{64}\b/g)!;
    expect(blobs.filter((id) => !space.lab.blobs.get(id))).toEqual([]);
  });
});

describe('triage', () => {
  test('runs the modes that it can, and blames nobody for a failure that merely comes back', async () => {
    const { stdout, code } = await space.faillab(['triage', source.id, '-n', '1']);
    expect(stdout).toMatch(/Undecided[^]*actions .* 0 of 1 \(up to 79%\) +1 of 1[^]*No cassette rate[^]*No live rate/);
    expect(code).toBe(0);
    const stored = await space.json(['show', /^Triage (\w+)/.exec(stdout)![1]]);
    expect(stored).toMatchObject({ kind: 'triage', ended: true, campaigns: space.lab.campaignIds() });
  });
});

test('what cannot be minimised or triaged gets its reason, and nothing is run', async () => {
  const passed = copy('passed', { outcome: 'passed' });
  const late = copy('late', { outcome: 'timeout', checks: source.checks.map((check) => ({ ...check, ok: true })) });
  const unjudged = copy('unjudged', { outcome: 'unjudged', checks: [] });
  const idle = copy('idle', { actions: [] });
  fs.writeFileSync(path.join(space.lab.runFolder(idle), 'events.jsonl'), '');
  const borrowed = copy('borrowed', {}, { borrowed: { file: 'theirs.zip', agent: true } });
  const cases: [string[], RegExp][] = [
    [['minimize', passed], /passed, so there is no failure/],
    [['triage', passed], /passed, so there is no failure/],
    [['minimize', late], /ran out of time with its task done/],
    [['minimize', unjudged], /has no oracle.*--keep/],
    [['triage', unjudged], /no oracle and no finding/],
    [['minimize', idle], /no actions to shrink/],
    [['triage', idle], /no actions.*--live/],
    [['minimize', borrowed], /--trust/],
    [['triage', borrowed], /--trust/],
    [['minimize', source.id, '--keep', '7'], /has 6 actions/],
    [['minimize', source.id, '--budget', 'soon'], /a number of trials/],
  ];
  const before = space.lab.runIds();
  for (const [words, message] of cases)
    expect(await space.faillab(words), words.join(' ')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  expect(space.lab.runIds()).toEqual(before);
});
