import { expect, test } from 'vitest';
import { actionsOf } from '../../../core/actions.ts';
import { byTime, ofType, type RunEvent } from '../../../core/events.ts';
import type { Fault } from '../../../core/faults.ts';
import { applyCut, type Cut } from '../../../core/minimize/cut.ts';
import { piecesOf } from '../../../core/minimize/pieces.ts';

const input = (t: number, sent: object, more = {}) => ({
  t,
  type: 'input',
  via: 'device',
  window: 'w1',
  input: sent,
  ...more,
});
const click = (t: number, x: number, more = {}) =>
  ['move', 'down', 'up'].map((phase, at) => input(t + at, { kind: 'pointer', phase, x, y: 0 }, more));
const key = (t: number, phase: string, name: string, modifiers?: string[]) =>
  input(t, { kind: 'key', phase, key: name, modifiers });

function recording(...events: (object | object[])[]) {
  const all = [{ t: 0, type: 'agent.start' }, ...events.flat(), { t: 60_000, type: 'agent.exit' }];
  return all.map((event, at) => ({ id: at + 1, ...event })) as RunEvent[];
}

function cut(source: RunEvent[], actions: number[], more: Partial<Cut> = {}, faults: Fault[] = []) {
  return applyCut(source, piecesOf(source), faults, { actions, faults: [], waits: [], pauses: 'recorded', ...more });
}

const starts = ({ events }: { events: RunEvent[] }) => actionsOf(events).map(({ start }) => Math.round(start));

test('an action goes with its moves, its time and the page that it loaded', () => {
  const load = (t: number, location: string) => ({ t, type: 'navigation', phase: 'load', window: 'w1', location });
  const source = recording(click(1000, 10), click(2000, 50), load(2100, '/b'), click(5000, 90), load(5100, '/c'));
  const result = cut(source, [1, 3]);
  expect(ofType(result.events, 'input').map(({ input: sent }) => 'x' in sent && sent.x)).toEqual([
    10, 10, 10, 90, 90, 90,
  ]);
  expect(ofType(result.events, 'navigation')).toMatchObject([{ location: '/c', patienceMs: 2000 }]);
  expect(starts(result)).toEqual([1001, 2001]);
  expect(starts(cut(source, [1, 3], { waits: [2] }))).toEqual([1001, 5001]);
});

test('short pauses keep the gaps of a race, and do not make two clicks a double one', () => {
  const source = recording(click(5000, 10), click(5030, 50), click(9000, 50));
  expect(starts(cut(source, [1, 2, 3], { pauses: 'short' }))).toEqual([101, 131, 731]);
});

test('a modifier stays for as long as an action made under it does, and no key is left down', () => {
  const chord = (t: number, name: string) => [key(t, 'down', name, ['Control']), key(t + 1, 'up', name, ['Control'])];
  const source = recording(
    key(10, 'down', 'Control'),
    chord(20, 'a'),
    chord(30, 'c'),
    key(40, 'up', 'Control'),
    click(50, 9),
  );
  const keys = (actions: number[]) =>
    ofType(byTime(cut(source, actions).events), 'input').flatMap(({ input: sent }) =>
      sent.kind === 'key' ? `${sent.key} ${sent.phase}` : [],
    );
  expect(keys([1])).toEqual(['Control down', 'a down', 'a up', 'Control up']);
  expect(keys([2])).toEqual(['Control down', 'c down', 'c up', 'Control up']);
  expect(keys([3])).toEqual([]);
});

test('a scroll into view stays for the later action that relies on it', () => {
  const source = recording(
    input(5, { kind: 'scroll-to', left: 0, top: 900, reveal: true }),
    click(10, 10),
    click(20, 50),
  );
  expect(ofType(cut(source, [2]).events, 'input')[0].input.kind).toBe('scroll-to');
  expect(ofType(cut(source, []).events, 'input')).toEqual([]);
});

test('tabs are numbered anew when one no longer opens', () => {
  const open = (t: number, window: string) => ({ t, type: 'window', change: 'open', window });
  const source = recording(
    click(10, 10),
    open(20, 'w2'),
    click(30, 50),
    open(40, 'w3'),
    click(50, 90, { window: 'w3' }),
  );
  expect(actionsOf(cut(source, [2, 3]).events).map(({ window }) => window)).toEqual(['w1', 'w2']);
});

test('a fault keeps its place among the actions that stay', () => {
  const source = recording(click(1000, 10), click(2000, 50), click(5000, 90));
  const faults: Fault[] = [{ kind: 'dialog', action: 3 }, { kind: 'overlay' }, { kind: 'overlay', after: '3s' }];
  expect(cut(source, [2, 3], { faults: [0] }, faults).faults).toEqual([{ kind: 'dialog', action: 2 }]);
  expect(cut(source, [2, 3], { faults: [2] }, faults).faults).toEqual([{ kind: 'overlay', after: '2000ms' }]);
});

test('what one command to a phone sent cannot be split', () => {
  const text = (t: number, native: object) => input(t, { kind: 'text', text: 'a' }, { native });
  const enter = input(21, { kind: 'key', phase: 'down', key: 'Enter' }, { native: { continues: true } });
  expect(piecesOf(recording(click(10, 10), text(20, {}), enter)).groups).toEqual([[1], [2, 3]]);
});
