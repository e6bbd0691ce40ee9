import { describe, expect, test } from 'vitest';
import type { RunEvent } from '../../../core/events.ts';
import { parseClock } from '../../../core/pin.ts';
import type { Manifest } from '../../../core/run.ts';
import { taskSchema } from '../../../core/task.ts';
import { liveWarning } from '../../../replay/live-warning.ts';
import { askedMode, withWorld, type World } from '../../../replay/plan-world.ts';

function world(surface: string, start: object, ...requests: string[]): World {
  const task = taskSchema.parse({ id: 'sample', surface, instruction: 'Buy.', start });
  const events = requests.map((line, id): RunEvent => {
    const [method, url] = line.split(' ');
    return { id, t: 1500, type: 'network', method, url, kind: 'Fetch', durationMs: 0 };
  });
  const manifest = { id: 'r1', task, seed: 1, createdAt: '2026-03-01T09:30:00.000Z' } as Manifest;
  return { task, seed: 1, seedPinned: false, source: { manifest, recording: { events } } };
}

describe('the warning before a replay', () => {
  test.each(['localhost:3000', 'app.localhost', '127.0.0.1', '127.8.0.1:80', '[::1]:8080'])(
    'is not given for %s',
    (host) => expect(liveWarning(world('web', { url: `http://${host}/` }), 20)).toBeUndefined(),
  );

  test.each(['shop.invalid', 'localhost.shop.invalid', '127.0.0.1.shop.invalid', '192.0.2.1'])('names %s', (host) =>
    expect(liveWarning(world('web', { url: `http://${host}/` }), 20)).toMatch(
      new RegExp(`\\(${host}\\).*happens 20 times`),
    ),
  );

  test('is given for a local page that posts elsewhere, and not for one that only loads from there', () => {
    expect(liveWarning(world('web', { serve: '.' }, 'GET https://fonts.invalid/a'), 20)).toBeUndefined();
    const pays = world('web', { serve: '.' }, 'POST https://pay.invalid/charge');
    expect(liveWarning(pays, 20)).toMatch(/\(pay.invalid\).*--network recorded/);
    expect(liveWarning({ ...pays, network: 'recorded' }, 20)).toBeUndefined();
  });

  test('is given for a real device, and not for the virtual phone', () => {
    expect(liveWarning(world('mobile', { device: 'R58M', app: 'com.shop' }), 5)).toMatch(
      /real device \(R58M\).*5 times/,
    );
    expect(liveWarning(world('mobile', { serve: '.' }), 5)).toBeUndefined();
  });
});

describe('a plan', () => {
  test.each([
    [world('desktop', { command: ['app'] }), { network: 'recorded' }, /sees requests only on the web/],
    [world('mobile', { device: 'R58M' }), { network: 'recorded' }, /sees requests only on the web/],
    [world('web', { serve: '.' }), { network: 'recorded' }, /has no recorded network/],
    [world('desktop', { command: ['app'] }), { pinRandom: 1 }, /no page to pin/],
    [world('web', { serve: '.' }), { pinClock: '2026-02-30' }, /is not a time/],
    [world('web', { serve: '.' }), { liveFrom: 1 }, /no model replies/],
  ] as const)('is refused what it cannot have: %#', (plan, options, message) =>
    expect(() => withWorld(plan, options)).toThrow(message),
  );

  test('keeps to the recorded seed where the address holds it', () => {
    const plan = world('web', { serve: '.', page: 'index.html?{seed}' }, 'GET http://127.0.0.1/index.html?1');
    expect(withWorld(plan, { network: 'recorded' }).seedPinned).toBe(true);
    expect(() => withWorld({ ...plan, seed: 2 }, { network: 'recorded' })).toThrow('only the page of seed 1');
  });

  test('pins the clock to when its source opened its first page', () => {
    const plan = world('web', { serve: '.' }, 'GET http://127.0.0.1/');
    expect(withWorld(plan, { pinClock: 'recorded' }).task.pin).toEqual({ clock: '2026-03-01T09:30:01.500Z' });
    expect(parseClock('2026-03-01 10:30 +01:00')).toBe(parseClock('2026-03-01T09:30'));
  });

  test('that forks is live, and never of actions', () => {
    expect(askedMode({ mode: 'cassette', liveFrom: 2 })).toBe('live');
    expect(() => askedMode({ mode: 'actions', liveFrom: 2 })).toThrow('calls no model');
  });
});
