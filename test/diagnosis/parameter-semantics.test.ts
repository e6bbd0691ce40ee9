import { expect, test } from 'vitest';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { BuiltRun, call, field, labels, listing, node, STOP } from './built-run.ts';

const FOUND = ['parameter-semantics-error@1'];

function typing(
  args: object,
  sent: string,
  { held = '', left = held + sent, name = 'type', prompt = '', passed = false } = {},
) {
  const before = field('Name', 0, held, 'focused');
  const run = new BuiltRun([before]).ask(`${prompt}\n${listing([before])}`, call(name, { index: 1, ...args }));
  return run
    .type(before, sent)
    .show([field('Name', 0, left, 'focused')])
    .tell('ok')
    .ask('', STOP)
    .end({ passed });
}

test.each([
  ['a@b', 'a2b'],
  ['hello world', 'hello'],
  ['Zoë', 'Zo'],
  ['Hello', 'hello'],
])('"%s" sent as "%s"', (text, sent) => {
  expect(diagnose(typing({ text }, sent)).findings.map(({ message }) => message)).toEqual([
    `The model asked to type "${text}" into 'Name'; the tool sent "${sent}"; the tool reported success.`,
  ]);
});

test('text is found under any name, and a closing line end is a key', () => {
  expect(labels(typing({ words: 'hello world' }, 'hello'))).toEqual(FOUND);
  expect(labels(typing({ text: 'hello\n' }, 'hello'))).toEqual([]);
});

test.each(['{{password}}', '${USER_PASSWORD}', '<secret>pin</secret>', '%token%', '<PASSWORD>'])(
  '%s must be replaced',
  (text) => {
    expect(labels(typing({ text }, text))).toEqual(FOUND);
    expect(labels(typing({ text }, 'hunter2'))).toEqual([]);
    expect(labels(typing({ text }, text, { passed: true }))).toEqual([]);
  },
);

test('a plain word is a placeholder only if the prompt says so', () => {
  const prompt = 'Use these placeholders for secrets: x_pin';
  expect(labels(typing({ text: 'x_pin' }, 'x_pin', { prompt }))).toEqual(FOUND);
  expect(labels(typing({ text: 'x_pin' }, '4471', { prompt }))).toEqual([]);
  expect(labels(typing({ text: 'x_pin' }, 'x_pin'))).toEqual([]);
});

test('new text after the old is a slip only where it was to replace it', () => {
  expect(labels(typing({ text: 'new' }, 'new', { held: 'old', name: 'fill' }))).toEqual(FOUND);
  expect(labels(typing({ text: 'new', clear: true }, 'new', { held: 'old' }))).toEqual(FOUND);
  expect(labels(typing({ text: 'new' }, 'new', { held: 'old' }))).toEqual([]);
  expect(labels(typing({ text: 'new' }, 'new', { held: 'old', left: 'new', name: 'fill' }))).toEqual([]);
});

test('a field may format what it is given, but not cut it short', () => {
  expect(labels(typing({ text: '01632960001' }, '01632960001', { left: '(01632) 960 001' }))).toEqual([]);
  expect(labels(typing({ text: '01632960001' }, '01632960001', { left: '016329' }))).toEqual(FOUND);
});

test.each([
  ['ctrl+s', { key: 's', modifiers: ['Control'] }, []],
  ['Return', { key: 'Enter' }, []],
  ['cmd+s', { key: 's', modifiers: ['Control'] }, []],
  ['ctrl+s', { key: 's', text: 's' }, FOUND],
  ['shift+Tab', { key: 'Tab' }, FOUND],
])('%s sent as %j', (key, sent, expected) => {
  const editor = field('Note', 0, '', 'focused');
  const run = new BuiltRun([editor]).ask('', call('press_key', { key }));
  const input = run.emit({ type: 'input', via: 'device', input: { kind: 'key', phase: 'down', ...sent } } as never);
  run.emit({ type: 'hit', input, target: editor });
  expect(labels(run.tell('ok').ask('', STOP).end())).toEqual(expected);
});

test.each([
  [{ pixels: 200 }, 500, FOUND],
  [{ pixels: 200 }, 240, []],
  [{ direction: 'down', amount: 3 }, 360, []],
  [{ direction: 'up', amount: 3 }, 360, FOUND],
  [{ direction: 'right' }, 360, FOUND],
])('a scroll of %j done as %d px down', (args, dy, expected) => {
  const run = new BuiltRun([node('list', 'Rows', [0, 0, 200, 200])]).ask('', call('scroll', args)).scroll(dy);
  expect(labels(run.tell('ok').ask('', STOP).end())).toEqual(expected);
});

test.each([
  ['Large', []],
  ['L', []],
  ['Small', FOUND],
])('the option %s, where Large was chosen', (option, expected) => {
  const run = new BuiltRun([]).ask('', call('select_option', { option }));
  run.emit({ type: 'input', via: 'script', input: { kind: 'select', values: ['L'], labels: ['Large'] } });
  expect(labels(run.tell('ok').ask('', STOP).end())).toEqual(expected);
});
