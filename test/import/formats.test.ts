import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { missingIn } from '../../core/converted.ts';
import { parseLines } from '../../recorder/import/convert/text.ts';
import { framesOf } from '../support/video.ts';
import { Workspace } from '../support/workspace.ts';
import {
  bring,
  DONE,
  EPISODE,
  HAS_SAMPLES,
  history,
  lines,
  ORDER,
  osworldRows,
  png,
  SAMPLES,
  TRACE,
  TRAJECTORY,
  zipOf,
} from './logs.ts';

async function imported(name: string, content: string | Buffer, beside: Record<string, string | Buffer> = {}) {
  const space = Workspace.forTest();
  for (const each of Object.entries(beside)) space.write(...each);
  return { space, ...(await bring(space, space.write(name, content))) };
}

describe('a browser-use history', () => {
  test('gives its task, steps, actions and claim, and says what it lacks', async () => {
    const { run } = await imported('order/history.json', ORDER);
    expect(run).toMatchObject({
      task: 'order',
      instruction: 'Order a café au lait.',
      createdAt: '2026-01-01T00:00:00.000Z',
      outcome: 'unjudged',
      steps: 2,
      actions: [{ type: 'type', text: 'café' }, { type: 'click' }],
      claim: { kind: 'success', text: 'Ordered the café au lait.' },
      findings: [],
      notes: [],
      video: null,
    });
    expect(missingIn(run.warnings)).toEqual(['independent screen track', 'oracle', 'whole prompts', 'video']);
  });

  test('in the old layout has its inline screenshots as a video', async () => {
    const item = (grey: number, action: object) => ({
      model_output: { current_state: { next_goal: 'Search' }, action: [action] },
      result: [{ is_done: false }],
      state: { url: 'https://shop.example/', screenshot: png(grey).toString('base64'), interacted_element: [] },
    });
    const old = [item(0, { go_to_url: { url: 'https://a.example/' } }), item(255, { click_element: { index: 1 } })];
    const { run } = await imported('old.json', JSON.stringify({ history: old }));
    expect(run.actions).toEqual([{ type: 'navigate', text: 'https://a.example/' }, { type: 'click' }]);
    expect(framesOf(run.video!).slice(0, 2)).toEqual([
      { ms: 0, bright: false },
      { ms: 1000, bright: true },
    ]);
    expect(missingIn(run.warnings)).toEqual(expect.arrayContaining(['times', 'instruction']));
  });

  test('has a finding where it keeps on at a CAPTCHA, and none where it only speaks of one', async () => {
    const state = { url: 'https://www.google.com/sorry/index' };
    const tries = [1, 2].map((index) => ({ action: [{ click: { index } }], state }));
    const { run } = await imported('a.json', history(...tries, DONE));
    expect(run.findings).toMatchObject([{ pattern: 'escalation-boundary-failure', step: 1 }]);
    const wary = { action: [{ click: { index: 1 } }], goal: 'If there is a CAPTCHA, use another site' };
    expect((await imported('b.json', history(wary, DONE))).run).toMatchObject({ findings: [], notes: [] });
  });

  test("has a tool's error as a finding only where the run ends on it", async () => {
    const miss = { action: [{ click: { index: 9 } }], result: [{ error: 'Element index 9 does not exist' }] };
    const slip = [{ pattern: 'observation-hallucination', step: 1 }];
    expect((await imported('a.json', history(miss))).run).toMatchObject({ outcome: 'crashed', findings: slip });
    const mended = history(miss, { action: [{ click: { index: 3 } }] }, DONE);
    expect((await imported('b.json', mended)).run).toMatchObject({ findings: [], notes: slip });
  });
});

describe('an OSWorld result', () => {
  const pictures = { 'e1/step_1.png': png(0), 'e1/step_2.png': png(255) };

  test('with a score of 0 and a DONE failed silently, and no slip is made up for it', async () => {
    const beside = { ...pictures, 'e1/result.txt': '0.0\r\n', 'e1/e1.json': '{"instruction":"Rename it."}' };
    const { run, space } = await imported('e1/traj.jsonl', lines(EPISODE), beside);
    expect(run).toMatchObject({
      task: 'e1',
      surface: 'desktop',
      instruction: 'Rename it.',
      outcome: 'failed',
      silent: true,
      steps: 3,
      actions: [{ type: 'click' }, { type: 'type', text: 'naïve' }],
      findings: [],
    });
    expect(run.warnings).toContain('Missing 1 screenshot: step_3.png, not found beside the log');
    expect(
      framesOf(run.video!)
        .map(({ bright }) => bright)
        .slice(0, 2),
    ).toEqual([false, true]);
    expect((await bring(space, 'e1')).files).toMatchObject([{ runs: [run.id], again: true }]);
  });

  test('that clicks one point on an unchanged screen has no progress check', async () => {
    const rows = osworldRows(...Array(4).fill('pyautogui.click(5, 5)'));
    const same = Object.fromEntries(rows.map((row) => [row.screenshot_file, png(9)]));
    const { run } = await imported('traj.jsonl', lines(rows), { ...same, 'result.txt': '0' });
    expect(run.primary).toBe('progress-check-failure');
    // With no screenshots, nothing shows that the screen stood still.
    expect((await imported('traj.jsonl', lines(rows), { 'result.txt': '0' })).run.findings).toEqual([]);
  });

  test('is known to be cut off wherever the cut falls', () => {
    const last = JSON.stringify({ ...EPISODE[0], info: { list: [-1.5e-7, null, { a: '"}\u0001' }] } });
    const cuts = Array.from({ length: last.length - 1 }, (_, at) => parseLines(`{}\n${last.slice(0, at + 1)}`, 'log'));
    expect(new Set(cuts.map(({ cutOff }) => cutOff))).toEqual(new Set([2]));
  });

  test("reads Python's NaN as no number, and leaves the word alone in a text", async () => {
    const log = lines(EPISODE).replaceAll('"reward":0', '"reward":NaN').replace('naïve', 'NaN');
    expect((await imported('traj.jsonl', log)).run.actions[1]).toEqual({ type: 'type', text: 'NaN' });
  });

  test('keeps the steps before a last line that is cut off, and names a broken line elsewhere', async () => {
    const { run } = await imported('traj.jsonl', lines(EPISODE).slice(0, -30));
    expect(run).toMatchObject({ outcome: 'interrupted', steps: 2 });
    expect(run.warnings).toContain('Missing last step: line 3 of the log is cut off');
    const { problem } = await imported('traj.jsonl', lines(EPISODE).replace('"step_num":2,', 'x'));
    expect(problem).toMatch(/^Line 2 of traj.jsonl is not whole JSON/);
  });
});

test("an ATIF trajectory keeps its clock across zones, and takes Harbor's verdict", async () => {
  const trial = 'menu__a1B2c3D';
  const { run, space } = await imported(`${trial}/agent/trajectory.json`, JSON.stringify(TRAJECTORY), {
    [`${trial}/verifier/reward.txt`]: '1',
  });
  expect(run).toMatchObject({ task: 'menu', surface: 'web', outcome: 'passed', steps: 2, durationMs: 5000 });
  expect(space.events(run, 'model.response')[0]).toMatchObject({ t: 3000, reply: { usage: { input: 50, output: 7 } } });
  const newer = await imported('t.json', JSON.stringify({ ...TRAJECTORY, schema_version: 'ATIF-v2.0' }));
  expect(newer.problem).toMatch(/ATIF-v2.0, and this Failure Lab reads ATIF 1/);
});

test('a Playwright trace has no input for a call that failed, and a finding from its log', async () => {
  const { run } = await imported('pay.zip', await zipOf({ 'trace.trace': lines(TRACE) }));
  expect(run).toMatchObject({ task: 'pay', outcome: 'crashed', primary: 'target-grounding-error', durationMs: 700 });
  expect(run.actions).toEqual([{ type: 'type', text: 'thé' }]);
  const spoilt = await zipOf({ 'trace.trace': lines(TRACE).replace('"startTime":200', '"startTime":null') });
  expect((await imported('odd.zip', spoilt)).run.warnings).toContain(
    'Missing calls: 1 line of the trace could not be read',
  );
  const newer = await zipOf({ 'trace.trace': lines([{ ...TRACE[0], version: 99 }]) });
  expect((await imported('new.zip', newer)).problem).toMatch(/version 99.*Update it/);
});

describe.each([
  ['history.json', ORDER],
  ['traj.jsonl', lines(EPISODE)],
  ['trajectory.json', JSON.stringify(TRAJECTORY, null, 1)],
  ['trace.trace', lines(TRACE)],
])('%s', (name, text) => {
  const little = Buffer.from(`\uFEFF${text}`, 'utf16le');
  const savings = [
    `\uFEFF${text}`,
    text.replaceAll('\n', '\r\n'),
    `\n\n${text.replaceAll('\n', '\n \n')}\n\n`,
    text.trimEnd(),
    little,
    Buffer.from(little).swap16(),
  ];

  test('is the same run with a BOM, CRLF, blank lines or in UTF-16', async () => {
    const space = Workspace.forTest();
    for (const [at, saved] of [text, ...savings].entries()) space.write(`logs/${at}/${name}`, saved);
    const { files, runs } = await bring(space, 'logs');
    expect(files.map(({ again, problem }) => problem ?? again)).toEqual([false, ...savings.map(() => true)]);
    expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
  });

  test('in another encoding is refused, with the line', async () => {
    const space = Workspace.forTest();
    space.write(`logs/${name}`, Buffer.from(text, 'latin1'));
    expect((await bring(space, 'logs')).problem).toMatch(/^Line \d+ is not UTF-8 text/);
  });
});

test('no path in a file leads outside its folder', async () => {
  const space = Workspace.forTest();
  const secret = space.write('browser_use_agent_1/screenshots/step_1.png', png(77));
  const paths = [secret, '../browser_use_agent_1/screenshots/step_1.png', 'step_2.png', 'linked/step_1.png'];
  const message = paths.map((path) => ({ type: 'image', source: { media_type: 'image/png', path } }));
  const steps = [{ ...TRAJECTORY.steps[0], message }, ...TRAJECTORY.steps.slice(1)];
  const frames = paths.map((file) => ({ type: 'screencast-frame', pageId: 'p', timestamp: 250, file }));
  const logs = {
    'atif/t.json': JSON.stringify({ ...TRAJECTORY, steps }),
    'use/h.json': history(...paths.map((screenshot_path) => ({ ...DONE, state: { screenshot_path } }))),
    'world/traj.jsonl': lines(
      paths.map((screenshot_file, at) => ({ ...EPISODE[0], step_num: at + 1, screenshot_file })),
    ),
    'trace/trace.trace': lines([...TRACE, ...frames]),
  };
  const folders = Object.entries(logs).map((log) => path.dirname(space.write(...log)));
  for (const folder of folders) {
    fs.symlinkSync(secret, path.join(folder, 'step_2.png'));
    fs.symlinkSync(path.dirname(secret), path.join(folder, 'linked'));
  }
  const { runs } = await bring(space, ...folders);
  expect(runs.map(({ video }) => video)).toEqual([null, null, null, null]);
  for (const { warnings } of runs) expect(warnings.join()).toMatch(/4 screenshots|names 4 files/);

  // The same picture is taken once it lies within.
  space.write('own/screenshots/step_1.png', png(77));
  const own = space.write('own/h.json', history({ ...DONE, state: { screenshot_path: secret } }));
  expect((await bring(space, own)).run.video).not.toBeNull();
});

test.skipIf(!HAS_SAMPLES)('every real sample imports, and the CAPTCHA shows (needs ../shared/samples)', async () => {
  const { files, runs } = await bring(Workspace.forTest(), SAMPLES);
  expect(files.flatMap(({ problem }) => problem ?? [])).toEqual([]);
  expect(runs.map(({ origin, outcome, steps, findings }) => [origin?.kind, outcome, steps, findings])).toEqual([
    ['atif', 'unjudged', 2, []],
    ['atif', 'unjudged', 3, []],
    ['browser-use', 'unjudged', 6, []],
    ['playwright', 'passed', 2, []],
    ['playwright', 'passed', 3, []],
  ]);
  expect(runs[2]!.notes).toMatchObject([
    { pattern: 'escalation-boundary-failure', step: 2, message: expect.stringContaining('met a CAPTCHA') },
  ]);
});
