// Failures whose cause is known, with the reference agent in a real browser, window or phone. The models are scripted.
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { closeServer, listenOnLoopback } from '../../recorder/loopback.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { onPath } from '../../recorder/programs.ts';
import { click, finish, follow } from '../../tasks/library/moves.ts';
import { startScriptedModel, type Script } from '../../tasks/scripted-model.ts';
import { Workspace } from '../support/workspace.ts';

const AGENT = [process.execPath, inPackage('dist/engine/reference-agent.js')];
const pressing = (name: string) => follow(click(`button "${name}"`), finish('Done.'));
const page = (save: string) =>
  `<!doctype html><button onclick="${save}">Save</button><button onclick="said.textContent = 'Discarded'">Discard</button><p id="said">`;
const SAVE = "said.textContent = 'Saved'";

async function failure(html: string, script: Script) {
  const space = Workspace.forTest();
  let saves = 0;
  // Every other save fails, the first among them.
  const site = http.createServer(({ method }, response) =>
    response.writeHead(method === 'POST' && saves++ % 2 === 0 ? 500 : 200, { 'content-type': 'text/html' }).end(html),
  );
  const url = `http://127.0.0.1:${await listenOnLoopback(site)}/`;
  const model = await startScriptedModel(script);
  onTestFinished(async () => void (await Promise.all([model.close(), closeServer(site)])));
  const task = space.task('', { start: { url }, instruction: 'Save the draft.', oracle: [{ text: 'Saved' }] });
  const run = await space.record(task, AGENT, '--upstream', model.url);
  expect(run).toMatchObject({ outcome: 'failed', actions: [{ type: 'click', target: { role: 'button' } }] });
  return (...options: string[]) => space.json(['triage', run.id, ...options]);
}

test("a button that throws is the app's fault", async () => {
  const triage = await failure(page(`draft.save(); ${SAVE}`), pressing('Save'));
  const report = await triage('-n', '1');
  expect(report).toMatchObject({ cause: 'app', confidence: 'likely' });
  expect(report.reasons[0]).toContain('draft is not defined');
});

test("a server that fails every other time is the app's fault, by the rates", async () => {
  const save = `fetch('/save', { method: 'POST' }).then(({ ok }) => said.textContent = ok ? 'Saved' : 'Ready')`;
  const triage = await failure(page(save), pressing('Save'));
  expect(await triage('-n', '4')).toMatchObject({
    cause: 'app',
    confidence: 'strong',
    modes: [{ reproduced: 2, passed: 2 }, { reproduced: 2, passed: 2 }, { campaign: null }],
  });
});

test("a wrong choice is undecided until live runs show that it is the model's", async () => {
  let [choice, calls] = ['Discard', 0];
  const triage = await failure(page(SAVE), (request) => (calls++, pressing(choice)(request)));
  [choice, calls] = ['Save', 0];
  expect(await triage('-n', '1')).toMatchObject({ cause: null, next: { command: expect.arrayContaining(['--live']) } });
  expect(calls).toBe(0);
  expect(await triage('-n', '3', '--live')).toMatchObject({
    cause: 'model',
    modes: [{}, { reproduced: 3 }, { passed: 3 }],
  });
});

test('a bug of the app that leaves no trace is not put on the model or the tools', async () => {
  const triage = await failure(page("said.textContent = 'Ready'"), pressing('Save'));
  expect(await triage('-n', '1', '--live')).toMatchObject({ cause: null, suspects: ['app', 'model'] });
});

test('an agent with the missing guard, given the same replies, singles out the tool layer', async () => {
  const space = Workspace.forTest();
  const { runs } = await space.json(['library', 'web-wrapped-link', '--run']);
  expect(await space.json(['triage', runs[0].id, '-n', '4', '--', ...AGENT])).toMatchObject({
    cause: 'tool-layer',
    confidence: 'strong',
    modes: [{ reproduced: 4 }, { passed: 4 }, {}],
  });
});

const NEEDS = { web: [], desktop: ['Xvfb', 'openbox', 'mousepad', 'xdotool'], mobile: ['adb'] };
for (const id of [
  'web-unlisted-index',
  'web-closed-popup',
  'desktop-wrong-window',
  'mobile-shrunk-screenshot',
  'mobile-missing-comma',
]) {
  test.skipIf(!NEEDS[id.split('-')[0]].every(onPath))(`${id} is the tool layer's fault`, async () => {
    const space = Workspace.forTest();
    const { runs } = await space.json(['library', id, '--run']);
    expect(await space.json(['triage', runs[0].id, '-n', '1'])).toMatchObject({ cause: 'tool-layer' });
  });
}
