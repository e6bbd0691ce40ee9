import os from 'node:os';
import { expect, test } from 'vitest';
import { joinCommand } from '../../../core/join-command.ts';
import { splitCommand } from '../../../server/work/command-line.ts';

test.for<[string, string[]]>([
  ['  ', []],
  [
    `python "my agent.py" --task '{instruction}' a\\ b "" {cdp}`,
    ['python', 'my agent.py', '--task', '{instruction}', 'a b', '', '{cdp}'],
  ],
  [
    `node a.js --url=http://h/?q=* '$HOME' "it's" \\\n --next # a note`,
    ['node', 'a.js', '--url=http://h/?q=*', '$HOME', "it's", '--next'],
  ],
  [`~/bin/agent '~/x' key={env:KEY}`, [`${os.homedir()}/bin/agent`, '~/x', 'key={env:KEY}']],
])('splits %j', ([line, words]) => {
  expect(splitCommand(line, 'linux')).toEqual(words);
  expect(splitCommand(joinCommand(words), 'linux')).toEqual(words);
});

test('keeps the backslashes of a Windows path', () => {
  expect(splitCommand(String.raw`C:\py\python.exe "D:\my dir\" 'a\b'`, 'win32')).toEqual([
    'C:\\py\\python.exe',
    'D:\\my dir\\',
    'a\\b',
  ]);
});

test.for<[string, RegExp]>([
  ['python "agent.py', /not a whole command/],
  ['a | b', /sh -c/],
  ['cd x && a', /sh -c/],
  ['a > log', /sh -c/],
  ['a &', /sh -c/],
  ['KEY=1 a', /takes no variables/],
  ['a "--key=$KEY"', /\$KEY would not be replaced.*\{env:NAME\}/],
  ['a $(b)', /would not be replaced/],
  ['a “two words”', /curly quote/],
])('refuses %j', ([line, message]) => {
  expect(() => splitCommand(line, 'linux')).toThrow(message);
});
