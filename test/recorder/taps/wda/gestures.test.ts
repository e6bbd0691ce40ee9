import { expect, test } from 'vitest';
import { actionsOf } from '../../../../core/actions.ts';
import { changesDevice, elementsIn, readCall, withElementIds } from '../../../../recorder/taps/wda/calls.ts';
import { gestureOf } from '../../../../recorder/taps/wda/gestures.ts';
import { jsonRequest } from '../../../../recorder/taps/wda/wda.ts';

const scene = {
  screen: { x: 0, y: 0, width: 300, height: 600 },
  elements: new Map([
    ['A', { type: 'XCUIElementTypeButton', box: { x: 10, y: 20, width: 100, height: 40 } }],
    ['B', { type: 'XCUIElementTypePickerWheel', box: { x: 0, y: 300, width: 300, height: 200 } }],
  ]),
};
const post = (route: string, body: object = {}) => readCall(jsonRequest('POST', `/session/S${route}`, body));
const pointer = (...actions: object[]) => ({ type: 'pointer', actions });
const [down, up] = [{ type: 'pointerDown' }, { type: 'pointerUp' }];
const move = (x: number, y: number, more = {}) => ({ type: 'pointerMove', x, y, ...more });
const pause = (duration: number) => ({ type: 'pause', duration });

test.each([
  ['/wda/tap/0', { x: 5, y: '6' }, [{ type: 'click', point: { x: 5, y: 6 } }]],
  ['/wda/element/A/tap', { x: 5, y: 6 }, [{ point: { x: 15, y: 26 } }]],
  ['/wda/element/A/doubleTap', {}, [{ point: { x: 60, y: 40 }, count: 2 }]],
  ['/wda/touchAndHold', { x: 1, y: 2, duration: 1.5 }, [{ type: 'click', end: 1500 }]],
  ['/wda/swipe', { direction: 'up' }, [{ type: 'drag', to: { x: 150, y: 100 } }]],
  ['/wda/element/A/pressAndDragWithVelocity', { toElement: 'B' }, [{ type: 'drag', to: { x: 150, y: 400 } }]],
  ['/wda/element/B/scroll', { direction: 'down', distance: 0.5 }, [{ type: 'scroll', delta: { x: 0, y: 100 } }]],
  ['/element/B/value', { value: 'May' }, [{ type: 'select', text: 'May' }]],
  ['/wda/pressButton', { name: 'volumeUp' }, [{ type: 'key', text: 'AudioVolumeUp' }]],
  ['/url', { url: 'notes://1' }, [{ type: 'navigate', text: 'notes://1' }]],
  ['/alert/dismiss', {}, [{ type: 'dismiss-dialog' }]],
  [
    '/actions',
    { actions: [pointer(move(9, 9), down, pause(100), up, pause(100), down, up)] },
    [{ count: 2, end: 200 }],
  ],
  [
    '/actions',
    {
      actions: [
        pointer(
          move(1, 1, { origin: 'A' }),
          down,
          move(0, 50, { origin: 'pointer', duration: 80 }),
          move(0, 0),
          { type: 'pointerCancel' },
          up,
        ),
      ],
    },
    [{ type: 'drag', point: { x: 61, y: 41 }, to: { x: 61, y: 91 }, end: 80 }],
  ],
  [
    '/actions',
    {
      actions: [
        {
          type: 'key',
          actions: [...'é\uE007'].flatMap((value) => [
            { type: 'keyDown', value },
            { type: 'keyUp', value },
          ]),
        },
      ],
    },
    [{ text: 'é' }, { text: 'Enter' }],
  ],
])('%s %j', (route, body, expected) => {
  const events = gestureOf(post(route, body), scene)!.map(
    ({ input, afterMs }, id) => ({ type: 'input', id, t: afterMs, input, via: 'device' }) as const,
  );
  expect(actionsOf(events)).toMatchObject(expected);
});

test('a pinch is no gesture of one finger, yet changes the device, as a search does not', () => {
  const pinch = post('/actions', { actions: [pointer(move(1, 1), down, up), pointer(move(9, 9), down, up)] });
  expect(gestureOf(pinch, scene)).toBeUndefined();
  expect([pinch, post('/element/A/elements'), post('/appium/settings')].map(changesDevice)).toEqual([
    true,
    false,
    true,
  ]);
});

test("a call's element ids are found and replaced, in its route and its body", () => {
  const call = post('/wda/element/A/pressAndDragWithVelocity', { toElement: 'B', velocity: 1 });
  expect(elementsIn(call)).toEqual(['A', 'B']);
  expect(withElementIds(call, new Map(Object.entries({ A: 'C', B: 'D' })))).toMatchObject({
    route: '/wda/element/C/pressAndDragWithVelocity',
    body: { toElement: 'D', velocity: 1 },
  });
});
