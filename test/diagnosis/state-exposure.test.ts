import { describe, expect, test } from 'vitest';
import type { UiNode } from '../../core/ui.ts';
import { BuiltRun, button, call, labels, listing, node, STOP, text } from './built-run.ts';

const buy = button('Buy', 0, 0);
const FOUND = ['state-exposure-gap@1'];
const pressed = (screen: UiNode[] = [buy]) =>
  new BuiltRun(screen).ask(listing([buy]), call('click', { index: 1 })).click(buy);

test.each([
  ['ok', FOUND],
  ['Clicked. The page said: Choose a size first', []],
])('a native dialog, with the result "%s"', (result, expected) => {
  const run = pressed();
  run.emit({ type: 'dialog', change: 'open', kind: 'alert', message: 'Choose a size first' });
  expect(
    labels(
      run
        .tell(result)
        .ask(listing([buy]), STOP)
        .end(),
    ),
  ).toEqual(expected);
});

test.each([
  [listing([buy]), FOUND],
  ['Card details', []],
])('a new tab, then the prompt "%s"', (shown, expected) => {
  const run = pressed();
  run.emit({ type: 'window', window: 'w2', change: 'open', opener: 'w1' });
  run.show([text('Card details'), button('Pay', 0, 50)], { window: 'w2', location: 'http://pay/', title: 'Pay' });
  expect(labels(run.tell('ok').ask(shown, STOP).end())).toEqual(expected);
});

test('a cover that the list left out is a second finding, after the miss', () => {
  const banner = node('region', 'Offers', [0, 0, 600, 600]);
  const covered = (shown: string) =>
    labels(
      new BuiltRun([buy, banner])
        .ask(shown, call('click', { index: 1 }))
        .click(banner, { x: 40, y: 20 })
        .tell('ok')
        .ask(shown, STOP)
        .end(),
    );
  expect(covered(listing([buy]))).toEqual(['target-grounding-error@1', ...FOUND]);
  expect(covered(listing([buy, banner]))).toEqual(['target-grounding-error@1']);
});

test('a screen that turned, while the prompt kept its old size', () => {
  const turned = (size: string) => {
    const run = pressed().show([buy], { viewport: { width: 720, height: 1280 } });
    return labels(run.tell('ok').ask(`Screen: ${size}`, STOP).end());
  };
  expect(turned('1280x720')).toEqual(['state-exposure-gap@2']);
  expect(turned('720x1280')).toEqual([]);
});

describe('a control that no prompt held', () => {
  const instruction = 'Archive the spring leaflet.';
  const givingUp = (screen: UiNode[], shown: string, passed = false) =>
    labels(new BuiltRun([buy, ...screen]).ask(shown, STOP).end({ instruction, passed }));
  const archive = button('Archive', 0, 100);

  test('matters if the task names it, and the run failed', () => {
    expect(givingUp([archive], listing([buy]))).toEqual(FOUND);
    expect(givingUp([archive], `${instruction}\n${listing([buy])}`)).toEqual(FOUND);
    expect(givingUp([archive], listing([buy]), true)).toEqual([]);
    expect(givingUp([archive], listing([buy, archive]))).toEqual([]);
    expect(givingUp([button('Careers', 0, 100)], listing([buy]))).toEqual([]);
  });
  test('cannot be told of a prompt that lists nothing', () => expect(givingUp([archive], 'Go on.')).toEqual([]));
  test('may be a bare checkbox that gates a button, and then comes before the press on that button', () => {
    const next = button('Continue', 0, 200, { states: ['interactive', 'disabled'] });
    const run = new BuiltRun([node('checkbox', '', [0, 0, 20, 20], { states: ['interactive'] }), next]);
    run
      .ask(listing([next]), call('click', { index: 1 }))
      .click(next)
      .tell('ok')
      .ask(listing([next]), STOP);
    expect(labels(run.end())).toEqual([...FOUND, 'missing-execution-preconditions@1']);
  });
  test('may be in a frame', () => {
    const frame = node('iframe', '', [0, 100, 400, 400], { children: [button('Pay now', 0, 100)] });
    expect(givingUp([frame], listing([buy]))).toEqual(FOUND);
  });
  test('may lie to the side, unless the prompt says that there is more there', () => {
    const strip = node('generic', '', [0, 100, 400, 100], {
      states: ['scrollable'],
      children: [button('Archive', 900, 100)],
    });
    expect(givingUp([strip], `${listing([buy])}\n0 pages below`)).toEqual(FOUND);
    expect(givingUp([strip], `${listing([buy])}\nThe board scrolls sideways.`)).toEqual([]);
  });
});

test("the app's complaint, to an agent that lists only controls", () => {
  const run = pressed().show([buy, text('A size is required', 80)]);
  expect(
    labels(
      run
        .tell('ok')
        .ask(listing([buy]), STOP)
        .end(),
    ),
  ).toEqual(['state-exposure-gap@2']);
});
