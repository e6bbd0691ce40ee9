import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { processTable } from '../../recorder/process/process-table.ts';
import { watchLeftovers } from '../support/leftovers.ts';
import { framesOf } from '../support/video.ts';
import { Workspace } from '../support/workspace.ts';

/** Ignores SIGTERM, as does a child that has left its session, and a grandchild whose parent has gone. */
const STUBBORN = `
  const { spawn } = await import('node:child_process');
  process.on('SIGTERM', () => {});
  const idle = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000); console.log('up')";
  const up = (child) => new Promise((resolve) => child.stdout.once('data', resolve));
  await up(spawn(process.execPath, ['-e', idle], { detached: true }));
  await up(spawn('sh', ['-c', '"$0" -e "$1" &', process.execPath, idle], { detached: true }));
  console.log('ready');
  await new Promise(() => setInterval(() => {}, 1000))`;

describe.skipIf(process.platform === 'win32')('ending a run', () => {
  test('a timeout ends the whole process tree, and comes before a pass', async () => {
    const space = Workspace.forTest();
    const leftovers = watchLeftovers();
    const task = space.task('<p>Done', { oracle: [{ text: 'Done' }], timeout: '5s' });
    const run = await space.json(['record', task, '--', ...space.script(STUBBORN)], { env: leftovers.env });
    expect(run).toMatchObject({
      outcome: 'timeout',
      exit: { signal: 'SIGKILL', stoppedBy: 'timeout' },
      checks: [{ ok: true }],
    });
    expect(space.output(run)).toBe('ready\n');
    await expect.poll(leftovers.list).toEqual([]);
  });

  test('Ctrl-C interrupts the runs under way and starts no more', async () => {
    const space = Workspace.forTest();
    const leftovers = watchLeftovers();
    const lab = space.start(
      ['run', space.task('<p>Hi'), '--json', '--jobs', '2', '--', ...space.script(STUBBORN)],
      leftovers.env,
    );
    await expect.poll(() => space.lab.runIds().map((id) => space.output({ id }))).toEqual(['ready\n', 'ready\n']);
    lab.child.kill('SIGINT');
    const { code, stdout } = await lab.ended;
    expect(code).toBe(130);
    expect(JSON.parse(stdout)).toMatchObject({
      planned: 20,
      valid: 0,
      runs: [{ outcome: 'interrupted' }, { outcome: 'interrupted' }],
    });
    await expect.poll(leftovers.list).toEqual([]);
  });

  test('after kill -9 nothing is left, and the run opens with its events and video', async () => {
    const space = Workspace.forTest();
    const leftovers = watchLeftovers();
    const task = space.task(
      `<body style="background: #000"><input aria-label="Note" oninput="document.body.style.background = '#fff'">`,
    );
    const agent = space.agent(`await page.locator('input').pressSequentially('half'); ${STUBBORN}`);
    const lab = space.start(['record', task, '--', ...agent], leftovers.env);
    await expect.poll(() => lab.output.stderr).toContain('ready');
    const [id] = space.lab.runIds();
    await expect.poll(() => framesOf(space.lab.video(id) ?? '').at(-1)?.bright).toBe(true);
    expect(leftovers.list().length).toBeGreaterThan(5);
    expect(await space.json(['list'])).toEqual([]);

    lab.child.kill('SIGKILL');
    await lab.ended;
    await expect.poll(leftovers.list).toEqual([]);
    const [run] = await space.json(['list']);
    expect(run).toMatchObject({
      id,
      outcome: 'interrupted',
      actions: [{ type: 'type', text: 'half', target: { name: 'Note' } }],
    });
    expect(space.output(run)).toBe('ready\n');
    const frames = framesOf(run.video);
    expect([frames[0].bright, frames.at(-1)?.bright]).toEqual([false, true]);
  });

  test('a browser that dies makes the run invalid', async () => {
    const space = Workspace.forTest();
    const lab = space.start(['record', space.task('<p>Hi'), '--json', '--', ...space.script(STUBBORN)]);
    await expect.poll(() => lab.output.stderr).toContain('ready');
    const command = (pid: number) =>
      spawnSync('ps', ['-ww', '-o', 'command=', '-p', String(pid)], { encoding: 'utf8' }).stdout;
    const browser = processTable().find(
      ({ parent, pid }) => parent === lab.child.pid && command(pid).includes('--headless'),
    );
    process.kill(browser!.pid, 'SIGKILL');
    const { code, stdout } = await lab.ended;
    expect(code).toBe(125);
    expect(JSON.parse(stdout)).toMatchObject({
      outcome: 'invalid',
      primary: null,
      problem: 'Chromium ended during the run (SIGKILL).',
    });
  });

  test('a step limit stops an agent that has no model', async () => {
    const space = Workspace.forTest();
    const run = await space.record(
      space.task('<button>Again</button>'),
      space.agent(`for (;;) await page.click('button')`),
      '--max-steps',
      '3',
    );
    expect(run).toMatchObject({ outcome: 'timeout', exit: { stoppedBy: 'step-limit' } });
  });

  test('a full disk makes the run invalid, and keeps what was recorded', async ({ skip }) => {
    const space = Workspace.forTest();
    fs.mkdirSync(space.lab.folder);
    const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', space.lab.folder]).status === 0;
    if (!mounted) skip('mounting a small disk needs root on Linux');
    onTestFinished(() => void spawnSync('umount', [space.lab.folder]));
    const task = space.task('<p>Hi');
    const agent = space.script(`console.log('first words'); setInterval(() => console.log('x'.repeat(50_000)), 5)`);

    const run = await space.json(['record', task, '--', ...agent], { code: 125 });
    expect(run).toMatchObject({ outcome: 'invalid', problem: expect.stringMatching(/disk .* is full/) });
    expect(await space.json(['list'])).toEqual([run]);
    expect(space.output(run)).toMatch(/^first words\nx/);

    spawnSync('dd', ['if=/dev/zero', `of=${path.join(space.lab.folder, 'filler')}`]);
    const { code, stderr } = await space.faillab(['record', task, '--', ...agent]);
    expect([code, stderr]).toEqual([125, expect.stringMatching(/error: The disk .* is full/)]);
    expect(space.lab.runIds()).toEqual([run.id]);
  });
});
