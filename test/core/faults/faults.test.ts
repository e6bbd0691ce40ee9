import { expect, test } from 'vitest';
import { faultSchema, formatFault, parseFault } from '../../../core/faults.ts';
import { FAULT_KIND_NAMES, FAULT_KINDS } from '../../../core/faults/catalogue.ts';
import { refusalOf } from '../../../core/faults/places.ts';
import { keepingActions, matchesAddress } from '../../../core/faults/triggers.ts';
import { taskSchema } from '../../../core/task.ts';
import { ArmedFault } from '../../../replay/faults/armed-fault.ts';

test.for([
  ['slow-response:2,url=/api/*', { kind: 'slow-response', delay: '2s', url: '/api/*' }],
  [' Dialog:Yes, or no?, step = 2 ', { kind: 'dialog', text: 'Yes, or no?', step: 2 }],
  ['overlay:a\\,b=c,for=1m 30s', { kind: 'overlay', text: 'a,b=c', for: '1m30s' }],
  ['failed-model:drop,chance=30%,times=all', { kind: 'failed-model', status: 'drop', chance: 0.3, times: 'all' }],
  ['slow-cpu:4x', { kind: 'slow-cpu', factor: 4 }],
] as const)('%s reads as its fields do, and is written back', ([written, fields]) => {
  expect([parseFault(written), faultSchema.parse(fields), parseFault(formatFault(fields))]).toEqual([
    fields,
    fields,
    fields,
  ]);
});

test('a space after the colon, which YAML takes for a map, changes nothing', () => {
  expect(faultSchema.parse({ 'slow-response': '2s,step=2' })).toEqual(parseFault('slow-response:2s,step=2'));
});

test.for([
  ['', 'expected a kind of fault'],
  ['slow-response:soon', 'delay: write a duration'],
  ['failed-response:200', 'from 400 to 599'],
  ['scale:40', 'from 0.5 to 3'],
  ['dialog,step=0', 'step: expected a whole number'],
  ['dialog,step=1,action=2', 'only one of step and action'],
  ['dialog,step=1,step=2', 'step is given twice'],
  ['closed-window,for=2s', 'no setting "for"'],
  ['lost-device:2s', 'takes no value after a colon'],
  ['overlay,chance=2', 'expected a chance'],
])('"%s" is refused with its cause', ([written, cause]) => {
  expect(() => parseFault(written)).toThrow(cause);
});

test.for([
  [{ surface: 'desktop', start: { display: 'host' } }, []],
  [{ surface: 'mobile', start: { wda: 'http://127.0.0.1:1' } }, []],
  [{ surface: 'mobile', start: { device: 'serial' } }, ['lost-device']],
  [{ surface: 'mobile', start: { device: 'serial', app: 'a.b' } }, ['stolen-focus', 'closed-window', 'lost-device']],
] as const)("what is done to a user's own %j", ([fields, allowed]) => {
  const task = taskSchema.parse({ id: 'a', instruction: 'Do it.', oracle: [], ...fields });
  const possible = FAULT_KIND_NAMES.filter((kind) => !refusalOf({ kind }, task, 'live'));
  expect(possible).toEqual([...allowed, ...FAULT_KIND_NAMES.filter((kind) => FAULT_KINDS[kind].acts === 'model')]);
});

test('a fault keeps its place as actions are left out', () => {
  const faults = [2, 3, 9].map((action) => ({ kind: 'dialog' as const, action }));
  expect(keepingActions(faults, [1, 3, 5]).map(({ action }) => action)).toEqual([2, 2, 4]);
});

test('an address is matched in order, with no pattern language but *', () => {
  const patterns = ['/api/', '/api/*/pay', 'pay*api', '/ap.'];
  expect(patterns.map((pattern) => matchesAddress(pattern, 'http://shop/api/7/pay'))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("a chance follows from the run's seed, whatever order the requests come in", async () => {
  const addresses = Array.from({ length: 400 }, (_, at) => `GET /${at}`);
  const struck = async (dice: string, order: string[]) => {
    const armed = new ArmedFault(parseFault('failed-response,chance=25%'), undefined as never, dice);
    await armed.begin(undefined);
    return order.filter((address) => armed.strikes(address)).sort();
  };
  const first = await struck('1', addresses);
  expect(await struck('1', addresses.toReversed())).toEqual(first);
  expect(await struck('2', addresses)).not.toEqual(first);
  expect(Math.abs(first.length - 100)).toBeLessThan(30);
});
