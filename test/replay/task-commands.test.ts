import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadTask } from '../../tasks/load-task.ts';
import { watchLeftovers } from '../support/leftovers.ts';
import { Workspace } from '../support/workspace.ts';

describe.skipIf(process.platform === 'win32')("a task's files and commands", () => {
  test('each run gets its own copy of the files, between set-up and tear-down', async () => {
    const space = Workspace.forTest();
    const leftovers = watchLeftovers();
    space.write('data/list.txt', '\uFEFFtea\r\nmilk\r\n');
    space.write('check.mjs', `import fs from 'node:fs'; process.kill(Number(fs.readFileSync('server.pid')), 0)`);
    const task = space.task('<title>Shop – Basket</title>', {
      files: { 'notes/a.txt': 'one\n', copied: { from: 'data' } },
      setup: 'echo two >> notes/a.txt; sleep 600 & echo $! > server.pid',
      teardown: 'cat notes/a.txt >> "$FAILLAB_TASK_DIR/log"',
      oracle: [
        { file: 'notes/a.txt', equals: 'one\ntwo\nthree' },
        { file: 'copied/list.txt', contains: 'tea\nmilk' },
        { not: { file: 'other.txt' } },
        { not: { file: 'notes/a.txt', contains: 'four' } },
        { window: 'Shop*Basket' },
        { not: { window: 'Checkout' } },
        { command: [process.execPath, './check.mjs'] },
      ],
    });
    const agent = ['sh', '-c', 'cd "$FAILLAB_WORK_DIR"; echo three >> notes/a.txt; echo eggs >> copied/list.txt'];
    const { runs } = await space.json(['run', task, '-n', '2', '--', ...agent], { env: leftovers.env });
    expect(runs.flatMap(({ checks }) => checks).filter(({ ok }) => !ok)).toEqual([]);
    expect(runs.map(({ outcome }) => outcome)).toEqual(['passed', 'passed']);
    expect(fs.readFileSync(`${space.folder}/log`, 'utf8')).toBe('one\ntwo\nthree\n'.repeat(2));
    expect(fs.readFileSync(`${space.folder}/data/list.txt`, 'utf8')).not.toContain('eggs');
    await expect.poll(leftovers.list).toEqual([]);
  });

  test('a set-up that fails makes the run invalid, and is still torn down', async () => {
    const space = Workspace.forTest();
    const task = space.task('', { setup: 'echo no database >&2; exit 3', teardown: 'touch "$FAILLAB_TASK_DIR/torn"' });
    const run = await space.json(['record', task, '--', 'true'], { code: 125 });
    expect(run).toMatchObject({ outcome: 'invalid', problem: "The task's setup command failed (exit 3): no database" });
    expect(fs.existsSync(`${space.folder}/torn`)).toBe(true);
  });

  test.each([
    [{ files: { '../out.txt': 'x' } }, /files.*within the run's working folder/],
    [{ files: { a: { from: 'gone' } } }, /files.a.from: .*gone does not exist/],
    [{ surface: 'desktop', start: {} }, /start: give the app's command, or display: host/],
    [{ surface: 'desktop', start: { command: ['a'] }, oracle: { js: '1' } }, /js: only the web and the virtual phone/],
    [{ surface: 'mobile', start: { device: 'a', serve: 'site' } }, /only one of serve, device and wda/],
    [{ surface: 'mobile', start: { device: 'a', reset: 'clear' } }, /reset: clear needs the app/],
    [
      { surface: 'mobile', start: { wda: 'http://127.0.0.1:1', app: 'a', reset: 'clear' } },
      /WebDriverAgent cannot clear/,
    ],
    [{ surface: 'mobile', oracle: { element: { selector: 'p > b' } } }, /off the web a selector is #ID/],
  ])('a mistake is named: %j', (fields, message) => {
    const task = Workspace.forTest().task('', fields);
    expect(() => loadTask(task)).toThrow(message);
  });
});
