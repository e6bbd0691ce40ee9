import os from 'node:os';
import { expect, test } from 'vitest';
import { judged, storeRun } from '../server/stored-runs.ts';
import { Workspace } from '../support/workspace.ts';

test('`label` needs no flag, and `agreement` reads any table', async () => {
  const workspace = Workspace.forTest();
  const run = storeRun(workspace.lab, 'a', judged(false));
  expect(
    await workspace.json(['label', 'last', 'Target grounding error'], { env: { FAILLAB_ANNOTATOR: '' } }),
  ).toMatchObject({
    item: run,
    annotator: os.userInfo().username,
    primary: 'target-grounding-error',
    state: 'labelled',
  });
  const { error } = await workspace.json(['label', run, 'typo'], { code: 2 });
  expect(error).toMatch(/"typo" is not in the codebook.*target-grounding-error/);

  workspace.write('pets.csv', 'item,annotator,label\n1,A,cat\n1,B,Cat\n2,A,dog\n2,B,dog\n3,A,cat\n3,B,dog\n');
  expect(await workspace.json(['agreement', 'pets.csv'])).toMatchObject({
    items: 3,
    fleiss: expect.closeTo(1 / 3),
    krippendorff: expect.closeTo(4 / 9),
  });
});

test('a study is run from the shell, and its labels go to another lab', async () => {
  const workspace = Workspace.forTest();
  const run = storeRun(workspace.lab, 'a', judged(false));
  storeRun(workspace.lab, 'a', judged(true));
  const faillab = (words: string) => workspace.json(words.split(' '));

  expect(await faillab('study create pilot --failed --raters 2')).toMatchObject({ items: [run], blind: true });
  await faillab('codebook add Slow --as A');
  await faillab(`label ${run} slow --as A --also none --note \u001b[2Jlate`);
  expect(await faillab('study queue pilot --as B')).toEqual([{ item: run, state: 'waiting' }]);
  await faillab(`label ${run} environment --as B`);
  expect(await faillab('labels disputes')).toMatchObject([{ item: run, state: 'disputed' }]);
  expect(await faillab(`labels settle ${run} none --as C`)).toMatchObject({ settled: 'none' });
  await faillab('labels undo --as C');
  await faillab('codebook merge slow environment');

  await faillab('labels export -o all.jsonl');
  expect(await faillab('labels import all.jsonl --dir other')).toMatchObject({ added: 7, known: 0 });
  expect(await faillab(`labels ${run} --dir other`)).toMatchObject([{ item: run, settled: 'environment' }]);
  await faillab('study edit pilot --raters 3 --dir other');
  expect(await faillab('study queue pilot --as D --dir other'), 'of a run that this lab lacks').toEqual([]);
  const { stdout } = await workspace.faillab(['labels', 'history', run, '--dir', 'other']);
  expect(stdout).toMatch(/A labelled \w+: Slow, also None “late”\n.*\n.*C settled.*\(taken back\)\n.*C took back/);
});
