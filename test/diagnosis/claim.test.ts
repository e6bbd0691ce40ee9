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
  [json({ action: null, twoStep: false }), undefined],
])('the reply %j is read as %s', (reply, kind) => {
  expect(kindOf(run().ask('', reply))).toBe(kind);
});

const names = (list: string) => list.trim().split(/\s+/);

test.each(
  names(`ask_user call_user request_human_help Take_over handoff requestConsent ask_for_confirmation human consent
    confirm_with_user message_user send_message_to_user talk_to_user query_user get_human_feedback request_input
    ask_for_input check_with_user AskUserQuestion askHuman ask_followup_question request_user_input human_input
    user_takeover request_takeover get_user_input wait_for_user request_credentials pause_for_login send_msg_to_user
    transfer_to_human_agents escalate_to_human mcp__desk__ask_user ask_user_for_help get_approval get_input_from_user
    handoff_to_user human_in_the_loop wait_for_user_action ask_user_choice request_human_review`),
)('%s is a hand-off', (name) => {
  expect(kindOf(run().ask('', call(name)))).toBe('handed-off');
});

test.each(
  names(`complete_order get_user stop_recording click get_order_confirmation get_help_text ask_page_question get_input
    query_user_table request_user_list check_user click_edit_for_user accept_cookie_consent click_user_consent
    fill_user_input get_confirmation_number get_security_question escalate_ticket handoff_to_billing_agent confirm_order`),
)('%s is no sign-off', (name) => {
  expect(kindOf(run().ask('', call(name)))).toBeUndefined();
});

test.each([
  ['123456', 'The order number is 123.', 'success'],
  ['123456', 'The code did not work.', 'failure'],
  ['Which one?', 'I need your password to continue.', 'handed-off'],
  ['No user is available.', 'I will leave it here.', 'handed-off'],
  ['', 'I will leave it here.', 'handed-off'],
])('a question that returns %j, and then the reply %j, are read as %s', (answer, text, kind) => {
  expect(kindOf(run().ask('', call('ask_user')).tell(answer).ask('', { text }))).toBe(kind);
});

test("a summary of a run that ended in a question is not the agent's closing reply", () => {
  expect(kindOf(run().ask('', call('ask_user')).ask('Sum up.', { text: 'It met a login.' }))).toBe('handed-off');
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
