import { expect, test } from 'vitest';
import type { RunEvent } from '../../../core/events.ts';
import type { Run } from '../../../core/run.ts';
import { Goal } from '../../../replay/minimize/goal.ts';

function clicking(...names: string[]) {
  const events = names.flatMap((name, at) => [
    { id: at * 2 + 1, t: at, type: 'input', via: 'script', input: { kind: 'activate' } },
    { id: at * 2 + 2, t: at, type: 'hit', input: at * 2 + 1, target: { role: 'button', name } },
  ]) as RunEvent[];
  return { instruction: '', events, prompt: () => undefined, tree: () => undefined };
}

const seeing = (state: string) => ({ checks: [{ check: 'The note', ok: false, saw: state, state }] }) as Run;

function goal(pattern: string, keep?: number[]) {
  const findings = [{ pattern, step: 2, evidence: [3], message: '', confidence: 1 }];
  const source = { ...seeing('wrong'), id: 'run', outcome: 'failed', primary: pattern, findings } as Run;
  return new Goal(source, clicking('Open', 'Banner', 'Close'), keep);
}

test('a check that fails on another wrong state is another failure', () => {
  expect(['wrong', 'empty'].map((state) => goal('target-grounding-error').sameState(seeing(state)))).toEqual([
    true,
    false,
  ]);
});

test("the finding's action must hit the same target, unless the user names another", () => {
  expect(goal('target-grounding-error').placesIn(clicking('Banner'))).toEqual([1]);
  expect(goal('target-grounding-error').placesIn(clicking('Open', 'Send', 'Close'))).toBeUndefined();
  expect(goal('target-grounding-error', [3]).placesIn(clicking('Open', 'Close'))).toEqual([2]);
});

test('a loop holds an action only where the oracle cannot tell the failure from doing nothing', () => {
  const loop = goal('progress-check-failure');
  expect(loop).toMatchObject({ about: [], chosenBy: null });
  loop.requireSameScreen([]);
  expect(loop).toMatchObject({ about: [2], chosenBy: 'finding' });
});
