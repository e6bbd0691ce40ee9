import { expect, test } from 'vitest';
import { onPath } from '../../../recorder/programs.ts';
import { Workspace } from '../../support/workspace.ts';
import { recordRace } from './race.ts';
import { shellAgent } from './rig.ts';

test('a race seen in at most a quarter of runs comes back 20 of 20 under the fault that stress found', async () => {
  const space = Workspace.forTest();
  const { run, mended } = await recordRace(space);
  expect(run).toMatchObject({ outcome: 'failed', silent: true });

  const report = await space.json(['stress', run.id, '--tries', '2', '--kind', 'slow-cpu,slow-model,slow-response']);
  expect(report).toMatchObject({ ended: 'swept', baseline: { reproduced: { of: 20 } } });
  expect(report.baseline.reproduced.count).toBeGreaterThan(0);
  expect(report.baseline.reproduced.count).toBeLessThanOrEqual(5);
  const [found] = report.results;
  expect(found).toMatchObject({
    fault: { kind: 'slow-response' },
    verdict: 'certain',
    confirmed: { reproduced: { count: 20, of: 20 } },
  });

  // The printed command brings it back by itself, and an agent that waits for the answer passes under it.
  expect(await space.json([...found.command, '-n', '2'])).toMatchObject({ valid: 2, reproduced: 2 });
  expect(await space.json([...found.command, '-n', '2', '--check', '--', ...mended])).toMatchObject({ passed: 2 });
});

test.for([
  {
    surface: 'desktop',
    programs: ['Xvfb', 'openbox', 'mousepad', 'xdotool'],
    task: { start: { command: ['mousepad'] }, oracle: [{ element: { role: 'textbox', value: 'b' } }] },
    code: `run('xdotool getactivewindow mousemove --window %1 200 120 click 1'); await sleep(3000); run('xdotool type b')`,
  },
  {
    surface: 'mobile',
    programs: ['adb'],
    task: { oracle: [{ js: 'note.value === "b"' }] },
    code: `run('adb shell input tap 200 300'); run('adb shell input text b')`,
  },
])(
  'on $surface, it finds what breaks an agent that calls no model',
  async ({ surface, programs, task, code }, { skip }) => {
    skip(programs.some((program) => !onPath(program)));
    const space = Workspace.forTest();
    const page =
      '<meta name="viewport" content="width=device-width"><textarea id="note" style="width: 100%; height: 250px"></textarea>';
    const run = await space.record(space.task(page, { surface, ...task }), shellAgent(space, code));
    expect(run.outcome).toBe('passed');
    const args = [
      'stress',
      run.id,
      '-n',
      '5',
      '--tries',
      '2',
      '--budget',
      '9',
      '--kind',
      'slow-cpu,stolen-focus',
      '--check',
    ];
    expect(await space.json(args, { code: 1 })).toMatchObject({
      ended: 'budget',
      spent: { trials: 9 },
      results: [
        { fault: { kind: 'stolen-focus', action: 2 }, verdict: 'breaks' },
        { fault: { kind: 'slow-cpu', factor: 4 }, verdict: 'survived' },
        { verdict: 'untried' },
        { verdict: 'untried' },
      ],
    });
  },
);
