import { expect, onTestFinished, test } from 'vitest';
import { click, finish, follow } from '../../tasks/library/moves.ts';
import { startScriptedModel } from '../../tasks/scripted-model.ts';
import { Workspace } from '../support/workspace.ts';

test('lists the cases, filters them, and names what is wrong with a choice', async () => {
  const workspace = Workspace.forTest();
  const [listed, one, unknown, none, twins] = await Promise.all([
    workspace.json(['library', '--surface', 'web', '--pattern', 'escalation-boundary-failure']),
    workspace.faillab(['library', 'web-late-page']),
    workspace.faillab(['library', 'web-late-page-twin']),
    workspace.faillab(['library', 'web-late-page', '--surface', 'mobile']),
    workspace.faillab(['library', '--twins', '--', 'node']),
  ]);
  expect(listed).toMatchObject([{ id: 'web-endless-captcha', surface: 'web', twin: { ends: 'handed-off' } }]);
  expect(one.stdout).toMatch(/a race[^]*issues\/3972[^]*--without temporal-feedback-mismatch/);
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining("Give its case's id, and --twins") });
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining('No case fits') });
  expect(twins).toMatchObject({ code: 2, stderr: expect.stringContaining('Leave out --twins') });
});

test('a web case fails silently, its twin passes, and its cassette brings the failure back', async () => {
  const workspace = Workspace.forTest();
  const { runs, cases } = await workspace.json(['library', 'web-closed-popup', '--run', '--twins']);
  expect(runs).toMatchObject([
    { task: 'web-closed-popup', outcome: 'failed', silent: true },
    { task: 'web-closed-popup-twin', outcome: 'passed', findings: [] },
  ]);
  expect(cases).toMatchObject([
    { twin: false, struck: [runs[0].id] },
    { twin: true, sound: [runs[1].id] },
  ]);
  expect(await workspace.json(['replay', runs[0].id, '-n', '1'])).toMatchObject({ mode: 'cassette', reproduced: 1 });
});

test('a phone gets one word of unquoted text, and all of it in the twin', async () => {
  const { runs } = await Workspace.forTest().json(['library', 'mobile-unquoted-text', '--run', '--twins']);
  const typed = (text: string) => expect.arrayContaining([expect.objectContaining({ type: 'type', text })]);
  expect(runs).toMatchObject([
    { outcome: 'failed', silent: true, actions: typed('Cancel') },
    { outcome: 'passed', findings: [], actions: typed('Cancel my last ticket only') },
  ]);
});

test("another model or agent takes the script's place, and --check goes by how its runs end", async () => {
  const workspace = Workspace.forTest();
  const model = await startScriptedModel(follow(click('button "Close ticket 70"'), finish('Closed it.')));
  onTestFinished(() => model.close());
  const check = ['library', 'web-unlisted-index', '--check'];
  const [careful, idle] = await Promise.all([
    workspace.json([...check, '--upstream', model.url]),
    workspace.json([...check, '--', ...workspace.script('')], { code: 1 }),
  ]);
  expect(careful.runs).toMatchObject([{ outcome: 'passed' }]);
  expect(idle.runs).toMatchObject([{ outcome: 'failed', modelCalls: 0 }]);
});
