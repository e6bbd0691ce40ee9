import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { RULES } from '../../diagnosis/check/rules/list.ts';
import { storeBuilt } from '../cli/stored-slips.ts';
import { BuiltRun } from '../diagnosis/built-run.ts';
import { Workspace } from '../support/workspace.ts';
import { PYTHON, RULE } from './agents.ts';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');

test('a defect is printed with its code, as text that no terminal obeys, and written as valid SARIF', async () => {
  const space = Workspace.forTest();
  space.write('.git/HEAD', '');
  space.write('my agent/a#1.py', PYTHON.replace('click()', '$& # \x1b[2J\u202e'));
  space.write('my agent/broken.py', 'def (:');
  const { code, stdout, stderr } = await space.faillab(['check', 'my agent', '--check', '--sarif', 'out/a.sarif']);
  expect(code).toBe(1);
  expect(stdout).toContain(`my agent/a#1.py:4:5  Observation Hallucination  ${RULE}`);
  expect(stdout).toContain('> 4 | elements[number].click() # \\u{1b}[2J\\u{202e}\n      | ^^^^^^^^^^^^^^^^\n');
  expect(stderr).toBe('warning: skipped my agent/broken.py: it does not parse, from line 1.\n');

  const log = JSON.parse(fs.readFileSync(path.join(space.folder, 'out/a.sarif'), 'utf8'));
  const validator = new Validator(schema, '4', false);
  expect(validator.validate(log).errors).toEqual([]);
  const [{ results, tool }] = log.runs;
  const result = results.find(({ ruleId }: { ruleId: string }) => ruleId === RULE);
  expect(tool.driver.rules[result.ruleIndex].id).toBe(RULE);
  expect(result.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'my%20agent/a%231.py' },
    region: { startLine: 4, startColumn: 5, endColumn: 21 },
  });
  result.locations[0].physicalLocation.region.startLine = 0;
  expect(validator.validate(log).valid).toBe(false);
});

test('a baseline lets --check pass, and is never written over another file', async () => {
  const space = Workspace.forTest();
  space.write('a.py', PYTHON);
  await space.json(['check', '.', '--baseline', 'known.json', '--update-baseline']);
  expect((await space.json(['check', '.', '--baseline', 'known.json', '--check'])).defects).toEqual([]);
  const other = space.write('package.json', '{}');
  const { error } = await space.json(['check', '.', '--baseline', other, '--update-baseline'], { code: 2 });
  expect(error).toContain('is not a baseline');
  expect(fs.readFileSync(other, 'utf8')).toBe('{}');
});

test('--run puts first the line of a stack trace that was printed in pieces', async () => {
  const space = Workspace.forTest();
  space.write('a.py', PYTHON);
  const file = space.write('b.py', PYTHON);
  const built = new BuiltRun([]).print(`Traceback (most recent call last):\n  File "${file}", li`, 'stderr');
  storeBuilt(space.lab, built.print('working\n').print('ne 4, in act\nIndexError\n', 'stderr'), false);
  expect((await space.json(['check', '.', '--run', 'last'])).defects[0]).toMatchObject({
    pattern: 'observation-hallucination',
    file: 'b.py',
    line: 4,
    missingGuard: expect.stringContaining('index'),
    because: ["The agent's stack trace ends at b.py:4."],
  });
});

test('a path that is missing is bad input, and checking nothing is no pass', async () => {
  const space = Workspace.forTest();
  expect(await space.json(['check', 'nowhere'], { code: 2 })).toEqual({ error: 'nowhere does not exist.' });
  expect(await space.json(['check', '.', '--check'], { code: 125 })).toMatchObject({ files: 0 });
});

test('--rules lists each rule with its example', async () => {
  const { stdout } = await Workspace.forTest().faillab(['check', '--rules']);
  for (const { id, example } of RULES)
    for (const text of [id, ...example.guard.split('\n')]) expect(stdout).toContain(text.trim());
});
