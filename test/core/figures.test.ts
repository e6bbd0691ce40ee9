import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from '../../core/duration.ts';
import { wilson } from '../../core/statistics.ts';

// Newcombe (1998), "Two-sided confidence intervals for the single proportion", gives these for the score method.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])('the Wilson interval of %i in %i', (successes, trials, low, high) => {
  expect(wilson(successes, trials)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)]);
});

test('the interval never leaves 0 to 1', () => {
  expect([wilson(20, 20)[1], wilson(0, 20)[0], wilson(0, 0)]).toEqual([1, 0, [0, 1]]);
});

test('durations', () => {
  expect(['90s', '3m', '3 min', '1m30s', ' 1.5 ', 45, '500ms', '2H'].map(parseDuration)).toEqual([
    90e3, 180e3, 180e3, 90e3, 1500, 45e3, 500, 72e5,
  ]);
  expect(['', '0', '-3s', '3x', 's', '1,5s', '1m30', '25h'].map(parseDuration)).toEqual(Array(8).fill(undefined));
  expect([40, 999.7, 1540, 59_990, 90_000].map(formatDuration)).toEqual(['40ms', '1s', '1.5s', '1m', '1m30s']);
});
