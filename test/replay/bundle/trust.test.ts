import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { NewEvent } from '../../../core/events.ts';
import type { Manifest } from '../../../core/run.ts';
import { inheritedEnv } from '../../../recorder/process/allowed-env.ts';
import { Catalog } from '../../../replay/catalog.ts';
import { planReplay } from '../../../replay/plan.ts';
import { findAgent } from '../../../replay/trust/find-agent.ts';
import { readReplaySetup } from '../../../server/work/replay-setup.ts';
import { Workspace } from '../../support/workspace.ts';
import { exported, imported, servedTask, storedFailure } from './rig.ts';

const AGENT = { command: ['node', 'agent.mjs'], cwd: '/no/such/checkout' };
const FORM = { count: '', timeout: '', command: '', folder: '', upstream: '' };

/** A run that came in a bundle, in a workspace that has a checkout of its agent. */
async function arrived(task: object = {}, events: NewEvent[] = [], settings: Partial<Manifest> = {}) {
  const [from, space] = [Workspace.forTest(), Workspace.forTest()];
  const id = storedFailure(from, events, { ...servedTask(from, task), agent: AGENT, ...settings });
  await imported(space.lab, (await exported(from, id)).file);
  space.write('agent.mjs', '');
  const catalog = new Catalog(space.lab);
  const plan = (command: string[], options: object = {}) =>
    planReplay(space.lab, catalog.findRun(id), command, { mode: 'cassette', cwd: space.folder, ...options });
  return { space, id, catalog, plan };
}

describe('an imported run', () => {
  test('is not planned in any mode without trust, and all that would run is shown as plain text', async () => {
    const task = {
      setup: 'echo one\u001b[2K\necho two',
      teardown: ['rm', 'a b'],
      start: { serve: './site', script: 'begin()' },
      oracle: [{ not: { any: [{ js: 'deep()' }, { command: 'judge --hard' }] } }],
    };
    const native = { method: 'Runtime.evaluate', params: { expression: 'hidden()' } };
    const input = { kind: 'navigate', url: 'http://127.0.0.1:9/next' } as const;
    const { plan, space } = await arrived(task, [{ type: 'input', via: 'device', input, native }]);
    const refusal = (command: string[], mode: string) => plan(command, { mode }).then(String, String);
    for (const mode of ['cassette', 'actions', 'live']) {
      const shown = await refusal([], mode);
      for (const text of [
        'node agent.mjs',
        `in ${space.folder}`,
        String.raw`echo one\u{1b}[2K\necho two`,
        "rm 'a b'",
        'begin()',
        'deep()',
        'judge --hard',
        'hidden()',
        input.url,
        'Nothing was run. If you trust all of it, add --trust.',
      ])
        expect(shown).toContain(text);
    }
    const withOwnAgent = await refusal(['node', 'mine.mjs'], 'cassette');
    expect(withOwnAgent).toContain('judge --hard');
    expect(withOwnAgent).not.toContain('agent.mjs');
  });

  test("never sends the user's key to the upstream that it names", async () => {
    const { plan, space, id, catalog } = await arrived();
    space.lab.saveManifest({ ...space.lab.manifest(id)!, upstream: 'http://127.0.0.1:9/theirs' });
    const live = await plan(['node', 'agent.mjs'], { mode: 'live', trust: true });
    const { preview } = readReplaySetup(catalog, { ...FORM, run: id, mode: 'live', folder: space.folder });
    expect(live.routes.length).toBeGreaterThan(0);
    expect(JSON.stringify([live.routes, live.upstream, preview])).not.toContain('theirs');
  });

  test("in the app needs trust too, and its agent does not pass for the user's own", async () => {
    const { space, id, catalog } = await arrived();
    const form = (more: object) => readReplaySetup(catalog, { ...FORM, run: id, mode: 'cassette', ...more });
    const { folder } = space;
    expect(form({}).preview.problems.folder).toMatch(/lacks agent\.mjs/);
    expect(form({ folder }).preview.trust?.parts[0]?.lines).toEqual(['node agent.mjs', `in ${folder}`]);
    await expect(form({ folder }).prepare()).rejects.toThrow('Nothing was run');
    await expect(form({ mode: 'actions' }).prepare()).rejects.toThrow('Nothing was run');
    const recorded = await form({ folder, trusted: true }).prepare();
    expect(recorded.plan).toMatchObject({ agent: { cwd: folder }, borrowed: { agent: true } });
    const own = await form({ folder, trusted: true, command: 'node agent.mjs' }).prepare();
    expect(own.plan.borrowed).toEqual({ file: 'bug.zip', agent: false });
  });
});

test('a command from a file inherits no key, however it is named', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const names = ['OPENAI_API_KEY', 'AWS_PROFILE', 'SSH_AUTH_SOCK', 'HTTPS_PROXY', 'MY_PATH', 'LC_SECRET'];
  for (const name of names) vi.stubEnv(name, 'x');
  expect(Object.keys(inheritedEnv(true)).filter((name) => names.includes(name))).toEqual([]);
  expect(inheritedEnv(true).PATH).toBe(process.env.PATH);
  expect(Object.keys(inheritedEnv(false))).toEqual(expect.arrayContaining(names));
});

describe.skipIf(process.platform === 'win32')('an agent that was recorded elsewhere', () => {
  test.each([
    ['/there/app', ['/opt/v20/bin/node', '/there/app/src/agent.mjs']],
    ['{env:HOME}/no such app', ['{env:HOME}/.nvm/no/node', '{env:HOME}/no such app/src/agent.mjs']],
    ['C:\\Users\\a\\app', ['C:\\Program Files\\nodejs\\node.exe', 'C:\\Users\\a\\app\\src\\agent.mjs']],
    ['/there/elsewhere', ['node', '/there/app/src/agent.mjs']],
  ])('in %s is found in a checkout', (cwd, command) => {
    const space = Workspace.forTest();
    const script = space.write('src/agent.mjs', '');
    const found = findAgent({ cwd, command: [...command, '{instruction}'] }, space.folder);
    expect(found).toEqual({ command: ['node', script, '{instruction}'], cwd: space.folder, missing: [] });
  });

  test('is found in its own folder where this machine has that, and otherwise is said to be missing', () => {
    const [home, here] = [Workspace.forTest(), Workspace.forTest()];
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('HOME', home.folder);
    const recorded = { cwd: '{env:HOME}/app', command: ['node', 'agent.mjs'] };
    const script = home.write('app/agent.mjs', '');
    expect(findAgent(recorded, here.folder)).toMatchObject({ cwd: path.join(os.homedir(), 'app'), missing: [] });
    fs.rmSync(script);
    expect(findAgent(recorded, here.folder).missing).toEqual(['agent.mjs']);
  });
});
