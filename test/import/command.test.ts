import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Run } from '../../core/run.ts';
import { importFiles } from '../../replay/import-files.ts';
import { Workspace } from '../support/workspace.ts';
import { bring, EPISODE, lines, ORDER, TRACE, TRAJECTORY, zipOf } from './logs.ts';

test('a folder arrives with progress, each run once, and a bad file loses nothing else', async () => {
  const space = Workspace.forTest();
  space.write('logs/1 cut.json', ORDER.slice(0, 900));
  space.write('logs/2 named oddly.txt', ORDER);
  space.write('logs/3/again.json', ORDER);
  space.write('logs/4.json', JSON.stringify(TRAJECTORY));
  space.write('logs/config.json', '{}');
  const { code, stdout, stderr } = await space.faillab(['import', 'logs', '--json']);
  const runs: Run[] = JSON.parse(stdout);
  expect([code, runs.map(({ origin }) => origin?.kind)]).toEqual([2, ['browser-use', 'atif']]);
  expect(stderr).toMatch(
    /1\/4 .*cut.json: It is cut off at line \d+.*3\/4 .*already in the lab.*Passed over.*config.json/s,
  );

  const { id } = runs[0]!;
  expect((await space.faillab(['show', id])).stdout).toMatch(/a browser-use history.*Missing oracle/s);
  expect(await space.faillab(['replay', id, '--trust'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot be replayed: it came from a browser-use history'),
  });
  expect(await space.json(['diagnose', id])).toMatchObject({ findings: [], actions: runs[0]!.actions });
  await space.json(['label', id, 'target-grounding-error'], { env: { FAILLAB_ANNOTATOR: 'test' } });
});

test.each([
  ['notes.txt', 'hello', /It is not a browser-use history, .* or a Failure Lab bundle/],
  ['empty.json', '', /It is empty/],
  ['none.json', '{"history": []}', /has no steps/],
  ['comma.json', ORDER.replace('"Fine",', '"Fine",,'), /not valid JSON at line 5, column/],
  ['last.json', ORDER.replace(/\n\}$/, ',\n}'), /not valid JSON at line/],
  ['ms.json', ORDER.replace('1767225600', '1767225600000'), /step_start_time, a time should be in seconds/],
  ['date.json', JSON.stringify(TRAJECTORY).replace('2026-01-01', '01/02/2026'), /timestamp, a time should be in ISO/],
  ['traj.jsonl', lines(EPISODE).replace(/\}\n$/, ',}'), /Line 3 of traj.jsonl is not whole JSON/],
  ['shape.json', ORDER.replace('"Shop"', '7'), /at history\[0\].state.title, expected string/],
  ['cut.zip', Buffer.from('PK\x03\x04 and no more, though more should follow'), /zip is cut off/],
])('%s is refused with its cause, and the lab is not touched', async (name, content, cause) => {
  const space = Workspace.forTest();
  expect((await bring(space, space.write(name, content))).problem).toMatch(cause);
  expect(fs.existsSync(space.lab.folder)).toBe(false);
});

test('a zip is looked through as a folder is, and one within it is not unpacked', async () => {
  const space = Workspace.forTest();
  const results = await zipOf({
    'results/chrome/e1/traj.jsonl': lines(EPISODE),
    'results/chrome/e1/result.txt': '1',
    'results/deeper.zip': await zipOf({ 'h.json': ORDER }),
    'results/trace.zip': await zipOf({ 'trace.trace': lines(TRACE) }),
  });
  space.write('all.zip', results);
  const { files, runs } = await bring(space, 'all.zip');
  expect(files.map(({ name, problem }) => [name.replaceAll('\\', '/'), problem])).toEqual([
    ['all.zip/results/chrome/e1', undefined],
    ['all.zip/results/deeper.zip', expect.stringContaining('Unpack it')],
    ['all.zip/results/trace.zip', undefined],
  ]);
  expect(runs).toMatchObject([{ task: 'e1', outcome: 'passed' }, { outcome: 'crashed' }]);
});

test('an import that is stopped keeps what has arrived, and two at once bring a run once', async () => {
  const space = Workspace.forTest();
  const paths = [space.write('a.json', ORDER), space.write('b.json', JSON.stringify(TRAJECTORY))];
  const stop = new AbortController();
  const onProgress = ({ files }: { files: unknown[] }) => void (files.length > 0 && stop.abort());
  expect(await importFiles(space.lab, paths, { signal: stop.signal, onProgress })).toMatchObject({
    total: 2,
    files: [{ again: false }],
  });
  const both = await Promise.all([bring(space, 'b.json'), bring(space, 'b.json')]);
  expect(both.map(({ files }) => files[0]!.again).sort()).toEqual([false, true]);
  expect(space.lab.runIds()).toHaveLength(2);
});
