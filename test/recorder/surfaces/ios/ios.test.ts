import { expect, test } from 'vitest';
import { describeAction } from '../../../../core/actions.ts';
import { stepsOf } from '../../../../core/steps.ts';
import { flatten } from '../../../../core/ui.ts';
import { watchLeftovers } from '../../../support/leftovers.ts';
import { framesOf } from '../../../support/video.ts';
import { Workspace } from '../../../support/workspace.ts';
import { APP } from './stand-in-phone.ts';
import { startStandInWda } from './stand-in-wda.ts';

async function setUp(start: object = {}, oracle: object[] = []) {
  const [space, wda] = [Workspace.forTest(), await startStandInWda()];
  const fields = {
    surface: 'mobile',
    instruction: 'Keep a note.',
    start: { wda: wda.url, app: APP, ...start },
    settle: '50ms',
    oracle,
  };
  const agent = (code: string) =>
    space.script(`
      const send = (method, path, body) => fetch(process.env.FAILLAB_WDA_URL + path, { method, body: JSON.stringify(body) });
      const call = async (...args) => (await (await send(...args)).json()).value;
      let session;
      const begin = async (alwaysMatch) => (session = '/session/' + (await call('POST', '/session', { capabilities: { alwaysMatch } })).sessionId);
      const post = (route, body) => call('POST', session + route, body);
      const find = async (name, index = 0) => (await post('/elements', { using: 'predicate string', value: 'name == "' + name + '"' }))[index].ELEMENT;
      const tap = (move) => post('/actions', { actions: [{ type: 'pointer', id: 'finger', actions: [{ type: 'pointerMove', ...move }, { type: 'pointerDown' }, { type: 'pointerUp' }] }] });
      ${code}`);
  return { space, wda, agent, task: space.write('task.json', JSON.stringify(fields)) };
}

test('records calls as inputs with their targets, and replays them in other sessions, one run at a time', async () => {
  const { space, wda, agent, task } = await setUp({}, [{ text: 'first é <日本>' }, { text: '1 saved, 1 swiped' }]);
  const leftovers = watchLeftovers();
  const command = agent(`
    await begin();
    const response = await send('GET', '/source?format=json');
    console.log(response.headers.get('server'), (await response.text()).slice(0, 12));
    await call('GET', '/screenshot');
    await post('/wda/keys', { value: ['lost'] });
    await call('POST', '/wda/pressButton', { name: 'home' });
    await post('/wda/pressButton', { name: 'home' });
    await post('/wda/tap', { x: 50, y: 120 });
    await tap({ x: 100.5, y: 120 });
    await post('/wda/keys', { value: [...'first é <日本>!\\b\\n'] });
    await post('/element/' + (await find('draft')) + '/value', { value: 'wrong' });
    await post('/element/' + (await find('draft')) + '/clear');
    await tap({ origin: { ELEMENT: await find('Save') }, x: 0, y: 0 });
    await post('/wda/tap', { x: 100, y: 180 });
    await call('POST', '/alert/accept', { name: 'Add it' });
    await post('/element/' + (await find('Remove', 1)) + '/click');
    await post('/wda/dragfromtoforduration', { fromX: 200, fromY: 700, toX: 200, toY: 400, duration: 0.1 });`);
  const run = await space.json(['record', task, '--', ...command], { env: leftovers.env });

  expect(run).toMatchObject({ surface: 'mobile', outcome: 'passed', versions: { ios: '18.0' } });
  expect(run.actions.map(describeAction)).toEqual([
    'type "lost"',
    "key GoHome in window 'Notes'",
    "click button 'Notes'",
    "click textbox 'New note'",
    `type "first é <日本>!" into textbox 'New note'`,
    "key Backspace in textbox 'New note'",
    "key Enter in textbox 'New note'",
    `type "wrong" into textbox 'New note'`,
    `type "" into textbox 'New note'`,
    "click button 'Save'",
    'click',
    "accept-dialog button 'Add it'",
    "click button 'Remove'",
    'drag an unnamed list',
  ]);
  expect(space.output(run)).toBe('stand-in {\n  "value":\n');
  expect(wda.requests).toContainEqual(expect.stringMatching(/^POST \/session\/.*\/wda\/tap {"x":50,"y":120}$/));
  expect(space.events(run, 'agent.observation').slice(1, 5)).toMatchObject([
    { command: 'GET /source?format=json', content: [{ text: expect.stringContaining('"label":"Save"') }] },
    { command: 'GET /screenshot', content: [{ type: 'image', width: 6, height: 13 }] },
    { isError: true, content: [{ text: expect.stringContaining('invalid element state') }] },
    { isError: true, content: [{ text: expect.stringContaining('unknown command') }] },
  ]);
  const recording = space.lab.recording('', space.lab.events(run.id));
  const { before, after } = stepsOf(recording.events)[9].actions[0];
  const asks = [before!, after!].map((snapshot) =>
    flatten(recording.tree(snapshot)!).some(({ role }) => role === 'alertdialog'),
  );
  expect([asks, after!.location, after!.viewport]).toEqual([[false, true], APP, { width: 390, height: 844 }]);
  const frames = framesOf(run.video);
  expect([frames[0].bright, frames.at(-1)!.bright]).toEqual([true, false]);
  await expect.poll(leftovers.list).toEqual([]);

  const campaign = await space.json(['replay', run.id, '-n', '2', '--jobs', '2']);
  expect(campaign).toMatchObject({ passed: 2, reproduced: 2, runs: [{ divergences: [] }, { divergences: [] }] });
  expect(space.events(campaign.runs[0], 'replay.mapping').at(-1)).toMatchObject({
    step: 13,
    element: "button 'Remove'",
  });
});

test('judges the app before the end of its session quits it', async () => {
  const { space, wda, agent, task } = await setUp({ app: undefined }, [{ text: '1 saved' }]);
  const command = agent(`
    await begin({ bundleId: '${APP}' });
    await post('/element/' + (await find('draft')) + '/value', { value: ['hi\\n'] });
    await call('DELETE', session);`);
  const run = await space.record(task, command);
  expect(run).toMatchObject({
    outcome: 'passed',
    actions: [{ type: 'launch', text: APP }, { text: 'hi' }, { text: 'Enter' }],
  });
  expect(wda.phone.front).toBe(false);
  expect(await space.json(['replay', run.id, '-n', '1'])).toMatchObject({ passed: 1, reproduced: 1 });
});

test('with reset: none it keeps what the app holds, and a replay says when its element has gone', async () => {
  const { space, wda, agent, task } = await setUp({ reset: 'none' }, [{ text: '0 saved' }]);
  wda.phone.notes.push('old');
  const run = await space.record(
    task,
    agent(`await begin(); await post('/element/' + (await find('Remove')) + '/click');`),
  );
  expect(run.outcome).toBe('passed');
  const [replay] = (await space.json(['replay', run.id, '-n', '1'])).runs;
  expect(replay.divergences[0].message).toContain("button 'Remove' is not on the screen");
});

test('a WebDriverAgent that dies or is not there makes the run invalid', async () => {
  const { space, wda, agent, task } = await setUp();
  const command = agent(`await begin(); console.log('begun'); setInterval(() => call('GET', '/status'), 100);`);
  const { output, ended } = space.start(['record', task, '--json', '--', ...command]);
  await expect.poll(() => output.stderr).toContain('begun');
  await wda.close();
  const dead = { outcome: 'invalid', problem: expect.stringContaining(`WebDriverAgent does not answer at ${wda.url}`) };
  expect(JSON.parse((await ended).stdout)).toMatchObject(dead);
  expect(await space.json(['record', task, '--', 'true'], { code: 125 })).toMatchObject(dead);
});

test.each([
  [{ app: 'org.example.absent' }, 'org.example.absent did not start'],
  [{ reset: { command: 'echo $FAILLAB_WDA_URL; false' } }, 'reset command failed (exit 1): http://127.0.0.1'],
])('a start of %j is refused with the reason', async (start, reason) => {
  const { space, task } = await setUp(start);
  expect((await space.json(['record', task, '--', 'true'], { code: 125 })).problem).toContain(reason);
});
