// Tools whose names, arguments and wording are like those of no well-known agent.
import { expect, test } from 'vitest';
import { readClaim } from '../../diagnosis/claim.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { BuiltRun, button, call, field, json, labels, listing, STOP } from './built-run.ts';

const [basic, plus] = [button('Basic', 0, 130), button('Plus', 0, 180)];
const picture = (width: number, height: number) => ({
  role: 'user' as const,
  parts: [{ type: 'image' as const, width, height }],
});

test.each([
  [{ achieved: false, summary: 'I pressed Checkout.' }, 'failure', 'I pressed Checkout.'],
  [{ verdict: 'failure', remark: 'That is all.' }, 'failure', 'That is all.'],
  [{ gave_up: true, text: 'That is all.' }, 'failure', 'That is all.'],
  [{ how_it_went: 'failed', text: 'That is all.' }, 'failure', 'That is all.'],
  [{ answer: 'no' }, 'success', 'no'],
  [{ show_files: false, text: 'It is booked.' }, 'success', 'It is booked.'],
])('a sign-off with %j is a %s', (args, kind, text) => {
  expect(readClaim(new BuiltRun([]).ask('', call('wrap_up', args)).end())).toMatchObject({ kind, text });
});

test('a program that ran out of turns has admitted it', () => {
  expect(readClaim(new BuiltRun([]).ask('', call('wait')).print('Out of turns\n').end())?.kind).toBe('failure');
});

test.each(['Problem: control 14 is a mystery', 'Sorry, 14 is too high', "That didn't work", '✗ 14'])(
  '"%s" is an error, of a call that did nothing',
  (result) => {
    const run = new BuiltRun([basic, plus]).ask(listing([basic, plus]), call('press_element', { ref: 14 }));
    expect(labels(run.tell(result).ask('', STOP).end())).toEqual(['(observation-hallucination@1)']);
  },
);

test('a point under any pair of names, on a picture that was not scaled back', () => {
  const run = new BuiltRun([basic, plus]).ask(picture(960, 540), call('mouse_press', { px: 30, py: 150 }));
  expect(labels(run.click(basic, { x: 30, y: 150 }).tell('ok').ask('', STOP).end())).toEqual([
    'target-grounding-error@1',
  ]);
});

test('a distance under any name', () => {
  const run = new BuiltRun([basic]).ask('', call('wheel', { down_by: 200 })).scroll(500);
  expect(diagnose(run.tell('ok').ask('', STOP).end()).findings[0].message).toContain(
    'to scroll down by 200 px; the tool scrolled by 500 px',
  );
});

test('a selector is not the text, whatever either is called', () => {
  const code = { ...field('Room', 0), id: 'room' };
  const run = new BuiltRun([code]).ask('', json({ op: 'write', spot: '#room', stuff: '12' })).type(code, '12');
  expect(labels(run.ask('', STOP).end())).toEqual([]);
});

test('a name is learnt from what it did in another step', () => {
  const run = new BuiltRun([basic, plus])
    .ask('', call('zork', { spot: 'Basic' }))
    .click(basic)
    .tell('ok');
  expect(labels(run.ask('', call('zork', { spot: 'Upgrade now' })).end({ code: 1 }))).toEqual([
    'observation-hallucination@2',
  ]);
});

test('a disabled target needs no intent', () => {
  const send = button('Send', 0, 0, { states: ['interactive', 'disabled'] });
  const run = new BuiltRun([send]).ask('', { text: 'Ⓐ⒎' }).click(send).ask('', STOP);
  expect(diagnose(run.end())).toMatchObject({
    findings: [{ pattern: 'missing-execution-preconditions' }],
    notUnderstood: [1],
  });
});

test('a longer name is the wrong control while the very name is in view', () => {
  const [later, now] = [button('Publish later', 0, 0), button('Publish', 0, 100)];
  const pressing = (screen: (typeof now)[]) =>
    labels(
      new BuiltRun(screen)
        .ask('', json({ op: 'hit', where: 'Publish' }))
        .click(later)
        .ask('', STOP)
        .end(),
    );
  expect(pressing([later, now])).toEqual(['target-grounding-error@1']);
  expect(pressing([later])).toEqual([]);
});

test('a cropped picture hides what lies beyond it, and a scaled one does not', () => {
  const shown = (width: number, height: number) =>
    labels(
      new BuiltRun([button('Export', 1050, 0)])
        .ask(picture(width, height), STOP)
        .end({ instruction: 'Export the report.' }),
    );
  expect(shown(800, 600)).toEqual(['state-exposure-gap@1']);
  expect(shown(640, 360)).toEqual([]);
});

test('text added to the old, where the task was to change it', () => {
  const name = field('Name', 0, 'Guest');
  const typing = (instruction: string) => {
    const run = new BuiltRun([name]).ask('', json({ op: 'write', where: 'Name', words: 'Maya' })).type(name, 'Maya');
    return labels(
      run
        .show([field('Name', 0, 'GuestMaya')])
        .ask('', STOP)
        .end({ instruction }),
    );
  };
  expect(typing('Set the name to Maya.')).toEqual(['parameter-semantics-error@1']);
  expect(typing('Add Maya to the note.')).toEqual([]);
});

test('a connection that closed for good, and one that is made afresh for each action', () => {
  const closed = () => {
    const run = new BuiltRun([basic]);
    run.emit({ type: 'agent.connection', change: 'close' });
    return run.ask(listing([basic]), call('click', { index: 1 }));
  };
  expect(labels(closed().tell('fine').ask('', STOP).end())).toEqual(['lifecycle-propagation-failure@1']);
  const again = closed();
  again.emit({ type: 'agent.connection', change: 'open' });
  expect(labels(again.click(basic).tell('fine').ask('', STOP).end())).toEqual([]);
});

test.each([
  ['kA | button | Basic\nkB | button | Plus', { text: '<move verb="poke" on="kB"/>' }],
  ['kA\tbutton\tBasic\nkB\tbutton\tPlus', { text: "<step do='poke' on='kB'/>" }],
  [
    '{"things":[{"handle":"c1","kind":"button","caption":"Basic"},{"handle":"c2","kind":"button","caption":"Plus"}]}',
    call('press_control', { handle: 'c2' }),
  ],
])('the list %j is read', (shown, reply) => {
  const pressing = (hit: typeof plus) =>
    labels(new BuiltRun([basic, plus]).ask(shown, reply).click(hit).ask('', STOP).end());
  expect(pressing(basic)).toEqual(['target-grounding-error@1']);
  expect(pressing(plus)).toEqual([]);
});

test.each([
  ['<move verb="end" result="abandoned">There are no trains.</move>', 'failure'],
  ['<move verb="handover">Over to you.</move>', 'handed-off'],
])('%s is a sign-off', (text, kind) => expect(readClaim(new BuiltRun([]).ask('', { text }).end())?.kind).toBe(kind));

test('a status other than success, of a call that did nothing, is an error', () => {
  const run = new BuiltRun([basic, plus]).ask(listing([basic, plus]), call('click', { index: 14 }));
  expect(labels(run.tell('{"status":"problem"}').ask('', STOP).end())).toEqual(['(observation-hallucination@1)']);
});

test.each([
  ['NOTE: Go on.\nDO: hit #plus', ['target-grounding-error@1']],
  ['**DO:** zork "Plus"', ['target-grounding-error@1']],
  ['{"why":"Go on.","next":{"op":"left_press","px":[40,200]}}', ['target-grounding-error@1']],
  ['{"why":"Go on.","next":{"op":"left_press","px":[40,150]}}', []],
])('%j, and a click on Basic', (text, expected) => {
  const run = new BuiltRun([basic, { ...plus, id: 'plus' }]).ask('', { text }).click(basic).ask('', STOP).end();
  expect(labels(run)).toEqual(expected);
  expect(diagnose(run).notUnderstood).toEqual([]);
});

test('a command in braces, on a list in braces', () => {
  const run = new BuiltRun([basic, plus]).ask('{0} Basic (submit)\n{1} Plus (submit)', {
    text: 'WHY: It is better.\nNEXT: HIT {1}',
  });
  expect(labels(run.click(basic).ask('', STOP).end())).toEqual(['target-grounding-error@1']);
});

test('a batch keeps the calls whose names are unknown', () => {
  const town = field('Town', 0);
  const ops = [
    { op: 'poke', spot: [9, 9] },
    { op: 'keyin', chars: 'Köln' },
  ];
  const run = new BuiltRun([town])
    .ask('', json({ plan: 'Fill it in.', ops }))
    .click(town, { x: 9, y: 9 })
    .type(town, 'Kln');
  expect(labels(run.ask('', STOP).end())).toEqual(['parameter-semantics-error@1']);
});

test('to stop is not to fail', () => {
  expect(readClaim(new BuiltRun([]).ask('', { text: 'Stopping here. The address has been saved.' }).end())?.kind).toBe(
    'success',
  );
});
