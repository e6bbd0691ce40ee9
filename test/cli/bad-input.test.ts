import fs from 'node:fs';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { closeServer, listenOnLoopback } from '../../recorder/loopback.ts';
import { Workspace } from '../support/workspace.ts';

describe('bad input', () => {
  test.each([
    [['record', 'gone.yaml', '--', 'node'], /gone.yaml does not exist/],
    [['record', 'broken.yaml', '--', 'node'], /broken.yaml:2:1: start: /],
    [['record', 'task.json'], /Give the agent's command after --/],
    [['record', 'task.json', 'node', 'agent.js'], /Put -- before the agent's command/],
    [['record', 'task.json', '--', 'no-such-agent'], /"no-such-agent" was not found/],
    [['record', 'task.json', '--', 'node agent.js'], /as separate words/],
    [['record', 'task.json', '--', './task.json'], /chmod \+x/],
    [['record', 'task.json', '--timeout', 'soon', '--', 'node'], /--timeout.*such as 90s/],
    [['record', 'task.json', '--upstream', 'nowhere', '--', 'node'], /--upstream/],
    [['run', 'task.json', '-n', '0', '--', 'node'], /whole number from 1/],
    [['run', 'site', '--', 'node'], /site holds no task/],
    [['replay', 'abc'], /There is no run "abc"/],
    [['replay', 'abc', '--mode', 'quick'], /cassette, actions, live/],
    [['replay', 'abc', '--check', '--'], /Nothing follows --/],
    [['show', '../x'], /There is no run/],
    [['list', '--dir', 'task.json'], /is a file. A lab is a folder/],
    [['recrod'], /Did you mean record/],
  ])('%j exits 2 and stores nothing', async (args, message) => {
    const space = Workspace.forTest();
    space.task('<p>Hi');
    space.write('broken.yaml', 'surface: web\nstart: 3\ninstruction: Go.');
    const { code, stdout, stderr } = await space.faillab(args);
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(fs.existsSync(space.lab.folder)).toBe(false);
  });

  test("recorded text cannot drive the user's terminal", async () => {
    const space = Workspace.forTest();
    const task = space.task('<p>Hi', { id: 'a\x1b]0;title\x07b', instruction: 'Go\x1b[2J\rnow' });
    const recorded = await space.faillab(['record', task, '--', ...space.script('')]);
    const printed = [recorded, await space.faillab(['list']), await space.faillab(['show', 'last'])]
      .map(({ stdout }) => stdout)
      .join();
    expect(printed).toContain('ab: Go now');
    expect(printed.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });
});

describe('a broken environment', () => {
  async function problemOf(start: object, env = {}) {
    const space = Workspace.forTest();
    const run = await space.json(['record', space.task('<p>Hi', { start }), '--', ...space.script('')], {
      code: 125,
      env,
    });
    expect(run).toMatchObject({ outcome: 'invalid', exit: null });
    expect(await space.json(['list'])).toEqual([run]);
    return run.problem;
  }

  test('a start page that does not load', async () => {
    const server = http.createServer((_, response) => response.writeHead(503).end('Back soon'));
    onTestFinished(() => closeServer(server));
    const url = `http://127.0.0.1:${await listenOnLoopback(server)}/`;
    expect(await problemOf({ url })).toContain(`${url} did not load: the server answered 503`);
    await closeServer(server);
    expect(await problemOf({ url })).toContain('ERR_CONNECTION_REFUSED');
  });

  test('a start script that throws', async () => {
    expect(await problemOf({ serve: 'site', script: 'begin()' })).toMatch(/start.script threw ReferenceError: begin/);
  });

  test('a Chromium that is missing, or is not one', async () => {
    expect(await problemOf({ serve: 'site' }, { FAILLAB_CHROMIUM: 'no-such-browser' })).toMatch(
      /FAILLAB_CHROMIUM is set to no-such-browser/,
    );
    expect(await problemOf({ serve: 'site' }, { FAILLAB_CHROMIUM: process.execPath })).toMatch(
      /did not start: .*bad option/s,
    );
  });

  test('with no ffmpeg a run is recorded, and says that it has no video', async () => {
    const space = Workspace.forTest();
    const args = ['record', space.task('<p>Hi', { oracle: { text: 'Hi' } }), '--', ...space.script('')];
    const run = await space.json(args, { env: { FAILLAB_FFMPEG: 'no-such-encoder' } });
    expect(run).toMatchObject({ outcome: 'passed', video: null });
    expect(run.warnings[0]).toMatch(/^Missing video: FAILLAB_FFMPEG/);
  });
});
