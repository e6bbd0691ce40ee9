import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { InvestigationStore } from '../../../recorder/store/investigations.ts';
import { MANIFEST_FILE } from '../../../recorder/store/run-writer.ts';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import { Workspace } from '../../support/workspace.ts';
import { faultLog, webAgent } from './rig.ts';

const PAGE = `<body style="margin: 0"><button style="width: 200px; height: 100px" onclick="textContent = 'Sent'">Send</button>`;
const oracle = [{ text: 'Sent' }];

describe('a run that a fault of its task broke', () => {
  let space: Workspace;
  let run;
  beforeAll(async () => {
    space = new Workspace();
    const model = await startScriptedModel(({ messages }) => ({
      text: messages[0].content === 'Begin' ? 'click(x=100, y=50)' : 'Done: I sent it.',
    }));
    const task = space.task(PAGE, { oracle, settle: '50ms', faults: ['overlay:Sale ends soon,step=1'] });
    const agent = webAgent(space, `await ask('Begin'); await click(100, 50); await ask('Clicked')`);
    run = await space.record(task, agent, '--upstream', model.url).finally(() => model.close());
  });
  afterAll(() => space.remove());

  test('is a valid failure, with the fault in its log and its steps', async () => {
    expect(run).toMatchObject({
      outcome: 'failed',
      faults: [{ kind: 'overlay', text: 'Sale ends soon', step: 1 }],
      actions: [{ type: 'click', target: { role: 'dialog', name: 'Sale ends soon' } }],
    });
    expect(run.primary).not.toBeNull();
    expect(faultLog(space, run)).toEqual(['overlay start', 'overlay end']);
    expect((await space.faillab(['show', run.id])).stdout).toMatch(/1 +fault +An overlay over the screen/);
  });

  test('has it again in a replay with no agent', async () => {
    const campaign = await space.json(['replay', run.id, '--mode', 'actions', '-n', '1']);
    expect(campaign).toMatchObject({ reproduced: 1, runs: [{ faults: [{ kind: 'overlay', action: 1 }] }] });
  });

  test('a sweep sets each fault beside a baseline, stays in its budget, and is stored', async () => {
    const faults = ['overlay:Sale ends soon,step=1', 'slow-response,url=/never', 'dialog'].flatMap((each) => [
      '--fault',
      each,
    ]);
    const report = await space.json([
      'stress',
      run.id,
      '--no-faults',
      ...faults,
      '-n',
      '1',
      '--tries',
      '1',
      '--budget',
      '3',
    ]);
    expect(report).toMatchObject({
      ended: 'budget',
      spent: { trials: 3 },
      baseline: { failed: { count: 0, of: 1 } },
      // One run against one is no evidence.
      results: [
        { verdict: 'unclear', tried: { reproduced: { count: 1 }, struck: 1 } },
        { verdict: 'not-applied' },
        { verdict: 'untried' },
      ],
    });
    expect(report.results[0].command.slice(0, 7)).toEqual([
      'replay',
      run.id,
      '--fault',
      faults[1],
      '--mode',
      'cassette',
      '--no-faults',
    ]);
    expect(new InvestigationStore(space.lab.folder).get(report.id)).toMatchObject({
      ended: true,
      report,
      campaigns: { length: 3 },
    });
  });

  test('a sweep that is stopped still reports', async () => {
    const { child, output, ended } = space.start(['stress', run.id, '--jobs', '1']);
    await expect.poll(() => output.stderr).toContain('Running with no fault added');
    child.kill('SIGINT');
    const { code, stdout } = await ended;
    expect(code).toBe(130);
    expect(stdout).toMatch(/It was stopped, with \d+ faults not tried/);
  });

  test.for([
    [['stress', '--budget', '10'], 'A budget of 10 trials is too small'],
    [['stress', '--mode', 'actions', '--kind', 'slow-model'], 'an actions replay has no model'],
    [['replay', '--fault', 'dialog,when=2'], 'dialog has no setting "when"'],
  ] as const)('%j is bad input', async ([args, message]) => {
    expect(await space.faillab([...args, run.id])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test('a sweep of an imported run needs trust', async () => {
    const other = Workspace.forTest();
    fs.cpSync(space.lab.folder, other.lab.folder, { recursive: true });
    other.write(
      `lab/runs/${run.id}/${MANIFEST_FILE}`,
      JSON.stringify({ ...space.lab.manifest(run.id), borrowed: { file: 'bug.zip', agent: true } }),
    );
    expect(await other.faillab(['stress', run.id, '-n', '1', '--tries', '1', '--budget', '2'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--trust'),
    });
  });
});

test('faults of the model reach the agent, come back once on replay, and make no run invalid', async () => {
  const space = Workspace.forTest();
  let calls = 0;
  const model = await startScriptedModel(() => ({ text: `reply ${++calls}` }));
  const agent = webAgent(
    space,
    `for (let call = 1; call <= 6; call++) {
      const began = performance.now();
      const heard = await post().then(
        (answer) => answer.ok ? answer.json().then((body) => body.choices[0].message.content, () => 'not JSON') : answer.status,
        () => 'dropped');
      console.log(heard + (call === 4 ? ' ' + (performance.now() - began > 290) : ''));
    }`,
  );
  const faults = [
    'failed-model:drop',
    'malformed-model:cut,step=2',
    'slow-model:300ms,step=4,times=1',
    'failed-model:503,step=5,times=all',
    'dialog,step=9',
  ];
  const run = await space
    .record(
      space.task(PAGE, { oracle, settle: '50ms' }),
      agent,
      '--upstream',
      model.url,
      ...faults.flatMap((each) => ['--fault', each]),
    )
    .finally(() => model.close());
  const heard = 'dropped\nnot JSON\nreply 1\nreply 2 true\n503\n503\n';
  expect([run.outcome, space.output(run), calls]).toEqual(['failed', heard, 2]);
  expect(run.warnings).toEqual(['A fault did not come about. A modal dialog: left out, since its moment never came.']);
  const { runs, reproduced } = await space.json(['replay', run.id, '-n', '1']);
  expect([space.output(runs[0]), reproduced, runs[0].divergences]).toEqual([heard, 1, []]);
});

test('a fault that the surface cannot have stops the run before it starts', async () => {
  const space = Workspace.forTest();
  const task = space.task('', { surface: 'desktop', start: { command: ['node'] } });
  expect(await space.faillab(['record', task, '--fault', 'slow-response', '--', 'node'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot be had on a private desktop'),
  });
  const named = space.write(
    'own.yaml',
    'surface: desktop\ninstruction: Go.\nstart: { display: host }\nfaults: dialog\n',
  );
  expect((await space.faillab(['record', named, '--', 'node'])).stderr).toMatch(
    /own.yaml:4:1: faults\[0\]: .* your own screen/,
  );
  expect(space.lab.runIds()).toEqual([]);
});
