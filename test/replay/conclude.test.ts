import { expect, test } from 'vitest';
import { eventSchema } from '../../core/events.ts';
import { reproduces } from '../../core/signature.ts';
import { conclude } from '../../replay/conclude.ts';
import { providerOutage } from '../../replay/model-traffic.ts';

const exit = (code: number | null, stoppedBy?: string) => ({ type: 'agent.exit', code, signal: null, stoppedBy });
const oracle = (ok: boolean, state = '', check = 'it is sent') => ({
  type: 'oracle',
  passed: ok,
  checks: [{ check, ok, saw: '', state }],
});
const claim = (success: boolean) => ({ type: 'agent.claim', success });
const answer = (fields: object) => [
  { type: 'model.request', dialect: 'openai-chat', method: 'POST', path: '/', stream: false, bytes: 0 },
  { type: 'model.response', request: 2, source: 'upstream', status: 200, headers: {}, ...fields },
];
const calls = (name: string) => answer({ reply: { text: '', toolCalls: [{ name, arguments: '{}' }] } });

function resultOf(items: object[], cutShort = false) {
  const events = [{ type: 'agent.start' }, ...items.flat()].map((item, index) =>
    eventSchema.parse({ id: index + 1, t: index, ...item }),
  );
  return conclude({ instruction: '', events, prompt: () => undefined, tree: () => undefined }, cutShort);
}

test.each([
  ['invalid', false, [exit(null, 'timeout'), oracle(true), { type: 'lab.fault', message: 'Broken' }]],
  ['interrupted', false, [exit(null, 'interrupt')]],
  ['timeout', false, [exit(null, 'timeout'), oracle(true)]],
  ['passed', false, [calls('ask_user'), exit(1), oracle(true)]],
  ['handed-off', false, [calls('ask_user'), exit(1), oracle(false)]],
  ['refused', false, [answer({ reply: { text: 'No.', toolCalls: [], stop: 'refusal' } }), exit(0), oracle(false)]],
  ['crashed', false, [exit(1)]],
  ['crashed', false, [exit(null), oracle(false)]],
  ['unjudged', false, [exit(0)]],
  ['failed', true, [exit(0), oracle(false)]],
  ['failed', true, [claim(true), exit(0), oracle(false)]],
  ['failed', false, [claim(false), exit(0), oracle(false)]],
  ['failed', false, [answer({ status: 400, error: 'Bad request' }), exit(0), oracle(false)]],
])('outcome %s, silent %s (case %#)', (outcome, silent, events) => {
  expect(resultOf(events)).toMatchObject({ outcome, silent });
});

test('a run that was killed before its verdict is interrupted', () => {
  expect(resultOf([exit(0)], true).outcome).toBe('interrupted');
});

test('a replay reproduces its source only for the same reason', () => {
  const source = resultOf([exit(0), oracle(false, 'empty')]);
  const verdicts = (mode) =>
    [
      [exit(0), oracle(false, 'empty')],
      [exit(0), oracle(false, 'wrong')],
      [exit(1), oracle(false, 'empty')],
      [exit(0), oracle(true)],
    ].map((events) => reproduces(source, resultOf(events), mode));
  expect(verdicts('cassette')).toEqual([true, true, false, false]);
  expect(verdicts('actions')).toEqual([true, false, true, false]);
  expect(reproduces(source, resultOf([exit(0), oracle(false, 'empty', 'it is saved')]), 'live')).toBe(false);
  expect(reproduces(source, { ...source, primary: 'progress-check-failure' }, 'live')).toBe(false);
});

test.each([
  [{ status: 503 }, 10, /answered 503/],
  [{ status: 0, cutOffBy: 'agent' }, 180_000, /sent nothing in 3m/],
  [{ status: 0, cutOffBy: 'agent' }, 5000, /^none$/],
  [{ status: 400 }, 10, /^none$/],
  [{ status: 503, source: 'cassette' }, 10, /^none$/],
])('whether a provider was down: %j after %i ms', (fields, ms, outage) => {
  const events = answer(fields).map((item, index) => eventSchema.parse({ id: index + 2, t: index * ms, ...item }));
  expect(providerOutage(events) ?? 'none').toMatch(outage);
});
