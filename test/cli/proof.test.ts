import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { afterAll, describe, expect, test } from 'vitest';
import { compareCampaigns, concludeComparison } from '../../core/comparison.ts';
import type { NewEvent } from '../../core/events.ts';
import { FORMAT_VERSION, type Manifest } from '../../core/run.ts';
import { thisProcess } from '../../recorder/process/owner.ts';
import { Catalog } from '../../replay/catalog.ts';
import { checkCampaign } from '../../replay/check-campaign.ts';
import { junitReport } from '../../replay/junit.ts';
import { BuiltRun, button, call, DONE } from '../diagnosis/built-run.ts';
import { judged, storeRun } from '../server/stored-runs.ts';
import { Workspace } from '../support/workspace.ts';
import { storeBuilt, storeMiss } from './stored-slips.ts';

const space = new Workspace();
const { lab } = space;
const catalog = new Catalog(lab);
afterAll(() => space.remove());

const [START, , FAILS] = judged(false);
const CRASH: NewEvent = { type: 'agent.exit', code: 1, signal: null };
const RAN_OUT: NewEvent = { type: 'replay.divergence', step: 1, what: 'exhausted', message: 'None is left.' };
const ENDINGS = {
  pass: judged(true),
  same: judged(false),
  other: [START, { type: 'agent.connection', change: 'open' }, CRASH, FAILS],
  'no-start': [START, CRASH, FAILS],
  'ran-out': [RAN_OUT, ...judged(false)],
  unjudged: judged(true).slice(0, 2),
  invalid: [{ type: 'lab.fault', message: 'No <browser> & "none" \u0000\u001b[31mleft]]>' }],
} satisfies Record<string, NewEvent[]>;
type Ending = keyof typeof ENDINGS;

const failure = storeRun(lab, 'send', ENDINGS.same);

function campaignOf(runs: string[], settings: Partial<Pick<Manifest, 'mode' | 'source'>> = {}) {
  const id = randomBytes(5).toString('hex');
  const rest = { createdAt: new Date().toISOString(), tasks: ['send'], owner: thisProcess(), ended: true };
  lab.saveCampaign({ format: FORMAT_VERSION, id, mode: 'cassette', source: failure, runs, ...rest, ...settings });
  return catalog.campaign(id)!;
}

function replays(endings: Ending[], settings = {}) {
  const runs = endings.map((ending) => storeRun(lab, 'send', ENDINGS[ending], { mode: 'cassette', source: failure }));
  return campaignOf(runs, settings);
}

const failing = (count: number, of: number, settings = {}) =>
  replays(
    Array.from({ length: of }, (_, at) => (at < count ? 'same' : 'pass')),
    settings,
  );

describe('--check', () => {
  test.each<[Ending[], string, string]>([
    [
      ['pass', 'pass', 'invalid'],
      'pass',
      'Fixed: 2 of 2 passed, and the failure came back in 0 of 2 (up to 66%). 1 inv',
    ],
    [['pass', 'same', 'ran-out', 'other'], 'fail', 'Not fixed: the failure came back in 1 of 4 (25%), and 1 failed in'],
    [
      ['pass', 'other'],
      'fail',
      'Not fixed: the recorded failure came back in 0 of 2 (up to 66%), but 1 failed in another',
    ],
    [['pass', 'ran-out'], 'unknown', 'Cannot tell: in 1 of 2 the cassette ran out, which is not a fix.'],
    [['no-start'], 'unknown', 'Cannot tell: in 1 of 1 the agent crashed before it reached its model or the screen.'],
    [['unjudged'], 'unknown', 'Cannot tell: in 1 of 1 there was no oracle'],
    [['invalid'], 'unknown', 'Cannot tell: no run was valid.'],
  ])('%j is %s', (endings, verdict, line) => {
    const check = checkCampaign(catalog, replays(endings));
    expect([check.verdict, `${check.title}: ${check.reason}`]).toEqual([verdict, expect.stringContaining(line)]);
  });

  test('another failure tells nothing where only the same one counts, and any crash fails where none was replayed', () => {
    expect(checkCampaign(catalog, replays(['pass', 'other']), true).verdict).toBe('unknown');
    expect(checkCampaign(catalog, replays(['same', 'other']), true).verdict).toBe('fail');
    expect(checkCampaign(catalog, replays(['no-start'], { source: null }))).toMatchObject({ title: 'Failed' });
  });
});

test('a JUnit report is well formed whatever was recorded, and its counts are those of its cases', () => {
  const campaign = replays(['pass', 'same', 'ran-out', 'invalid']);
  const xml = junitReport(campaign, checkCampaign(catalog, campaign));
  expect(XMLValidator.validate(xml)).toBe(true);
  const { testsuite } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml).testsuites;
  expect(testsuite).toMatchObject({ name: 'send', tests: '4', failures: '1', errors: '1', skipped: '1' });
  expect(testsuite.testcase).toMatchObject([
    { name: 'cassette run 1, seed 1' },
    { failure: { message: 'failed: expected text "Done"', '#text': 'Expected text "Done"; saw a page' } },
    { error: { message: expect.stringContaining('cassette ran out') } },
    { skipped: { message: 'No <browser> & "none" \ufffdleft]]>' } },
  ]);
});

test('the JUnit report of an interrupted campaign is not green', () => {
  const campaign = replays(['pass', 'pass']);
  const stopped = { ...campaign, runs: campaign.runs.with(1, { ...campaign.runs[1], outcome: 'interrupted' }) };
  expect(junitReport(stopped, checkCampaign(catalog, stopped))).toContain('errors="1"');
});

test('a replay that cannot start leaves no earlier JUnit report in place', async () => {
  const file = path.join(space.folder, 'junit.xml');
  fs.writeFileSync(file, '<testsuites tests="20" failures="0"/>');
  expect((await space.faillab(['replay', '<a&"\x01é>', '--check', '--junit', file])).code).toBe(2);
  const xml = fs.readFileSync(file, 'utf8');
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml).testsuites).toMatchObject({
    errors: '1',
    testsuite: { testcase: { error: { message: expect.stringContaining('no run "<a&"\ufffdé>"') } } },
  });
});

describe('compare', () => {
  test('prints both rates, their difference and p', async () => {
    const { stdout, code } = await space.faillab(['compare', failing(9, 20).id.slice(0, 8), failing(0, 20).id]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/A +9 of 20 +45%, 95% interval 26% to 66%\n +B +0 of 20 +up to 16%/);
    expect(stdout).toContain('-45 points, 95% interval -66 to -20');
    expect(stdout).toContain('The failure comes back less often in B, by more than chance explains (p = 0.0012).');
    expect(stdout).not.toMatch(/never|Not comparable/);
  });

  test('says how many more runs an unclear result needs, and that equal rates prove little', () => {
    const unclear = compareCampaigns(failing(5, 20), failing(1, 20));
    expect(unclear).toMatchObject({ clear: false, runsNeeded: 59, moreRuns: 39, passed: null });
    expect(concludeComparison(unclear)).toContain('39 more runs');
    expect(concludeComparison(compareCampaigns(failing(0, 5), failing(0, 5)))).toContain('up to 43 points could hide');
  });

  test('shows a failure that was only swapped for another', () => {
    const swapped = compareCampaigns(failing(4, 4), replays(['other', 'other', 'other', 'other']));
    expect(swapped).toMatchObject({ measure: 'reproduced', clear: true, passed: { difference: 0, clear: false } });
  });

  test('says when two are not comparable, and refuses what has no rate', async () => {
    const [a, b] = [failing(1, 2), failing(1, 2, { mode: 'live', source: null, tasks: ['other'] })];
    expect(await space.json(['compare', a.id, b.id])).toMatchObject({
      measure: 'passed',
      comparable: false,
      caveats: [/tasks differ/, /modes differ/, /source runs differ/].map((text) => expect.stringMatching(text)),
    });
    expect((await space.json(['compare', a.id, failure], { code: 2 })).error).toContain('two campaigns, or two runs');
    expect(() => compareCampaigns(a, replays(['invalid']))).toThrow('has no valid run');
  });
});

test('explain groups the failures, and sets each beside the passing run that stays with it longest', async () => {
  const [send, banner] = [button('Send', 100, 100), button('Cookie banner', 90, 90)];
  const page = '[7] button "Send"\n[8] button "Cookie banner"';
  const passes = (shown: string, last: string) =>
    storeBuilt(
      lab,
      new BuiltRun([send, banner])
        .ask(shown, call('click', { index: 7 }))
        .click(send)
        .tell('Clicked.')
        .ask(last, DONE),
      true,
    );
  const [far, near] = [passes('[7] button "Send"', 'Sent'), passes(page, page)];
  const misses = [storeMiss(lab), storeMiss(lab)];
  const campaign = campaignOf([failure, far, ...misses, near], { source: null, mode: 'live' });
  const [missed, ...others] = await space.json(['explain', campaign.id]);
  expect(missed).toMatchObject({ pattern: 'target-grounding-error', target: 'Send', runs: misses });
  expect(missed.alignment).toMatchObject({ runs: [misses[0], near], partings: [{ step: 1, kind: 'action' }] });
  expect(others).toMatchObject([{ pattern: null, runs: [failure] }]);
  expect((await space.faillab(['compare', misses[1], near])).stdout).toMatch(
    /They part at step 1: the inputs differ.\n +failed +click button 'Cookie banner'\n +passed +click button 'Send'/,
  );
});
