import { expect, test } from 'vitest';
import { HitFinder } from '../../../../recorder/surfaces/desktop/hit-finder.ts';
import { LayoutLog } from '../../../../recorder/surfaces/desktop/layout.ts';

// A real app does this only when keys win a race with its dialog, so the order of events is laid out here.
test('a key that an app hands on to its new dialog is put down to the field there', () => {
  const events = [];
  const sink = { now: () => 30, emit: (event) => events.push(event) };
  const box = { x: 0, y: 0, width: 100, height: 100 };
  const window = { id: 'w1', handle: 1, title: 'Editor', program: 'editor', box, shown: true };
  const treeWith = (name: string) => {
    const field = { key: name, role: 'textbox', name, box, states: ['editable', 'focused'] };
    return { key: `round ${name}`, role: 'window', name: '', box, children: [field] };
  };
  const reading = (t: number, trees: object) => ({
    t,
    layout: { t, windows: [window], menus: [] },
    trees: new Map(Object.entries(trees)),
  });

  const hits = new HitFinder(new LayoutLog(sink), sink, '/folder');
  hits.onReading(reading(10, { w1: treeWith('Document') }));
  hits.onInput({ id: 7, t: 20, window, input: { kind: 'key', phase: 'down', key: 'a', text: 'a' } });
  hits.onSignal({ name: 'TextChanged:insert', source: 'Name:', data: 'a' });
  hits.onReading(reading(40, { w1: treeWith('Document') }));
  expect(events).toEqual([]);
  hits.onReading(reading(900, { w1: treeWith('Document'), w2: treeWith('Name:') }));
  expect(events).toMatchObject([{ type: 'hit', input: 7, window: 'w2', target: { name: 'Name:' } }]);
});
