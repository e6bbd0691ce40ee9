import type { Call } from '../../../taps/wda/calls.ts';
import type { Touch } from '../touches.ts';
import type { InputLog } from './input-log.ts';

/** The keys that XCTest types as characters. */
const KEYS = new Map(Object.entries({ Enter: '\n', Tab: '\t', Backspace: '\b', Escape: '\x1b', Delete: '\x7f' }));

/** Sends a person's gesture as the call that an agent would make. Resolves to the reason where it cannot. */
export function touchIos(touch: Touch, inputs: InputLog): Promise<string | undefined> {
  const call = callOf(touch);
  return call ? inputs.deliver({ native: { call, elements: {} } }) : Promise.resolve('iOS has no such key');
}

function callOf(touch: Touch): Call | undefined {
  const post = (route: string, body: Call['body'], inSession = true): Call => ({
    method: 'POST',
    route,
    inSession,
    body,
  });
  const finger = (...actions: object[]): Call =>
    post('/actions', { actions: [{ type: 'pointer', id: 'finger', parameters: { pointerType: 'touch' }, actions }] });
  const [down, up] = [
    { type: 'pointerDown', button: 0 },
    { type: 'pointerUp', button: 0 },
  ];
  switch (touch.kind) {
    case 'tap':
      return finger({ type: 'pointerMove', duration: 0, ...touch.at }, down, { type: 'pause', duration: 100 }, up);
    case 'swipe': {
      const { from, to, ms } = touch;
      return finger(
        { type: 'pointerMove', duration: 0, ...from },
        down,
        { type: 'pointerMove', duration: ms, ...to },
        up,
      );
    }
    case 'text':
      return post('/wda/keys', { value: [...touch.text] });
    case 'key': {
      if (touch.key === 'GoHome') return post('/wda/homescreen', {}, false);
      const character = touch.modifiers.length === 0 ? KEYS.get(touch.key) : undefined;
      return character === undefined ? undefined : post('/wda/keys', { value: [character] });
    }
  }
}
