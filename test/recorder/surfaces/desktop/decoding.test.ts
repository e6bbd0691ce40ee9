import { describe, expect, test } from 'vitest';
import { actionsOf } from '../../../../core/actions.ts';
import { verbOf } from '../../../../diagnosis/intent/verbs.ts';
import { EventDecoder } from '../../../../recorder/surfaces/desktop/x11/event-decoder.ts';
import { EVENT } from '../../../../recorder/surfaces/desktop/x11/record.ts';
import { Senders } from '../../../../recorder/surfaces/desktop/x11/senders.ts';
import { CallReader } from '../../../../replay/inputs-from-calls.ts';
import { Keymap, MASK } from '../../../../tasks/linux-desktop/x11/keymap.ts';

describe('a key', () => {
  const rows = {
    e: [0x65, 0x45, 0x6d5, 0x6f5, 0x20ac],
    one: [0x31, 0x21],
    pad: [0xff9c, 0xffb1],
    acute: [0xfe51],
    lone: [0xc9],
  };
  const textOf = (...presses: [keyof typeof rows, number][]) => {
    const decoder = new EventDecoder(new Keymap());
    const events = presses.map(([name, state]) => {
      decoder.keymap.set(10, rows[name]);
      const event = Buffer.alloc(32);
      event.set([EVENT.keyDown, 10]);
      event.writeUInt16LE(state, 28);
      return decoder.decode(event, 0)!.input;
    });
    return events.at(-1).text ?? events.at(-1).key;
  };

  test.each([
    ['e', MASK.CapsLock, 'E'],
    ['e', MASK.CapsLock | MASK.Shift, 'e'],
    ['one', MASK.CapsLock, '1'],
    ['e', MASK.AltGraph, '€'],
    ['e', 0x2000 | MASK.Shift, 'У'],
    ['pad', MASK.NumLock, '1'],
    ['pad', 0, 'End'],
    ['lone', 0, 'é'],
  ] as const)('%s in state %i is %s', (name, state, text) => expect(textOf([name, state])).toBe(text));

  test('takes the accent of a dead key before it', () => expect(textOf(['acute', 0], ['e', MASK.Shift])).toBe('É'));
});

test("an event that no program asked for is a person's, unless it repeats a program's key", () => {
  const senders = new Senders();
  const press = (detail: number) => ({ type: EVENT.keyDown, detail, time: 0 });
  senders.expect(press(38));
  expect([39, 38, 38].map((keycode) => senders.of(press(keycode)))).toEqual(['person', 'program', 'program']);
  senders.of({ ...press(38), type: EVENT.keyUp });
  expect(senders.of(press(38))).toBe('person');
});

describe('a tool call', () => {
  const point = { x: 100, y: 50 };
  const read = (name: string, args: object, aim = {}) => {
    const shown = { tools: [], image: { width: 640, height: 400 } };
    return new CallReader().read({ name, args, aim, verb: verbOf(name), event: 1 }, shown, {
      width: 1280,
      height: 800,
    });
  };

  test.each([
    ['double_click', {}, { point }, [{ type: 'click', count: 2, point: { x: 200, y: 100 } }]],
    ['click', { button: 'right' }, { point }, [{ button: 'right' }]],
    ['keypress', { keys: ['CTRL', 'SHIFT', 'T'] }, {}, [{ text: 'Control+Shift+t' }]],
    ['key', { text: 'Page_Down' }, {}, [{ text: 'PageDown' }]],
    ['key', { text: 'cmd++' }, {}, [{ text: 'Meta++' }]],
    ['scroll', { scroll_direction: 'up', scroll_amount: 2 }, { point }, [{ delta: { x: 0, y: -240 } }]],
    ['scroll', { scroll_x: 0, scroll_y: 300 }, { point }, [{ delta: { x: 0, y: 300 } }]],
    [
      'left_click_drag',
      { start_coordinate: [10, 10] },
      { point },
      [{ point: { x: 20, y: 20 }, to: { x: 200, y: 100 } }],
    ],
    ['drag', { path: [point, { x: 300, y: 50 }] }, {}, [{ type: 'drag', to: { x: 600, y: 100 } }]],
    [
      'type_text_at',
      { text: 'é', press_enter: true },
      { point },
      [{ type: 'click' }, { text: 'é' }, { text: 'Enter' }],
    ],
    ['screenshot', {}, {}, []],
  ])("%s %j becomes its gesture, at the screen's scale", (name, args, aim, actions) => {
    const events = read(name, args, aim)!.map((input, index) => ({
      id: index + 1,
      t: 0,
      type: 'input',
      via: 'device',
      input,
    }));
    expect(actionsOf(events)).toMatchObject(actions);
  });

  test('that names an element and no point cannot be read', () => {
    expect(read('click', { index: 7 }, { ref: '7' })).toBeUndefined();
  });
});
