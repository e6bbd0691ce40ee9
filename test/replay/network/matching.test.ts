import { describe, expect, test } from 'vitest';
import type { RunEvent } from '../../../core/events.ts';
import { StandIns } from '../../../recorder/surfaces/web/traffic/stand-ins.ts';
import { Exchanges } from '../../../replay/network/exchanges.ts';

const SITE = 'http://127.0.0.1:1';
const ID = '3f2b8c1e-9d4a-4b7e-8a21-0c5d6e7f8a9b';
const OTHER_ID = '11111111-2222-4333-8444-555555555555';

/** Each line is `METHOD /path [body] => answer`. A blob's id is its content. */
function site(...lines: string[]) {
  const read = (line: string) => {
    const [, method, path, sent, body] = /^(\w+) (\S+) ?(.*?)(?: ?=> (.*))?$/s.exec(line)!;
    return { method, url: SITE + path, sent: sent || undefined, body };
  };
  const events = lines.map((line, t): RunEvent => ({
    id: t,
    t,
    type: 'network',
    kind: 'Fetch',
    status: 200,
    durationMs: 1,
    ...read(line),
  }));
  const exchanges = new Exchanges(events, { get: (id) => Buffer.from(id) });
  return (line: string) => {
    const { method, url, sent } = read(line);
    return exchanges.take({ method, url, body: sent === undefined ? undefined : Buffer.from(sent) })?.body;
  };
}

describe('a request is answered', () => {
  test.each([
    ['GET /a?x=1&y=2', 'GET /a?y=2&x=1'],
    ['GET /a?_=1712345678901', 'GET /a?_=1798765432100'],
    ['GET /a?1712345678901', 'GET /a?1798765432100'],
    ['GET /a?v=0.123456789012', 'GET /a?v=0.98765432109'],
    ['GET /a?cb=8341', 'GET /a?cb=1777'],
    ['GET /a?token=faillab-stand-in-1', 'GET /a?token=the-real-one'],
    ['POST /a {"item":"hat","n":1}', 'POST /a {"n": 1, "item": "hat"}'],
    [`POST /a {"id":"${ID}"}`, `POST /a {"id":"${OTHER_ID}"}`],
    ['POST /a item=hat&at=1712345678', 'POST /a at=1798765432&item=hat'],
  ])('%s answers %s', (recorded, asked) => expect(site(`${recorded} => yes`)(asked)).toBe('yes'));

  test.each([
    ['GET /a', 'GET /b'],
    ['GET /a', 'POST /a'],
    ['GET /a?page=1', 'GET /a?page=2'],
    ['GET /a?q=hat', 'GET /a?q=hat&sort=price'],
    ['GET /a?t=news', 'GET /a?t=sport'],
    ['POST /a {"item":"hat"}', 'POST /a {"item":"boat"}'],
    ['POST /a amount=100', 'POST /a amount=1000'],
    ['POST /a {"items":[1,2]}', 'POST /a {"items":[2,1]}'],
  ])('%s does not answer %s', (recorded, asked) => expect(site(`${recorded} => yes`)(asked)).toBeUndefined());

  test('not for another record, where the site gave out its id', () => {
    const ask = site(`GET /list => ${ID},${OTHER_ID}`, `POST /delete {"id":"${ID}"} => gone`);
    expect(ask(`POST /delete {"id":"${OTHER_ID}"}`)).toBeUndefined();
    expect(ask(`POST /delete {"id":"${ID}"}`)).toBe('gone');
  });

  test('in the recorded order: a read then keeps its last answer, and a write has no more', () => {
    const ask = site('GET /n => 1', 'GET /n => 2', 'POST /buy hat => first', 'POST /buy hat => second');
    expect([1, 2, 3].map(() => ask('GET /n'))).toEqual(['1', '2', '2']);
    expect([1, 2, 3].map(() => ask('POST /buy hat'))).toEqual(['first', 'second', undefined]);
  });

  test('with what a write led to only after that write, however often the page polls', () => {
    const lines = ['GET /cart => empty', 'GET /cart => empty', 'POST /buy hat => ok', 'GET /cart => a hat'];
    const eager = site(...lines);
    expect([1, 2, 3, 4].map(() => eager('GET /cart'))).toEqual(Array(4).fill('empty'));
    const lazy = site(...lines);
    expect(['GET /cart', 'POST /buy hat', 'GET /cart'].map(lazy)).toEqual(['empty', 'ok', 'a hat']);
  });
});

test('a credential gets one stand-in wherever it turns up, and other text is left alone', () => {
  const standIns = new StandIns();
  standIns.learnHeaders([
    ['authorization', 'Bearer t0ken/Value+0123456789'],
    ['cookie', 'theme=dark; sid=c00kieValue0123456789'],
  ]);
  expect(standIns.text('"t0ken\\/Value+0123456789" t0ken%2FValue%2B0123456789 dark')).toBe(
    '"faillab-stand-in-1" faillab-stand-in-1 dark',
  );
  expect(standIns.header('set-cookie', 'sid=c00kieValue0123456789; HttpOnly')).toBe('sid=faillab-stand-in-2; HttpOnly');
  expect(standIns.request('http://ann:pw@localhost/?q=hat&api_key=k1')).toBe(
    'http://localhost/?q=hat&api_key=faillab-stand-in-3',
  );
  // Or a replay that types the wrong password would be let in.
  expect(standIns.request('user=ann&password=hunter2')).toBe('user=ann&password=hunter2');
});
