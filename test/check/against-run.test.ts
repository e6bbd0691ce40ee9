import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { RULES } from '../../diagnosis/check/rules/list.ts';
import { againstRun } from '../../replay/check/against-run.ts';
import { checkSource } from '../../replay/check/check-source.ts';
import { cluesOf, type RunClues } from '../../replay/check/run-clues.ts';
import { tracesIn } from '../../replay/check/stack-frames.ts';
import { Catalog } from '../../replay/catalog.ts';
import { storeMiss } from '../cli/stored-slips.ts';
import { Workspace } from '../support/workspace.ts';
import { PYTHON, RULE, SCRIPT } from './agents.ts';

async function ranked(space: Workspace, clues: Partial<RunClues>) {
  const check = await checkSource(space.folder, { rules: RULES.filter(({ id }) => id === RULE) });
  const { defects } = againstRun(check, { id: 'run', findings: [], traces: [], tools: [], ...clues });
  return defects.map(({ file, because = [] }) => [file, ...because]);
}

const traceback = (file: string, line: number) => `Traceback (most recent call last):
  File "/ci/agent/main.py", line 9, in <module>
    main()
  File "${file}", line ${line}, in act
    elements[number].click()
    ~~~~~~~~^^^^^^^^
IndexError: list index out of range
`;

test("Node's own stack trace puts its line first", async () => {
  const space = Workspace.forTest();
  space.write('a.mjs', SCRIPT);
  space.write('b (new).mjs', SCRIPT);
  const main = `import { act } from './b (new).mjs';
    await act([], { chat: { completions: { create: () => ({ choices: [{ message: { content: '7' } }] }) } } });`;
  const { stderr } = spawnSync(process.execPath, [space.write('main.mjs', main)], { encoding: 'utf8' });
  expect(await ranked(space, { traces: tracesIn(stderr) })).toEqual([
    ['b (new).mjs', "The agent's stack trace ends at b (new).mjs:4."],
    ['a.mjs'],
  ]);
});

test("a Python trace from another machine is matched by its files, and a library's file of the same name is not", async () => {
  const space = Workspace.forTest();
  for (const name of ['a.py', 'tools/b.py']) space.write(name, PYTHON);
  const after = (file: string, line: number) => ranked(space, { traces: tracesIn(traceback(file, line)) });
  expect((await after('C:\\agent\\tools\\b.py', 4))[0]).toEqual([
    'tools/b.py',
    "The agent's stack trace ends at tools/b.py:4.",
  ]);
  expect((await after('tools/b.py', 30))[0][1]).toBe("The agent's stack trace ends in `act`, at tools/b.py:30.");
  expect(await after('/usr/lib/python3.12/site-packages/other/a.py', 4)).toEqual([['a.py'], ['tools/b.py']]);
});

test('among defects of its pattern, the tool that was called comes first; a tool alone explains nothing', async () => {
  const space = Workspace.forTest();
  space.write('a.py', PYTHON);
  space.write('b.py', PYTHON.replace('def act', 'def click'));
  const clues = cluesOf(space.lab, new Catalog(space.lab).findRun(storeMiss(space.lab)));
  expect(clues.findings[0]).toMatchObject({ pattern: 'target-grounding-error', step: 1 });
  expect(await ranked(space, { ...clues, findings: clues.findings.slice(0, 1) })).toEqual([['a.py'], ['b.py']]);
  const findings = [{ ...clues.findings[0], pattern: 'observation-hallucination' as const }];
  expect(await ranked(space, { ...clues, findings })).toEqual([
    ['b.py', "It has the pattern of the run's finding.", 'It is in the code of `click`, which was called at step 1.'],
    ['a.py', "It has the pattern of the run's finding."],
  ]);
});
