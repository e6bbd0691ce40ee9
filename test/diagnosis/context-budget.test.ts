import { expect, test } from 'vitest';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { BuiltRun, button, call, DONE, labels, STOP } from './built-run.ts';

const go = button('Go', 0, 0);
const FOUND = ['context-budget-overflow@1'];
const refused = (status: number, error: string, shown = 'Page') =>
  new BuiltRun([go], { maxOutputTokens: 4096 }).ask(shown, undefined, { status, error });

test.each([
  [400, "This model's maximum context length is 128000 tokens."],
  [400, 'prompt is too long: 210000 tokens > 200000 maximum'],
  [400, 'The input token count (1300000) exceeds the maximum number of tokens allowed.'],
  [400, 'image exceeds 5 MB maximum'],
  [429, 'Request too large for this model on tokens per min. See rate-limits.'],
  [413, 'HTTP 413'],
])('%d "%s" is an overflow', (status, error) => expect(labels(refused(status, error).end({ code: 1 }))).toEqual(FOUND));

test.each([
  [429, 'Rate limit reached: token limit of 30000 per minute. Please try again in 2s.'],
  [401, 'Incorrect API key provided.'],
  [400, "Invalid value for 'tool_choice'."],
])('%d "%s" is not', (status, error) => expect(labels(refused(status, error).end({ code: 1 }))).toEqual([]));

test('it names the payload, and the room kept for the reply', () => {
  const run = refused(400, 'context_length_exceeded', `Gallery ${'photo '.repeat(10_000)}`);
  expect(diagnose(run.end({ code: 1 })).findings[0].message).toMatch(
    /with 4,096 tokens reserved for the reply, and its largest part was a user message that begins "Gallery photo.*\(about 15,002 tokens\)/,
  );
});

test('an agent that trims and goes on has handled it, and one that only sums up has not', () => {
  const first = () => refused(400, 'context_length_exceeded');
  const trimmed = first()
    .ask('', call('click', { name: 'Go' }))
    .click(go)
    .ask('', DONE);
  expect(labels(trimmed.end({ passed: true }))).toEqual(['(context-budget-overflow@1)']);
  expect(labels(first().ask('', STOP).end())).toEqual(FOUND);
});

test("a result over the client's limit, whether the model hears of it or the agent dies", () => {
  const shot = () => new BuiltRun([go]).ask('', call('screenshot'));
  expect(labels(shot().tell('result exceeds maximum length of 1048576').ask('', STOP).end())).toEqual(FOUND);
  expect(labels(shot().print('RangeError: stdout maxBuffer length exceeded\n', 'stderr').end({ code: 1 }))).toEqual(
    FOUND,
  );
});
