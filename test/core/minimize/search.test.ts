import { describe, expect, test } from 'vitest';
import { parseBudget } from '../../../core/minimize/budget.ts';
import type { Cut } from '../../../core/minimize/cut.ts';
import { chanceOfMissing, repeatsFor } from '../../../core/minimize/repeats.ts';
import { shrink } from '../../../core/minimize/search.ts';
import type { Run } from '../../../core/run.ts';
import { Trials } from '../../../replay/minimize/trials.ts';

/** The search and its scheduler, with a function in the surface's place. */
function searching(fails: (cut: Cut) => boolean | 'invalid', { size = 30, faults = 0, most = 2000, jobs = 2 } = {}) {
  const numbers = (length: number, from: number) => Array.from({ length }, (_, index) => index + from);
  const whole: Cut = { actions: numbers(size, 1), faults: numbers(faults, 0), waits: [], pauses: 'short' };
  const outcomes = { true: 'failed', false: 'passed', invalid: 'invalid' };
  const trials = new Trials({
    budget: { trials: most, ms: null },
    jobs,
    signal: new AbortController().signal,
    play: async (cut) => ({ outcome: outcomes[`${fails(cut)}`], problem: 'No browser.' }) as Run,
    failsAlike: ({ outcome }) => outcome === 'failed',
    onTrial() {},
  });
  const parts = [
    ...whole.actions.map((number) => ({ actions: [number] })),
    ...whole.faults.map((fault) => ({ fault })),
  ];
  const found = trials.measure(whole, 20).then((rate) =>
    shrink(whole, parts, rate, {
      firstFailing: (cuts, repeats) => trials.firstFailing(cuts, repeats),
      measure: (cut) => trials.measure(cut, 20, trials.tally(cut).of),
      onBest() {},
    }),
  );
  return { trials, found };
}

const has = (cut: Cut, ...numbers: number[]) => numbers.every((number) => cut.actions.includes(number));

function dice(seed: number) {
  let state = seed * 7919;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

describe('the search', () => {
  test.each([1, 2, 8])('finds the 3 of 30 that matter, with %i at a time', async (jobs) => {
    const { found, trials } = searching((cut) => has(cut, 4, 17, 26), { jobs });
    expect(await found).toMatchObject({ cut: { actions: [4, 17, 26] }, rate: { count: 5, of: 5 }, repeats: 2 });
    expect(trials.count).toBeLessThan(jobs === 1 ? 50 : 100);
  });

  test('takes out faults too', async () => {
    const { found } = searching((cut) => has(cut, 2) && cut.faults.includes(1), { size: 6, faults: 3 });
    expect((await found).cut).toMatchObject({ actions: [2], faults: [1] });
  });

  test('takes out a pair of which neither can go alone', async () => {
    const { found } = searching((cut) => has(cut, 1, 4) && has(cut, 2) === has(cut, 3), { size: 4 });
    expect((await found).cut.actions).toEqual([1, 4]);
  });

  test('takes out an action that only filled time, and keeps its time', async () => {
    const { found } = searching((cut) => has(cut, 1, 3) && (has(cut, 2) || cut.waits.includes(2)), { size: 3 });
    expect((await found).cut).toMatchObject({ actions: [1, 3], waits: [2] });
  });

  test('backs out of a cut that failed once and never again', async () => {
    let lucky = true;
    const { found } = searching((cut) => has(cut, 1, 2) || (lucky && has(cut, 1) && !(lucky = false)), { size: 2 });
    expect((await found).cut.actions).toEqual([1, 2]);
  });

  test('where the failure comes 2 times in 5, never drops what matters, and is minimal as often as it says', async () => {
    const results: number[][] = [];
    for (let seed = 1; seed <= 100; seed++) {
      const roll = dice(seed);
      results.push((await searching((cut) => has(cut, 4, 17, 26) && roll() < 0.4).found).cut.actions);
    }
    for (const actions of results) expect(actions).toEqual(expect.arrayContaining([4, 17, 26]));
    expect(results.filter(({ length }) => length === 3).length).toBeGreaterThanOrEqual(95);
  });

  test('stops at its budget, and not a trial later', async () => {
    const { found, trials } = searching((cut) => has(cut, 4, 17, 26), { most: 11, jobs: 4 });
    await expect(found).rejects.toMatchObject({ why: 'budget' });
    expect(trials.count).toBe(11);
  });

  test('takes an invalid trial for neither answer, and gives up on a row of them', async () => {
    let count = 0;
    const sometimes = searching((cut) => (++count % 3 === 0 ? 'invalid' : has(cut, 4, 17, 26)));
    expect((await sometimes.found).cut.actions).toEqual([4, 17, 26]);
    await expect(searching(() => 'invalid').found).rejects.toMatchObject({ why: 'invalid', message: 'No browser.' });
  });
});

test('a rarer failure needs more trials to be called gone', () => {
  expect(chanceOfMissing({ count: 5, of: 5 }, 2)).toBeCloseTo((1 / 7) * (2 / 8));
  expect([5, 10, 20].map((of) => repeatsFor({ count: 5, of }, 0.05))).toEqual([2, 6, 12]);
});

test('a budget is trials, a time, or both', () => {
  expect(['100', '100 trials', '90s', '10m, 50'].map(parseBudget)).toEqual([
    { trials: 100, ms: null },
    { trials: 100, ms: null },
    { trials: null, ms: 90_000 },
    { trials: 50, ms: 600_000 },
  ]);
  for (const written of ['', '0', '-3', '1.5', '5,6', '1m,2m', 'soon']) expect(parseBudget(written)).toBeUndefined();
});
