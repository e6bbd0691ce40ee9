import type { Box, Point } from '../../../core/ui.ts';
import type { TimedInput } from '../timed-input.ts';
import { string } from '../model/dialects/json.ts';
import { elementId, sessionApp, subjectOf, type Call } from './calls.ts';
import { amount, atOnce, centreOf, finger, keyPress, typing } from './touches.ts';
import { readActions } from './w3c-actions.ts';

/** What a call's coordinates and ids refer to. */
export interface Scene {
  screen: Box;
  elements: Map<string, { type: string; box: Box }>;
}

const BUTTONS = new Map(
  Object.entries({ home: 'GoHome', volumeup: 'AudioVolumeUp', volumedown: 'AudioVolumeDown', camera: 'Camera' }),
);
const DIRECTIONS = new Map(
  Object.entries({ up: { x: 0, y: -1 }, down: { x: 0, y: 1 }, left: { x: -1, y: 0 }, right: { x: 1, y: 0 } }),
);
const MAX_TAPS = 10;

/** The inputs of a call, in points. Undefined where it is no gesture known here. */
export function gestureOf(call: Call, { screen, elements }: Scene): TimedInput[] | undefined {
  const { body } = call;
  const { verb, element: id = '' } = subjectOf(call);
  const element = elements.get(id);
  // Coordinates count from the corner of the element, or else of the app. With none, the middle is meant.
  const box = element?.box ?? screen;
  const offset = (x: unknown, y: unknown): Point => ({ x: box.x + amount(x), y: box.y + amount(y) });
  const point = body.x === undefined ? centreOf(box) : offset(body.x, body.y);
  const direction = DIRECTIONS.get(string(body.direction)?.toLowerCase() ?? '');
  const text = [body.value ?? body.text ?? []].flat().map(String).join('');
  const drag = (from: Point, to: Point, seconds: unknown): TimedInput[] => [
    finger('down', from),
    finger('up', to, amount(seconds) * 1000),
  ];
  const taps = (times: number): TimedInput[] =>
    Array.from({ length: Math.min(times, MAX_TAPS) }, (_, index) => [
      finger('down', point, 0, index + 1),
      finger('up', point, 0, index + 1),
    ]).flat();

  switch (verb) {
    case 'tap':
    case 'click':
      return taps(1);
    case 'doubleTap':
      return taps(2);
    case 'tapWithNumberOfTaps':
      return amount(body.numberOfTouches) === 1 ? taps(amount(body.numberOfTaps)) : undefined;
    case 'touchAndHold':
    case 'forceTouch':
      return drag(point, point, body.duration);
    case 'dragfromtoforduration':
    case 'pressAndDragWithVelocity': {
      const to = elements.get(elementId(body.toElement) ?? '');
      if (to) return drag(point, centreOf(to.box), body.pressDuration);
      return drag(offset(body.fromX, body.fromY), offset(body.toX, body.toY), body.duration ?? body.pressDuration);
    }
    case 'swipe':
      // XCTest chooses the length, and does not tell it.
      return (
        direction &&
        drag(point, { x: point.x + (direction.x * box.width) / 3, y: point.y + (direction.y * box.height) / 3 }, 0)
      );
    case 'scroll': {
      const screens = amount(body.distance ?? 1);
      if (!direction) return undefined;
      return atOnce({
        kind: 'wheel',
        ...point,
        dx: direction.x * box.width * screens,
        dy: direction.y * box.height * screens,
      });
    }
    case 'actions':
      return readActions(body.actions, new Map([...elements].map(([key, each]) => [key, each.box])));
    case 'keys':
    case 'alert/text':
      return typing(text);
    case 'value':
      if (element?.type.endsWith('PickerWheel')) return atOnce({ kind: 'select', values: [text], labels: [text] });
      return element?.type.endsWith('Slider') ? atOnce({ kind: 'fill', value: text }) : typing(text);
    case 'select': {
      const chosen = text || (string(body.order) ?? '');
      return atOnce({ kind: 'select', values: [chosen], labels: [chosen] });
    }
    case 'clear':
      return atOnce({ kind: 'fill', value: '' });
    default:
      return deviceGesture(verb, call);
  }
}

function deviceGesture(verb: string, call: Call): TimedInput[] | undefined {
  const { name = '', bundleId = '', url = '' } = call.body;
  switch (verb) {
    case 'homescreen':
      return keyPress('GoHome');
    case 'lock':
      return keyPress('Power');
    case 'pressButton':
      return keyPress(BUTTONS.get(String(name).toLowerCase()) ?? String(name));
    case 'apps/launch':
    case 'apps/activate':
    case 'apps/launchUnattached':
      return atOnce({ kind: 'launch', app: String(bundleId) });
    case 'session': {
      const app = sessionApp(call)?.app;
      return app === undefined ? undefined : atOnce({ kind: 'launch', app });
    }
    case 'url':
      return atOnce({ kind: 'navigate', url: String(url) });
    case 'alert/accept':
    case 'alert/dismiss':
      return atOnce({ kind: 'dialog', accept: verb === 'alert/accept' });
    default:
      return undefined;
  }
}
