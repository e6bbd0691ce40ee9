import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stepsOf } from '../../../core/steps.ts';
import { flatten } from '../../../core/ui.ts';
import { closeServer, listenOnLoopback } from '../../../recorder/loopback.ts';
import { framesOf } from '../../support/video.ts';
import { Workspace } from '../../support/workspace.ts';

describe('what is captured of a page', () => {
  test('the video shows each change at the time that the page made it', async () => {
    const space = Workspace.forTest();
    // The page notes when each colour was drawn, so the time that the machine takes to draw it does not count.
    const task = space.task(`<body style="background: #000"><script>
      var shade = 0;
      function flip() {
        document.body.style.background = ++shade % 2 ? '#fff' : '#000';
        requestAnimationFrame(() => setTimeout(() => console.log(Date.now())));
      }</script>`);
    const run = await space.record(
      task,
      space.agent(`for (let flips = 0; flips < 7; flips++) {
        await Promise.all([page.waitForEvent('console'), page.evaluate(() => flip())]);
        await page.waitForTimeout(450);
      }`),
    );
    const [{ t: origin, width, height }] = space.events(run, 'video');
    expect([width, height]).toEqual([1280, 720]);
    const frames = framesOf(run.video);
    const changes = frames.filter((frame, index) => index > 0 && frame.bright !== frames[index - 1].bright);
    const drawn = space.events(run, 'console').map(({ text }) => Number(text) - Date.parse(run.createdAt));
    expect(changes).toHaveLength(7);
    const errors = changes.map(({ ms }, index) => Math.abs(origin + ms - drawn[index])).sort((a, b) => a - b);
    expect(errors[3], `errors in ms: ${errors}`).toBeLessThan(100);
    expect(origin + frames.at(-1)!.ms).toBeGreaterThan(space.events(run, 'agent.exit')[0].t);
  });

  test('each action has the screen from before it and after it', async () => {
    const space = Workspace.forTest();
    space.write('site/dot.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
    const task = space.task(`<img src="dot.svg" alt="Dot"><p hidden>Unseen</p>
      <button onpointerdown="count.textContent++">Add</button><output id="count">0</output>`);
    const run = await space.record(task, space.agent(`for (let i = 0; i < 3; i++) await page.click('button')`));
    const recording = space.lab.recording('', space.lab.events(run.id));
    const names = (snapshot) =>
      flatten(recording.tree(snapshot)!)
        .map(({ name }) => name)
        .filter(Boolean);
    const actions = stepsOf(recording.events).flatMap((step) => step.actions);
    expect(actions.map(({ before, after }) => [names(before), names(after)])).toEqual(
      [0, 1, 2].map((count) => [
        ['Dot', 'Add', `${count}`],
        ['Dot', 'Add', `${count + 1}`],
      ]),
    );
    expect(actions.map(({ before }) => before?.document)).toEqual(
      Array(3).fill(space.events(run, 'dom').at(-1)?.document),
    );
    expect(space.events(run, 'navigation').filter(({ subframe }) => subframe)).toEqual([]);
    const [image] = space.events(run, 'resource');
    expect(space.lab.blobs.get(image.blob)?.toString()).toContain('width="9"');
  });

  test("another origin's frame that loads before its parent is in the DOM too", async () => {
    const space = Workspace.forTest();
    let frameLoaded = () => {};
    const loaded = new Promise<void>((resolve) => (frameLoaded = resolve));
    const server = http.createServer(async ({ url }, response) => {
      response.setHeader('content-type', 'text/html');
      if (url === '/loaded') frameLoaded();
      if (url === '/frame') return void response.end(`<body onload="fetch('/loaded')"><p>Early bird`);
      if (url === '/') response.write(`<!doctype html><iframe src="http://localhost:${port}/frame"></iframe>`);
      await loaded;
      response.end();
    });
    const port = await listenOnLoopback(server);
    onTestFinished(() => closeServer(server));
    const run = await space.record(space.task('', { start: { url: `http://127.0.0.1:${port}/` } }), space.script(''));
    expect(
      space
        .events(run, 'dom')
        .map(({ blob }) => space.lab.blobs.get(blob))
        .join(),
    ).toContain('Early bird');
  });

  test("console messages, failed requests and a crash are logged, and the agent hears none of the lab's own", async () => {
    const space = Workspace.forTest();
    const task = space.task(
      `<button onclick="console.warn('low', { stock: 2 }); fetch('gone.json'); fetch('http://127.0.0.1:1/'); nothing()">Buy</button>`,
      { oracle: [{ not: { text: 'Error' } }] },
    );
    const run = await space.record(
      task,
      space.agent(`page.on('console', (message) => console.log(message.text()));
        await Promise.all([page.waitForEvent('requestfailed'), page.waitForResponse('**/gone.json'), page.evaluate(() => document.querySelector('button').click())]);
        const session = await context.newCDPSession(page);
        session.send('Page.crash').catch(() => {});
        await page.waitForEvent('crash')`),
    );
    const logged = space.events(run, 'console').map(({ level, text }) => `${level} ${text.split('\n')[0]}`);
    expect(logged).toEqual(
      expect.arrayContaining(['warning low {stock: 2}', 'error Uncaught ReferenceError: nothing is not defined']),
    );
    expect(
      space
        .events(run, 'request.failed')
        .map(({ status, error }) => status ?? error)
        .sort(),
    ).toEqual([404, 'net::ERR_UNSAFE_PORT']);
    expect(space.events(run, 'window').at(-1)).toMatchObject({ change: 'crash', window: 'w1' });
    expect(space.output(run)).toContain('low');
    expect(space.output(run)).not.toContain('failure-lab');
    // What cannot be seen does not pass for absent.
    expect(run).toMatchObject({ outcome: 'failed', checks: [{ ok: false, error: true }] });
  });

  test("a run holds the agent's output, exit, claim, variables, versions and commit, and no key", async () => {
    const space = Workspace.forTest();
    const git = (...args: string[]) => execFileSync('git', args, { cwd: space.folder, encoding: 'utf8' }).trim();
    git('init', '-q');
    git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-q', '--allow-empty', '-m', 'Start');
    const task = space.task('<p>Hi', { instruction: 'Say "hi"; $(true) {model}', oracle: [{ text: 'Bye' }] });
    const agent = space.script(`
      const { env, argv } = process;
      const tabs = await (await fetch(env.FAILLAB_CDP_URL + '/json/list')).json();
      console.log(JSON.stringify([argv[2] === env.FAILLAB_INSTRUCTION, argv[2], argv[3] === env.FAILLAB_CDP_URL,
        argv[4] === env.OPENAI_BASE_URL, tabs.map((tab) => tab.url).join() === env.FAILLAB_START_URL, env.FAILLAB_SEED]));
      console.error('my key is', argv[5]);
      await fetch(env.FAILLAB_URL, { method: 'POST', body: JSON.stringify({ type: 'claim', success: true, text: 'All done' }) });
      process.exitCode = 3;`);
    const key = 'sk-not-a-real-key-123456';
    const args = ['record', task, '--seed', '9', '--', ...agent, '{instruction}', '{cdp}', '{model}', key];
    const run = await space.json(args, { env: { OPENAI_API_KEY: key } });

    const printed = (stream: string) =>
      space
        .events(run, 'agent.output')
        .filter((event) => event.stream === stream)
        .map(({ text }) => text)
        .join('');
    expect(JSON.parse(printed('stdout'))).toEqual([true, 'Say "hi"; $(true) {model}', true, true, true, '9']);
    expect(printed('stderr')).toBe('my key is {env:OPENAI_API_KEY}\n');
    expect(run).toMatchObject({
      task: 'sample',
      surface: 'web',
      outcome: 'crashed',
      silent: false,
      exit: { code: 3 },
      claim: { kind: 'success', text: 'All done' },
      agent: { cwd: space.folder, git: { commit: git('rev-parse', 'HEAD'), dirty: false } },
    });
    expect(Object.keys(run.versions).sort()).toEqual(['chromium', 'failure-lab', 'ffmpeg', 'node', 'os']);
    expect(run.warnings.join()).toMatch(/FAILLAB_CDP_URL.*OPENAI_BASE_URL/);
    for (const file of ['run.json', 'events.jsonl']) {
      expect(fs.readFileSync(`${space.lab.runsFolder}/${run.id}/${file}`, 'utf8')).not.toContain(key);
    }
  });

  test('the taps turn away a request with no secret, another host or another origin', async () => {
    const space = Workspace.forTest();
    space.write('site/.env', 'SECRET=1');
    const agent = space.script(`import http from 'node:http';
      const { FAILLAB_CDP_URL: cdp, FAILLAB_CDP_WS: ws, FAILLAB_URL: events, FAILLAB_START_URL: page } = process.env;
      const status = (url, headers = {}) => new Promise((resolve) => http.get(url, { headers })
        .on('response', (response) => resolve(response.resume().statusCode)).on('upgrade', (_, socket) => resolve(socket.destroy() && 101)));
      const upgrade = { connection: 'Upgrade', upgrade: 'websocket', 'sec-websocket-version': '13', 'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==' };
      const socket = ws.replace('ws:', 'http:');
      console.log(JSON.stringify([
        await status(cdp + '/json/version'), await status(socket, upgrade),
        await status(new URL('/json/version', cdp)), await status(cdp + '/json/version', { host: 'other.example' }),
        await status(socket, { ...upgrade, origin: new URL(page).origin }), await status(new URL('/', events)),
        await status(page, { host: 'other.example' }), await status(new URL('/.env', page)),
      ]));`);
    const run = await space.record(space.task('<p>Hi'), agent);
    expect(JSON.parse(space.output(run))).toEqual([200, 101, 403, 403, 403, 403, 403, 403]);
  });
});
