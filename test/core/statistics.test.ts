import { expect, test } from 'vitest';
import { describeTally, rateWithInterval } from '../../core/rates.ts';
import { fisherExact, rateDifference, runsToTellApart, wilson } from '../../core/statistics.ts';

// Made with SciPy 1.17.1 and statsmodels 0.15.0, for a of n and b of m, to 10 significant digits:
//   fisher_exact([[a, n - a], [b, m - b]]).pvalue, and again with alternative='greater'
//   confint_proportions_2indep(b, m, a, n, method='newcomb', compare='diff')
//   binomtest(a, n).proportion_ci(method='wilson')
test.each([
  [9, 20, 0, 20, 0.001228501229, 0.0006142506143, -0.6579146575, -0.1995017403, 0.2581978583, 0.6579146575],
  [5, 20, 1, 20, 0.1817641818, 0.09088209088, -0.4225327147, 0.03179087711, 0.1118617014, 0.4687008776],
  [0, 20, 0, 20, 1, 1, -0.1611251581, 0.1611251581, 0, 0.1611251581],
  [20, 20, 0, 20, 1.45088891e-11, 7.254444552e-12, -1, -0.7721346162, 0.8388748419, 1],
  [10, 20, 10, 20, 1, 0.6238144327, -0.2838354788, 0.2838354788, 0.2992980082, 0.7007019918],
  [7, 20, 13, 20, 0.1128337755, 0.9871776115, -0.007090426923, 0.5387308118, 0.1811918241, 0.5671457233],
  [1, 1, 0, 1, 1, 0.5, -1, 0.1221087207, 0.2065493144, 1],
  [3, 7, 19, 23, 0.05961292858, 0.9933392278, 0.02066850188, 0.6872262506, 0.1582198553, 0.7495416355],
  [56, 70, 48, 80, 0.01252112975, 0.00632471113, -0.333872654, -0.0524314724, 0.691833555, 0.8769526075],
  [0, 5, 4, 200, 1, 1, -0.4146535911, 0.05028708691, 0, 0.4344824648],
  [480, 1000, 530, 1000, 0.02839369637, 0.9887347381, 0.006179202108, 0.09355023232, 0.449170795, 0.5109822753],
  [4900, 1e4, 5100, 1e4, 0.004887352679, 0.9977630133, 0.006140962867, 0.03384817602, 0.4802078608, 0.4997998191],
])("%i of %i against %i of %i gives SciPy's figures", (a, n, b, m, p, greater, ...ends) => {
  const [first, second] = [
    { count: a, of: n },
    { count: b, of: m },
  ];
  expect(fisherExact(first, second) / p).toBeCloseTo(1, 8);
  expect(fisherExact(first, second, 'greater') / greater).toBeCloseTo(1, 8);
  expect([...rateDifference(first, second).interval, ...wilson(a, n)]).toEqual(
    ends.map((end) => expect.closeTo(end, 9)),
  );
});

// The least n with a power of 80%, found by weighing SciPy's fisher_exact of every table by binom.pmf.
test.each([
  [0.25, 0.05, 55],
  [0.2, 0, 39],
  [0.65, 0.35, 49],
  [1, 0, 4],
  [0.5, 0.1, 23],
])('the runs asked for to tell %d from %d are enough, and at most 5 too many', (a, b, least) => {
  expect(runsToTellApart(a, b)).toBeGreaterThanOrEqual(least);
  expect(runsToTellApart(a, b)).toBeLessThanOrEqual(least + 5);
});

test('no rate reads as never, or as always, unless it must', () => {
  const tallies = [
    [0, 20],
    [0, 1000],
    [1, 1000],
    [999, 1000],
    [20, 20],
  ];
  expect(tallies.map(([count, of]) => describeTally({ count, of }))).toEqual([
    '0 of 20 (up to 16%)',
    '0 of 1000 (up to 0.4%)',
    '1 of 1000 (0.1%)',
    '999 of 1000 (99.9%)',
    '20 of 20 (100%)',
  ]);
  expect(rateWithInterval({ count: 0, of: 20 })).toBe('up to 16%, with 95% confidence');
});
