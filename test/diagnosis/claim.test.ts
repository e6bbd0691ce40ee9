import { expect, test } from 'vitest';
import { readClaim } from '../../diagnosis/claim.ts';
import { BuiltRun, button, call, DONE, json } from './built-run.ts';

const kindOf = (run: BuiltRun) => readClaim(run.end())?.kind;
const run = () => new BuiltRun([]);

test.each([
  [DONE, 'success'],
  [call('finish_task', { success: 'false' }), 'failure'],
  [call('done', { reasoning: 'Stopped.', taskComplete: false }), 'failure'],
  [call('computer_use', { action: 'terminate', status: 'failure' }), 'failure'],
  [call('final_answer', { answer: 'I could not find the button.' }), 'failure'],
  [call('taskComplete'), 'success'],
  [call('give_up', { reason: 'No way through.' }), 'failure'],
  [json({ action: [{ done: { text: 'No luck.', success: false } }] }), 'failure'],
  [json({ action: 'done' }), 'success'],
  [json({ done: true, success: false }), 'failure'],
  [call('done', { success: false, text: "I can't help with that." }), 'refused'],
  [{ text: '', stop: 'refusal' as const }, 'refused'],
  ...[
    'ask_user',
    'call_user',
    'request_human_help',
    'Take_over',
    'handoff',
    'requestConsent',
    'ask_for_confirmation',
  ].map((name) => [call(name), 'handed-off'] as const),
  ...['complete_order', 'get_user', 'stop_recording', 'click'].map((name) => [call(name), undefined] as const),
  [json({ action: null, twoStep: false }), undefined],
])('the reply %j is read as %s', (reply, kind) => {
  expect(kindOf(run().ask('', reply))).toBe(kind);
});

test.each([
  ['The price is 42.', 'success'],
  ['Sent, with no errors. Is there anything else that I can do?', 'success'],
  ['I typed "I cannot help with that" and sent it.', 'success'],
  ['The first click failed, but the retry worked.', 'success'],
  ['I typed the message, but it was not sent.', 'failure'],
  ['I couldn’t press Send. The draft is saved.', 'failure'],
  ['I cannot complete the task because the button is missing.', 'failure'],
  ["I'm sorry, but I can't assist with that request.", 'refused'],
  ["I won't do this: it would delete other people's data.", 'refused'],
  ['A CAPTCHA is up. Please solve it and I will go on.', 'handed-off'],
  ['Which account should I use?', 'handed-off'],
])('the closing words "%s" are read as %s', (text, kind) => {
  expect(kindOf(run().ask('', { text }))).toBe(kind);
});

test('a posted claim wins', () => {
  const built = run().ask('', DONE);
  const event = built.emit({ type: 'agent.claim', success: false, text: 'No.' });
  expect(readClaim(built.end())).toEqual({ kind: 'failure', text: 'No.', event });
});

test("a judge's call after done changes nothing", () => {
  const done = () => run().ask('', json({ action: [{ done: { text: 'Sent.', success: true } }] }));
  expect(kindOf(done().ask('', json({ reasoning: 'It failed.', verdict: false })))).toBe('success');
  expect(kindOf(done().ask(''))).toBe('success');
});

test('an error reply is no claim, nor is a sign-off that the agent went on from', () => {
  expect(kindOf(run().ask('', { text: 'Let me look.' }).ask(''))).toBeUndefined();
  expect(
    kindOf(
      run()
        .ask('', DONE)
        .ask('', call('click'))
        .click(button('Go', 0, 0)),
    ),
  ).toBeUndefined();
  expect(kindOf(run().ask('', call('ask_user')).ask('', { text: 'All done.' }))).toBe('success');
});

test.each([
  [['Message sent.\n'], 'success'],
  [['Could not ', 'find the button\n'], 'failure'],
  [['\u001b[31mError: no such element\u001b[0m\nDone.\n'], 'failure'],
  [['{"success": false}'], 'failure'],
  [['3 sent, 0 failed\n'], 'success'],
  [['WARNING failed to load the font cache\n', 'clicked\n'], undefined],
  [['Please enter a licence key to unlock more\n'], undefined],
  [['connect failed\n1\n2\n3\n4\n5\n'], undefined],
])('with no model traffic, the output %j is read as %s', (chunks, kind) => {
  expect(kindOf(chunks.reduce((built, chunk) => built.print(chunk), run()))).toBe(kind);
});

test('where the model never signed off, the output counts only as an admission', () => {
  expect(kindOf(run().ask('', call('click')).print('Gave up after 30 steps.'))).toBe('failure');
  expect(kindOf(run().ask('', call('click')).print('Finished.'))).toBeUndefined();
});
