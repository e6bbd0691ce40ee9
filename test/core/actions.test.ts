import { expect, test } from 'vitest';
import { actionsOf } from '../../core/actions.ts';
import { eventSchema } from '../../core/events.ts';
import { stepsOf } from '../../core/steps.ts';

const CALL = { type: 'tool.call', call: { name: 'act', arguments: '{}' } };
const pointer = (phase: string, x: number, count?: number) => ({ kind: 'pointer', phase, x, y: 0, count });
const click = (x: number, count?: number) => [pointer('down', x, count), pointer('up', x, count)];
const press = (key: string, text?: string, modifiers?: string[]) => [
  { kind: 'key', phase: 'down', key, text, modifiers },
  { kind: 'key', phase: 'up', key },
];
const wheel = (dy: number) => ({ kind: 'wheel', x: 0, y: 0, dx: 0, dy });

function events(items: object[]) {
  return items.flat().map((item, index) =>
    eventSchema.parse({
      id: index + 1,
      t: index * 10,
      ...('kind' in item ? { type: 'input', via: 'device', input: item } : item),
    }),
  );
}

test.each([
  ['bare moves', [pointer('move', 1), pointer('move', 90)], []],
  ['a shaky click', [pointer('down', 0), pointer('move', 3), pointer('up', 3)], [{ type: 'click' }]],
  ['a double click', [click(5, 1), click(5, 2)], [{ type: 'click', count: 2 }]],
  ['two clicks', [click(5), click(5)], [{ count: 1 }, { count: 1 }]],
  ['a drag', [pointer('down', 0), pointer('move', 40), pointer('up', 80)], [{ type: 'drag', to: { x: 80, y: 0 } }]],
  ['shifted typing', [press('Shift'), press('A', 'A', ['Shift']), press('b', 'b')], [{ type: 'type', text: 'Ab' }]],
  [
    'characters sent apart from their keys',
    [press('a'), { kind: 'text', text: 'a' }, press('b'), { kind: 'text', text: 'b' }],
    [{ text: 'ab' }],
  ],
  ['Enter after text', [press('a', 'a'), press('Enter', '\r')], [{ text: 'a' }, { type: 'key', text: 'Enter' }]],
  ['a chord', [press('Control'), press('a', 'a', ['Control'])], [{ type: 'key', text: 'Control+a' }]],
  ['typing across two calls', [press('a', 'a'), CALL, press('b', 'b')], [{ text: 'a' }, { text: 'b' }]],
  ['a wheel that turns back', [wheel(100), wheel(100), wheel(-50)], [{ delta: { y: 200 } }, { delta: { y: -50 } }]],
])('%s', (_, inputs, expected) => {
  expect(actionsOf(events(inputs))).toMatchObject(expected);
});

test('a step is a call where there are calls, and otherwise an action', () => {
  const sizes = (items: object[]) => stepsOf(events(items)).map(({ actions }) => actions.length);
  expect(sizes([click(1), CALL, click(2), CALL, CALL, click(3)])).toEqual([2, 0, 1]);
  expect(sizes([click(1), click(50)])).toEqual([1, 1]);
  expect(sizes([])).toEqual([]);
});
