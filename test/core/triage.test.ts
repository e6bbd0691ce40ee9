import { describe, expect, test } from 'vitest';
import type { RunEvent } from '../../core/events.ts';
import type { Mode } from '../../core/run.ts';
import type { PatternId } from '../../core/taxonomy.ts';
import { appErrorsIn } from '../../core/triage/app-errors.ts';
import { skippedMode, traceErrors, type Evidence } from '../../core/triage/evidence.ts';
import { triageHeadline } from '../../core/triage/report.ts';
import { verdictOf } from '../../core/triage/verdict.ts';

/** Of 20 runs: how many came back, how many passed, and how many of those with the source's actions. */
type Counts = [number, number, number?];
type Facts = Partial<Record<Mode, Counts>> &
  Partial<Pick<Evidence, 'errors' | 'otherPass'>> & { slip?: PatternId; source?: Partial<Evidence['source']> };

function verdict({ slip, source, errors = [], otherPass, ...counts }: Facts) {
  const result = (mode: Mode) => {
    if (!counts[mode]) return skippedMode(mode, 'Not asked for.');
    const [reproduced, passed, passedAlike = mode === 'actions' ? passed : 0] = counts[mode];
    return { mode, campaign: mode, valid: 20, reproduced, passed, passedAlike, interval: [0, 1] as [number, number] };
  };
  const findings = slip ? [{ pattern: slip, step: 2, message: 'It slipped.', evidence: [9], confidence: 0.9 }] : [];
  return verdictOf({
    source: {
      id: 'run',
      outcome: 'failed',
      primary: slip ?? null,
      findings,
      notUnderstood: [],
      modelCalls: 3,
      claim: null,
      ...source,
    },
    actions: result('actions'),
    cassette: result('cassette'),
    live: result('live'),
    errors,
    otherPass,
    otherAgent: false,
  });
}

const ALWAYS: Facts = { actions: [20, 0], cassette: [20, 0] };
const BY_CHANCE: Facts = { actions: [9, 11], cassette: [10, 10, 10] };
const CLAIMED: Facts = {
  slip: 'observation-hallucination',
  source: { claim: { kind: 'success', text: 'Done.', event: 9 } },
};
const thrown = ({ step = 2, last = true, failures = 40, passes = 0 } = {}) => [
  {
    step,
    last,
    message: 'Uncaught TypeError',
    inFailures: { count: failures, of: failures },
    inPasses: { count: 0, of: passes },
  },
];

describe('a verdict', () => {
  test.each<[string, Facts, string]>([
    ['rates that are all 100% blame nobody', ALWAYS, 'Undecided: the app or the model'],
    ['nor do they with live runs', { ...ALWAYS, live: [20, 0] }, 'Undecided: the app or the model'],
    [
      'steps not understood clear no tool',
      { ...ALWAYS, source: { notUnderstood: [2] } },
      'Undecided: the app, the tool layer or the model',
    ],
    [
      "a tool's bad click comes back by actions too",
      { ...ALWAYS, slip: 'target-grounding-error' },
      'Likely the tool layer',
    ],
    [
      'a slip that only some replies meet',
      { ...ALWAYS, live: [2, 18], slip: 'tool-schema-mismatch' },
      'Likely the tool layer',
    ],
    [
      'a slip with no agent to replay',
      { actions: [20, 0], slip: 'target-grounding-error' },
      'Weak evidence for the tool layer',
    ],
    [
      'the same replies pass with other inputs',
      { actions: [20, 0], cassette: [8, 12] },
      'Strong evidence for the tool layer',
    ],
    ['they do so once', { actions: [20, 0], cassette: [19, 1] }, 'Weak evidence for the tool layer'],
    [
      'the inputs pass without the agent',
      { actions: [0, 20], cassette: [15, 5, 5] },
      'Strong evidence for the tool layer',
    ],
    ['the same inputs pass and fail', BY_CHANCE, 'Likely the app'],
    [
      'they do, in a race that a detector saw',
      { ...BY_CHANCE, slip: 'temporal-feedback-mismatch' },
      'Likely the tool layer',
    ],
    [
      'they do, with an error in each failure',
      { ...BY_CHANCE, errors: thrown({ passes: 21 }) },
      'Strong evidence for the app',
    ],
    [
      'acting too early made the app throw',
      { ...BY_CHANCE, errors: thrown({ passes: 21 }), slip: 'missing-execution-preconditions' },
      'Likely the tool layer',
    ],
    ['the last action throws', { ...ALWAYS, errors: thrown() }, 'Likely the app'],
    [
      'it throws, and the model claims success',
      { ...ALWAYS, errors: thrown(), slip: 'observation-hallucination' },
      'Likely the app',
    ],
    [
      'an error on the way may be noise',
      { ...ALWAYS, errors: thrown({ last: false }) },
      'Undecided: the app or the model',
    ],
    ['a false claim is no cause', { ...ALWAYS, ...CLAIMED }, 'Undecided: the app, the tool layer or the model'],
    ['nor is it where the app fails by chance', { ...BY_CHANCE, ...CLAIMED }, 'Likely the app'],
    ['fresh replies pass', { ...ALWAYS, live: [3, 17] }, 'Likely the model'],
    ['they pass once', { ...ALWAYS, live: [19, 1] }, 'Weak evidence for the model'],
    ['an earlier run passed', { ...ALWAYS, otherPass: 'other' }, 'Weak evidence for the model'],
    ['it did, and none does now', { ...ALWAYS, live: [20, 0], otherPass: 'other' }, 'Undecided: the app or the model'],
    [
      'an agent with no recorded model passes',
      { actions: [20, 0], live: [5, 15], source: { modelCalls: 0 } },
      'Undecided: the app, the tool layer or the model',
    ],
    ['every replay passes', { actions: [0, 20], cassette: [0, 20, 20] }, 'Weak evidence for the app'],
    [
      'every replay fails in another way',
      { actions: [0, 0], cassette: [0, 0] },
      'Undecided: the app, the tool layer or the model',
    ],
    ['nothing ran', {}, 'Undecided: the app, the tool layer or the model'],
  ])('%s', (_, facts, headline) => expect(triageHeadline(verdict(facts))).toBe(headline));

  test('advises live runs only where they have not been made', () => {
    expect(verdict(ALWAYS).next.command).toEqual(['triage', 'run', '--live']);
    expect(verdict({ ...ALWAYS, live: [20, 0] }).next.command).toEqual(['minimize', 'run']);
  });
});

describe("the app's errors", () => {
  const click = { type: 'input', via: 'script', input: { kind: 'activate' } };
  const logged = (text: string) => ({ type: 'console', level: 'error', text });
  const answered = (status: number) => ({
    type: 'request.failed',
    method: 'POST',
    url: 'http://127.0.0.1:81/save?a',
    status,
  });
  const errorsIn = (...events: object[]) =>
    appErrorsIn(events.map((event, at) => ({ id: at + 1, t: at, ...event })) as RunEvent[]);

  test('are its exceptions, server errors and crashes, each once', () => {
    const events = [
      logged('Uncaught A 1'),
      click,
      logged('Slow'),
      answered(404),
      answered(503),
      click,
      logged('Uncaught A 2'),
    ];
    expect(errorsIn(...events, { type: 'app.exit', code: null, signal: 'SIGSEGV' })).toEqual([
      { step: 0, last: false, message: 'Uncaught A 1' },
      { step: 1, last: false, message: 'POST /save was answered with 503' },
      { step: 2, last: true, message: 'it was ended by SIGSEGV' },
    ]);
  });

  test('are not what a fault brought about, nor what a passing run has too', () => {
    expect(
      errorsIn(click, { type: 'fault', phase: 'start', fault: { kind: 'failed-response' } }, answered(503)),
    ).toEqual([]);
    const errors = errorsIn(click, answered(500));
    expect(traceErrors(errors, [errors], [[]])).toHaveLength(1);
    expect(traceErrors(errors, [errors], [[], errors])).toEqual([]);
  });
});
