import { describe, expect, test } from 'vitest';
import { readClaim } from '../../diagnosis/claim.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { BuiltRun, button, call, STOP, json, labels } from './built-run.ts';

const send = button('Send', 0, 0);
const LIST = '[7] button "Send"';
const NOTHING = { findings: [], notes: [], notUnderstood: [] };
const object = (properties: object) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const index = object({ index: { type: 'integer' } });
const tools = { tools: [{ name: 'click', parameters: index }, { name: 'done' }] };
const actions = {
  anyOf: [
    object({ click: { $ref: '#/$defs/index' } }),
    object({ done: object({ success: { type: 'boolean' }, files: {} }) }),
  ],
};
const format = {
  replyFormat: {
    schema: { ...object({ memory: { type: 'string' }, action: { type: 'array', items: actions } }), $defs: { index } },
  },
};
const clickSeven = JSON.stringify({ memory: '', action: [{ click: { index: 7 } }] });

describe.each([
  [
    'an unknown tool',
    tools,
    call('push_it', { index: 7 }),
    /'push_it', which is not one of the tools offered \(click, done\)/,
  ],
  ['a padded name', tools, call(' click', { index: 7 }), /' click', which is not/],
  ['broken arguments', tools, call('click', '{"index": 7'), /not JSON/],
  ['a wrong type', tools, call('click', { index: 'seven' }), /index: type "string" is invalid, expected "integer"/],
  ['a missing argument', tools, call('click', {}), /required property "index"/],
  [
    'a call written as text',
    tools,
    { text: '<tool_call>{"name":"click","arguments":{"index":7}}</tool_call>' },
    /as text/,
  ],
  ['fenced JSON', format, { text: '```json\n' + clickSeven + '\n```' }, /code fence/],
  ['fenced JSON with no stated format', {}, { text: '```json\n{"action":"click","index":7}\n```' }, /code fence/],
  ['broken JSON', format, { text: clickSeven.slice(0, -3), stop: 'length' as const }, /cut off/],
  [
    'an unknown action',
    format,
    json({ memory: '', action: [{ clik: { index: 7 } }] }),
    /'clik', which is not one of the actions/,
  ],
  [
    'a wrong type in an action',
    format,
    json({ memory: '', action: [{ click: { index: [7] } }] }),
    /action\.0\.click\.index: type "array"/,
  ],
])('%s', (_, offer, reply, wording) => {
  const asked = () => new BuiltRun([send], offer).ask(LIST, reply);
  const finish = offer === format ? json({ action: [{ done: { success: false } }] }) : STOP;
  const slip = { pattern: 'tool-schema-mismatch', step: 1, message: expect.stringMatching(wording) };

  test('is a finding when it is dropped', () => {
    expect(diagnose(asked().tell('ok').ask(LIST, finish).end())).toMatchObject({ findings: [slip], notes: [] });
  });

  test('is a finding when the agent dies of it', () => {
    expect(diagnose(asked().end({ code: 1 })).findings).toMatchObject([slip]);
  });

  test('is a note when the model is told', () => {
    const run = asked().tell('Agent failed to output in the right format.').ask(LIST, finish);
    expect(diagnose(run.end())).toMatchObject({ findings: [], notes: [slip] });
  });

  test('is nothing when the agent makes sense of it', () => {
    expect(diagnose(asked().click(send).ask(LIST, finish).end())).toEqual(NOTHING);
  });

  test('is not judged when the lab stopped the agent just then', () => {
    expect(diagnose(asked().end({ stoppedBy: 'timeout' }))).toEqual(NOTHING);
  });
});

test('a valid call that finds no element is no mismatch', () => {
  const run = new BuiltRun([send], format).ask(LIST, json({ action: [{ click: { index: 70 } }] }));
  run.ask('Element index 70 not available', json({ action: [{ done: { success: false } }] }));
  expect(labels(run.end())).toEqual(['(observation-hallucination@1)']);
});

test('what follows the sign-off, such as a judge, is not held to the schema', () => {
  const run = new BuiltRun([send], format).ask(LIST, json({ action: [{ done: { success: false } }] }));
  expect(diagnose(run.ask('Judge this.\nError 1: validation failed', { text: 'It went well.' }).end())).toEqual(
    NOTHING,
  );
});

test('only the dropped call of a batch is blamed', () => {
  const toolCalls = [call('click', { index: 7 }), call('type_in', { text: 'hi' })].flatMap((reply) => reply.toolCalls);
  const run = new BuiltRun([send], tools).ask(LIST, { toolCalls }).click(send).tell('ok').tell('ok').ask(LIST, STOP);
  expect(diagnose(run.end()).findings).toMatchObject([{ target: 'type_in' }]);
});

test("reads Gemini's way of writing schemas, and gives up on an unusable one", () => {
  const judged = (parameters: object, args: object) =>
    diagnose(new BuiltRun([send], { tools: [{ name: 'click', parameters }] }).ask(LIST, call('click', args)).end())
      .findings;
  const gemini = { type: 'OBJECT', properties: { index: { type: 'INTEGER', nullable: true } } };
  expect(judged(gemini, { index: null })).toEqual([]);
  expect(judged(gemini, { index: 'x' })).toHaveLength(1);
  expect(judged({ $ref: '#/nowhere' }, { index: 7 })).toEqual([]);
});

describe('a plan in no declared format', () => {
  const fenced = '```json\n{"actions":[{"action":"click","target":"Send"}]}\n```';
  const executed = (plan: string, offer = {}) =>
    new BuiltRun([send], offer)
      .ask('Plan.', { text: plan })
      .ask(LIST, call('click', { index: 7 }))
      .click(send);

  test.each([fenced, fenced.replace('}]}', '},]}')])('is sound when another call acts on it (%#)', (plan) => {
    for (const passed of [true, false]) expect(diagnose(executed(plan).end({ passed }))).toEqual(NOTHING);
  });

  test('is sound with tools on offer only if the run passes', () => {
    expect(diagnose(executed(fenced, tools).end({ passed: true }))).toEqual(NOTHING);
    expect(diagnose(executed(fenced, tools).end()).findings).toHaveLength(1);
  });
});

test.each([
  ['type 2', "The model's call is malformed: it gives no text to type"],
  ['{"action":"type","id":2}', "The model asked for 'type' and gave no text to type"],
])('"%s", with no declared format, is a mismatch and no claim of success', (text, fault) => {
  const recording = new BuiltRun([send]).ask(LIST, { text }).ask(LIST, { text }).end();
  expect(diagnose(recording).findings[0].message).toContain(fault);
  expect(readClaim(recording)).toBeNull();
});

test('a sound call in a text form is dropped if the agent says that it could not read it, or ends on it', () => {
  const run = () => new BuiltRun([send]).ask(LIST, { text: 'Action: tap(7)' });
  expect(labels(run().print('ERROR: could not parse the reply\n').end())).toEqual(['tool-schema-mismatch@1']);
  expect(labels(run().end())).toEqual(['tool-schema-mismatch@1']);
  expect(labels(run().ask(LIST, STOP).end())).toEqual([]);
});
