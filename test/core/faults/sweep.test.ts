import { expect, test } from 'vitest';
import { formatFault, parseFault } from '../../../core/faults.ts';
import { candidatesFor } from '../../../core/stress/candidates.ts';
import type { Measurement, StressReport } from '../../../core/stress/report.ts';
import { sweepFaults, type Sweep } from '../../../core/stress/sweep.ts';
import { checkStress } from '../../../core/stress/verdict.ts';
import { stressHeadline, stressNextSteps } from '../../../core/stress/wording.ts';

/** Each fault's runs, over and over: `s` the same failure, `o` another, `u` untold, `.` a pass, `-` a pass it missed. */
async function sweep(endings: Record<string, string>, options: Partial<Sweep> = {}) {
  const made = new Map<string, number>();
  let trials = 0;
  const spent = () => ({ trials, ms: trials * 1000 });
  const measure: Sweep['measure'] = async (of, fault): Promise<Measurement> => {
    const name = fault ? formatFault(fault) : 'baseline';
    const from = made.get(name) ?? 0;
    made.set(name, from + of);
    trials += of;
    const runs = [...endings[name].repeat(from + of).slice(from, from + of)];
    const count = (marks: string) => runs.filter((run) => marks.includes(run)).length;
    const [failed, reproduced] = ['so', 's'].map((marks) => ({ count: count(marks), of }));
    return {
      campaign: name,
      failed,
      reproduced,
      untold: count('u'),
      struck: count('sou.'),
      failure: null,
      problem: null,
    };
  };
  const candidates = Object.keys(endings).slice(1).map(parseFault);
  const budget = { trials: null, ms: null };
  const given = {
    candidates,
    sourceFailed: true,
    runs: 20,
    tries: 3,
    budget,
    measure,
    spent,
    stopped: () => undefined,
    ...options,
  };
  const report = { ...given, ...(await sweepFaults(given)), spent: spent() } as unknown as StressReport;
  return {
    report,
    verdicts: Object.fromEntries(report.results.map(({ fault, verdict }) => [formatFault(fault), verdict])),
  };
}

test('each fault gets the verdict that its runs support, and luck in the first tries is found out', async () => {
  const { report, verdicts } = await sweep({
    baseline: 's.........',
    scale: `sss${'s.........'.repeat(2)}`,
    'slow-cpu': 'ssss.',
    'slow-response:1s': 's',
    'slow-response:2s': 's',
    dialog: 'o',
    overlay: 'u',
    'slow-model': '.',
    'failed-response': '-',
  });
  expect(verdicts).toEqual({
    'slow-response:1s': 'certain',
    'slow-cpu': 'raises',
    'slow-response:2s': 'raises',
    dialog: 'breaks',
    scale: 'unclear',
    overlay: 'needs-live',
    'slow-model': 'survived',
    'failed-response': 'not-applied',
  });
  expect(report.spent.trials).toBe(20 + 8 * 3 + 3 * 20);
  expect(stressHeadline(report)).toBe(
    'Under slow-response:1s the failure came back in 20 of 20 (100%), for the same reason. Without it, in 2 of 20 (10%).',
  );
});

test('no fault gets the credit for a failure that comes anyway', async () => {
  expect((await sweep({ baseline: 's', dialog: 's' })).report).toMatchObject({
    ended: 'always-fails',
    spent: { trials: 20 },
  });
  expect((await sweep({ baseline: 'sssssssss.', dialog: 's' })).verdicts).toEqual({ dialog: 'unclear' });
});

test.for([
  { trials: 27, ms: null },
  { trials: null, ms: 27_000 },
])('a budget of %j is kept to', async (budget) => {
  const { report, verdicts } = await sweep({ baseline: '.', dialog: 's', overlay: '.', scale: '.' }, { budget });
  expect(report).toMatchObject({ ended: 'budget', spent: { trials: 26 } });
  expect(verdicts).toEqual({ dialog: 'raises', overlay: 'survived', scale: 'untried' });
});

test.for([
  ['.', 'pass'],
  ['o', 'fail'],
  ['o..', 'unknown'],
  ['u', 'unknown'],
  ['-', 'unknown'],
])('under --check, runs of "%s" are a %s', async ([dialog, verdict]) => {
  expect(checkStress((await sweep({ baseline: '.', dialog }, { sourceFailed: false })).report)).toBe(verdict);
});

test('the mildest of every kind comes first, and each address of a page is delayed by itself', () => {
  const requests = ['http://shop:81/api/cart/17?x=1', 'http://shop:81/api/cart/18', 'http://shop:81/api/price'].map(
    (url, id) => ({ id, t: id, type: 'network' as const, method: 'GET', url, kind: 'Fetch', durationMs: 1 }),
  );
  expect(candidatesFor(['slow-response', 'scale'], requests).map(formatFault)).toEqual([
    'slow-response:500ms',
    'scale:1.25',
    'slow-response:2s',
    'scale:2',
    'slow-response:1s,url=/api/cart/*',
    'slow-response:1s,url=/api/price',
  ]);
});

test("a failure that the run's own fault makes certain is not said to need none", () => {
  const baseline = { reproduced: { count: 20, of: 20 } };
  const fields = { source: 'r', mode: 'cassette', ended: 'always-fails', sourceFailed: true, baseline, results: [] };
  const report = { ...fields, ownFaults: [parseFault('slow-response:2s')] } as unknown as StressReport;
  expect(stressHeadline(report)).toMatch(/^Under the run's own slow-response:2s the failure came back in 20 of 20/);
  expect(stressNextSteps(report).at(-1)?.command).toContain('--no-faults');
  expect(stressHeadline({ ...report, ownFaults: [] })).toMatch(/needs no fault/);
});
