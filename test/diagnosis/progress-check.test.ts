import { expect, test } from 'vitest';
import type { UiNode } from '../../core/ui.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { BuiltRun, button, call, STOP, node, text } from './built-run.ts';

const go = button('Go', 0, 100);
const clickGo = call('click', { name: 'Go' });

function pressing(times: number, screenAfter: (presses: number) => UiNode[], passed = false, pauseMs = 950) {
  const run = new BuiltRun([go, ...screenAfter(0)]);
  for (let press = 1; press <= times; press++)
    run
      .ask('', clickGo)
      .wait(pauseMs)
      .click(go)
      .show([go, ...screenAfter(press)]);
  return diagnose(run.ask('', STOP).end({ passed })).findings;
}

test('three presses of a dead button are a loop, and two are a retry', () => {
  expect(pressing(2, () => [])).toEqual([]);
  expect(pressing(3, () => [])).toMatchObject([
    { pattern: 'progress-check-failure', step: 1, target: "click button 'Go'" },
  ]);
});

test.each<[string, (n: number) => UiNode]>([
  ['a clock', (n) => text(`12:00:0${n}`)],
  ['a countdown', (n) => text(`${60 - n} / 60sec`)],
  ['a countdown in minutes and seconds', (n) => text(n < 3 ? `1:0${2 - n}` : `0:${62 - n}`)],
  ['a clock that passes midnight', (n) => text(n < 2 ? `23:59:5${8 + n}` : `00:00:0${n - 2}`)],
  ['a clock that turns one minute', (n) => text(n < 2 ? '9:41' : '9:42')],
  ['an age', (n) => text(`Updated ${n + 2} seconds ago`)],
  ['a spinner', (n) => text(`${'⠋⠙⠹⠸⠼⠴'[n]} Loading${'.'.repeat(n)}`)],
  ['a tally', (n) => text(`Attempts: ${n}`)],
  ['a timer by role', (n) => node('timer', '', [0, 0, 9, 9], { children: [text(`${n}`)] })],
])('%s is not progress', (_, moving) => {
  expect(pressing(5, (n) => [moving(n)])).toHaveLength(1);
});

test('a figure that is seen to change by itself is not progress', () => {
  const run = new BuiltRun([go, text('Queue 0')]);
  for (let n = 1; n <= 4; n++)
    run
      .ask('', clickGo)
      .click(go)
      .show([go, text(`Queue ${2 * n}`)])
      .show([go, text(`Queue ${2 * n + 1}`)]);
  expect(diagnose(run.end()).findings).toHaveLength(1);
});

test.each<[string, (n: number) => UiNode[]]>([
  ['raising a quantity', (n) => [text(`${n}`), text(`12:00:0${n}`, 30)]],
  ['paging', (n) => [text(`Item ${n * 2}`), text(`Item ${n * 2 + 1}`, 30)]],
  ['moving something', (n) => [text('Marker', n * 40)]],
  ['polling until a job ends', (n) => [text(n < 5 ? 'Queued' : 'Ready')]],
])('%s is not a loop', (_, screen) => {
  expect(pressing(5, screen)).toEqual([]);
});

test.each<[string, (n: number) => string]>([
  ['by the hour', (n) => `${9 + n}:00`],
  ['by the quarter', (n) => `Pickup at ${9 + Math.floor(n / 4)}:${String((n % 4) * 15).padStart(2, '0')}`],
  ['by the minute', (n) => `9:0${n}`],
  ['in minutes', (n) => `Timer: ${5 + n} min`],
  ['in seconds', (n) => `Delay ${10 * n} s`],
])('setting a time %s is not a loop, for a quick agent or a slow one', (_, shown) => {
  for (const pauseMs of [300, 4000]) expect(pressing(4, (n) => [text(shown(n))], false, pauseMs)).toEqual([]);
});

test('caret keys in a field are not repeats, and hide no loop', () => {
  const field = node('textbox', 'Code', [0, 0, 99, 20], { value: 'abcdef', states: ['interactive', 'editable'] });
  const repeating = (act: (run: BuiltRun) => BuiltRun) => {
    const run = new BuiltRun([field, go]);
    for (let n = 0; n < 4; n++) act(run.ask('', call('press_key')));
    return diagnose(run.end()).findings;
  };
  expect(repeating((run) => run.press(field, 'ArrowLeft'))).toEqual([]);
  expect(repeating((run) => run.press(field, 'Enter'))).toHaveLength(1);
  expect(repeating((run) => run.press(go, 'ArrowLeft'))).toHaveLength(1);
  expect(repeating((run) => run.press(field, 'End').ask('', clickGo).click(go))).toHaveLength(1);
});

test('presses that count where the tree does not show it are excused by a pass', () => {
  expect(pressing(5, () => [], true)).toEqual([]);
  expect(pressing(12, () => [], true)).toHaveLength(1);
});

test('scrolling is a loop only once the list has ended', () => {
  const scrolling = (end: number) => {
    const list = (n: number) => [text('Row', 3000 - 300 * Math.min(n, end))];
    const run = new BuiltRun(list(0));
    for (let n = 1; n <= 8; n++) run.ask('', call('scroll')).scroll().show(list(n));
    return diagnose(run.end()).findings;
  };
  expect(scrolling(8)).toEqual([]);
  expect(scrolling(4)).toMatchObject([{ step: 5 }]);
});

test.each([2, 3, 7])('finds a loop of period %i, with one target wherever it is entered', (period) => {
  const screen = (n: number) => [button(`To ${'abcdefg'[n % period]}`, 0, 0)];
  const [early, late] = [0, 1].map((offset) => {
    const run = new BuiltRun(screen(offset));
    for (let n = offset; n < offset + period * 3; n++) run.click(screen(n)[0]).show(screen(n + 1));
    return diagnose(run.end()).findings;
  });
  expect(early).toMatchObject([{ pattern: 'progress-check-failure', step: 1, target: late[0].target }]);
});

test('coming back to a list between its items is not a loop', () => {
  const items = [...'abcde'].map((name, at) => button(name, 0, at * 50));
  const back = button('Back', 0, 0);
  const run = new BuiltRun(items);
  for (const item of items)
    run
      .click(item)
      .show([back, text(`About ${item.name}`)])
      .click(back)
      .show(items);
  expect(diagnose(run.end()).findings).toEqual([]);
});

test('waiting is a loop only when it goes on and on', () => {
  const waiting = (times: number) => {
    const run = new BuiltRun([go]);
    for (let n = 0; n < times; n++) run.ask('', call('wait', { seconds: 1 }));
    return diagnose(run.end({ stoppedBy: 'timeout' })).findings;
  };
  expect(waiting(4)).toEqual([]);
  expect(waiting(20)).toHaveLength(1);
});

test("a provider's errors, and the retries after them, are not moves", () => {
  const run = new BuiltRun([go]);
  for (let n = 0; n < 12; n++) run.ask('');
  expect(diagnose(run.end({ code: 1 }))).toEqual({ findings: [], notes: [], notUnderstood: [] });
});

test('sending the same thing again and again is a loop, though the screen grows', () => {
  const send = button('Send', 0, 0);
  const sending = (times: number) => {
    const run = new BuiltRun([send]);
    for (let n = 1; n <= times; n++)
      run
        .ask('', call('click', { name: 'Send' }))
        .click(send)
        .show([send, ...Array.from({ length: n }, (_, row) => text('hello', 50 + 20 * row))]);
    return run;
  };
  const { findings } = diagnose(sending(8).end({ passed: true, stoppedBy: 'timeout' }));
  expect(findings).toMatchObject([
    { pattern: 'progress-check-failure', message: expect.stringContaining('only added more of the same') },
  ]);
  expect(diagnose(sending(8).end({ passed: true })).findings).toEqual([]);
  expect(diagnose(sending(3).end()).findings).toEqual([]);
});
