import fs from 'node:fs';
import http from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { wilson } from '../../core/statistics.ts';
import { closeServer, listenOnLoopback } from '../../recorder/loopback.ts';
import { startScriptedModel } from '../../tasks/scripted-model.ts';
import { Workspace } from '../support/workspace.ts';

/** Its button works for odd seeds only. */
const PAGE = `<button onclick="if (location.search.slice(1) % 2) this.after('Saved')">Save</button>`;
const FLAKY = { start: { serve: './site', page: 'index.html?{seed}' }, oracle: [{ text: 'Saved' }] };
const ASK = `async function ask(content) {
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST', body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content }] }) });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).choices[0].message.content;
}`;

async function countingModel(reply: (prompt: string) => string) {
  const prompts: string[] = [];
  const model = await startScriptedModel(({ messages }) => {
    prompts.push(String(messages[0].content));
    return { text: reply(prompts.at(-1)!) };
  });
  onTestFinished(() => model.close());
  return { ...model, prompts };
}

const outcomes = ({ runs }) => runs.map(({ outcome }) => outcome);

describe('replaying', () => {
  test('each mode runs what it should, and counts the runs that end as the source did', async () => {
    const space = Workspace.forTest();
    const model = await countingModel(() => 'Save');
    const agent = space.agent(`${ASK}; await page.getByText(await ask('Which? ' + new Date().toISOString())).click()`);
    const source = await space.record(space.task(PAGE, FLAKY), agent, '--upstream', model.url, '--seed', '2');
    expect(source).toMatchObject({ outcome: 'failed', silent: true, modelCalls: 1 });

    const cassette = await space.json(['replay', source.id, '-n', '3', '--check'], {
      code: 1,
      env: { OPENAI_BASE_URL: model.url },
    });
    expect(cassette).toMatchObject({ mode: 'cassette', valid: 3, passed: 1, reproduced: 2, interval: wilson(2, 3) });
    expect(outcomes(cassette)).toEqual(['failed', 'passed', 'failed']);
    for (const run of cassette.runs)
      expect(run).toMatchObject({ divergences: [], video: expect.stringContaining(run.id) });
    expect(model.prompts).toHaveLength(1);

    const actions = await space.json(['replay', source.id.slice(0, 6), '--mode', 'actions', '-n', '2']);
    expect(actions).toMatchObject({ passed: 1, reproduced: 1, runs: [{ agent: null, silent: false }, {}] });

    const live = await space.json(['replay', 'last', '--mode', 'live', '-n', '2', '--seed', '5', '--check']);
    expect(live).toMatchObject({ source: source.id, passed: 2, reproduced: 0 });
    expect(model.prompts).toHaveLength(3);
    expect(await space.json(['show', live.id])).toEqual(live);
    expect(await space.json(['list'])).toHaveLength(8);
  });

  test('a cassette says where the prompt diverged and where it ran out, which is no verdict', async () => {
    const space = Workspace.forTest();
    const model = await countingModel(() => 'Wait');
    const task = space.task(PAGE, FLAKY);
    const source = await space.record(
      task,
      space.script(`${ASK}; await ask('One'); await ask('Two')`),
      '--upstream',
      model.url,
    );
    const changed = space.script(`${ASK}; await ask('One'); await ask('Other'); await ask('Three')`, 'changed.mjs');
    const { code, stdout } = await space.faillab(['replay', source.id, '-n', '1', '--check', '--', ...changed]);
    expect(stdout).toMatch(/1 run at step 2, .*"Two".*"Other"/);
    expect(stdout).toMatch(/1 run at step 3, /);
    expect(code).toBe(125);
    expect(model.prompts).toEqual(['One', 'Two']);
  });

  test("a cassette keeps the model's pace, and a run that timed out times out again", async () => {
    const space = Workspace.forTest();
    const model = await startScriptedModel(() => setTimeout(400, { text: 'Again' }));
    onTestFinished(() => model.close());
    const agent = space.script(`${ASK}; await ask('First'); await new Promise(() => setInterval(() => {}, 1000))`);
    const source = await space.record(space.task(PAGE, { ...FLAKY, timeout: 4 }), agent, '--upstream', model.url);
    const eager = space.script(`${ASK}; for (;;) await ask('First')`, 'eager.mjs');
    const campaign = await space.json(['replay', source.id, '-n', '1', '--', ...eager]);
    expect(campaign).toMatchObject({
      reproduced: 1,
      runs: [{ outcome: 'timeout', divergences: [{ step: 2, what: 'exhausted' }] }],
    });
    const [[request], [response]] = [
      space.events(campaign.runs[0], 'model.request'),
      space.events(campaign.runs[0], 'model.response'),
    ];
    expect(response.t - request.t).toBeGreaterThan(390);
  });

  test('a reply that names the recorded address works when its port is taken', async () => {
    const space = Workspace.forTest();
    space.write('site/next.html', 'Arrived');
    const model = await countingModel((url) => new URL('next.html', url).href);
    const agent = space.agent(`${ASK}; await page.goto(await ask(page.url()))`);
    const source = await space.record(
      space.task('Start', { oracle: [{ text: 'Arrived' }] }),
      agent,
      '--upstream',
      model.url,
    );
    const squatter = http.createServer((_, response) => response.end('Somebody else'));
    await listenOnLoopback(squatter, Number(new URL(model.prompts[0]).port));
    onTestFinished(() => closeServer(squatter));
    expect(outcomes(await space.json(['replay', source.id, '-n', '1']))).toEqual(['passed']);
  });

  test('an actions replay sends a click to where it went, and reports what it hit', async () => {
    const space = Workspace.forTest();
    const task = space.task(PAGE, FLAKY);
    const source = await space.record(task, space.agent(`await page.click('button')`));
    space.write('site/index.html', `<button>Delete</button>${PAGE}`);
    const replayed = await space.json(['replay', source.id, '-n', '1']);
    expect(replayed).toMatchObject({ mode: 'actions', reproduced: 0, runs: [{ outcome: 'failed' }] });
    expect(replayed.runs[0].divergences).toEqual([
      {
        step: 1,
        what: 'screen',
        message: "The recording has click button 'Save'; the replay has click button 'Delete'.",
      },
    ]);
    fs.rmSync(`${space.folder}/site`, { recursive: true });
    expect(await space.json(['replay', source.id], { code: 2 })).toEqual({
      error: expect.stringContaining('site is not a folder'),
    });
  });

  test('`run` takes a folder of tasks, and nothing passes from one run to the next', async () => {
    const space = Workspace.forTest();
    space.write(
      'suite/site/index.html',
      `<script>var fresh = !localStorage.seen && !document.cookie; localStorage.seen = document.cookie = 'a=1'</script>`,
    );
    space.write('suite/site/data.json', '{ "start": 1 }');
    for (const [name, js] of [
      ['fresh', 'fresh'],
      ['stale', '!fresh'],
    ]) {
      space.write(
        `suite/${name}.yaml`,
        `surface: web\ninstruction: Look.\nstart: { serve: site }\noracle:\n  - js: "${js}"`,
      );
    }
    const campaign = await space.json(['run', 'suite', '-n', '2', '--jobs', '2', '--', ...space.script('')]);
    expect(campaign).toMatchObject({ mode: 'live', source: null, valid: 4, passed: 2, interval: wilson(2, 4) });
    expect(campaign.runs.map(({ task, seed, outcome }) => `${task} ${seed} ${outcome}`)).toEqual([
      'fresh 1 passed',
      'fresh 2 passed',
      'stale 1 failed',
      'stale 2 failed',
    ]);
  });

  test('a step limit holds back the call that would pass it', async () => {
    const space = Workspace.forTest();
    const model = await countingModel(() => 'Go on');
    const run = await space.record(
      space.task(PAGE, { maxSteps: 2 }),
      space.script(`${ASK}; for (;;) await ask('Next?')`),
      '--upstream',
      model.url,
    );
    expect(run).toMatchObject({ outcome: 'timeout', steps: 2, exit: { stoppedBy: 'step-limit' } });
    expect(model.prompts).toHaveLength(2);
  });

  test('a provider that is down makes the run invalid, and leaves no rate', async () => {
    const space = Workspace.forTest();
    const model = await startScriptedModel(() => ({}));
    await model.close();
    const args = [
      'run',
      space.task(PAGE, FLAKY),
      '-n',
      '1',
      '--upstream',
      model.url,
      '--',
      ...space.script(`${ASK}; await ask('Hi')`),
    ];
    const campaign = await space.json(args, { code: 125 });
    expect(campaign).toMatchObject({ valid: 0, interval: [0, 1], runs: [{ outcome: 'invalid', silent: false }] });
    expect(campaign.runs[0].problem).toContain(new URL(model.url).host);
  });
});
