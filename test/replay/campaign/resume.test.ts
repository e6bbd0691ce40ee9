import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Campaign } from '../../../core/campaign.ts';
import { Resumable } from '../../../recorder/store/resumable.ts';
import { Catalog } from '../../../replay/catalog.ts';
import { Workspace } from '../../support/workspace.ts';

const KEY = 'sk-resume-0123456789abcdef';
const seedsOf = ({ runs }: Campaign) => runs.map(({ seed, outcome }) => `${seed} ${outcome}`);

/** A task whose set-up fails for as long as the file `broken` holds a number above 0, which it counts down. */
function brokenTask(workspace: Workspace, times: number) {
  const file = JSON.stringify(workspace.write('broken', String(times)));
  const setup = workspace.script(
    `import fs from 'node:fs';
    const left = Number(fs.readFileSync(${file}, 'utf8'));
    fs.writeFileSync(${file}, String(left - 1));
    if (left > 0) { console.error('no database'); process.exit(3); }`,
    'setup.mjs',
  );
  return workspace.task('<p>Hello', { setup, oracle: [{ text: 'Hello' }], settle: 0.05 });
}

test('a campaign that was killed goes on where it was, and of two who resume it one is turned away', async () => {
  const workspace = Workspace.forTest();
  const lines = (name: string) => fs.readFileSync(path.join(workspace.folder, name), 'utf8').split('\n').slice(0, -1);
  workspace.write('started', '');
  const agent = workspace.script(`import fs from 'node:fs';
    if (process.argv[2] !== '${KEY}') process.exit(1);
    fs.appendFileSync('started', process.env.FAILLAB_SEED + '\\n');
    while (process.env.FAILLAB_SEED === '2' && !fs.existsSync('go')) await new Promise((wake) => setTimeout(wake, 50));`);
  const task = workspace.task('<p>Hello', { oracle: [{ text: 'Hello' }], settle: 0.05 });
  const env = { MY_API_KEY: KEY };
  const first = workspace.start(['run', task, '-n', '3', '--jobs', '1', '--', ...agent, KEY], env);
  await expect.poll(() => lines('started')).toEqual(['1', '2']);
  first.child.kill('SIGKILL');
  await first.ended;
  const [id = ''] = workspace.lab.campaignIds();
  const killed = new Catalog(workspace.lab).campaign(id)!;
  expect(killed).toMatchObject({ running: false, resumable: true, valid: 1 });
  expect(JSON.stringify(new Resumable(workspace.lab, id).setup())).not.toContain(KEY);

  expect(await workspace.faillab(['resume'])).toMatchObject({ code: 2, stderr: expect.stringContaining('MY_API_KEY') });
  const resumers = [1, 2].map(() => workspace.faillab(['resume', '--json'], env));
  expect(await Promise.race(resumers)).toMatchObject({ code: 2, stderr: expect.stringContaining(`${id} is running`) });
  workspace.write('go', '');
  const { stdout } = (await Promise.all(resumers)).find(({ code }) => code === 0)!;
  const campaign: Campaign = JSON.parse(stdout);
  expect(lines('started')).toEqual(['1', '2', '2', '3']);
  expect(seedsOf(campaign)).toEqual(['1 passed', '2 passed', '3 passed']);
  expect(campaign.runs.map(({ exit }) => exit?.code)).toEqual([0, 0, 0]);
  expect(campaign).toMatchObject({
    id,
    valid: 3,
    planned: 3,
    resumable: false,
    runs: [{ id: killed.runs[0]!.id }, {}, {}],
  });
  expect(campaign.replaced).toEqual([{ id: killed.runs[1]!.id, place: 2, outcome: 'interrupted' }]);
  expect(workspace.lab.runIds()).toHaveLength(4);
  expect(fs.readdirSync(workspace.lab.campaignsFolder)).toEqual([`${id}.json`]);
  expect(await workspace.json(['resume', id.slice(0, 6)])).toEqual(campaign);
});

test('an invalid run is made again a bounded number of times, is shown, and can be resumed once mended', async () => {
  const workspace = Workspace.forTest();
  const args = ['run', brokenTask(workspace, 4), '-n', '1', '--', ...workspace.script('')];
  const local = { OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' };
  const { code, stdout, stderr } = await workspace.faillab(args, local);
  expect(code).toBe(125);
  expect(stderr.match(/^\[.*?\]/gm)).toEqual(['[retry]', '[retry]', '[1/1]']);
  expect(stdout).toMatch(/2 invalid runs were made again.*\n +2 runs, such as \w+: .*no database/);
  expect(stdout).toMatch(/Make the 1 run that it lacks: .*resume \w+/);

  const moved = await workspace.faillab(['resume']);
  expect(moved).toMatchObject({ code: 2, stderr: expect.stringMatching(/another model server.*127.0.0.1:9/) });
  const campaign: Campaign = await workspace.json(['resume', '--check'], { env: local });
  expect(seedsOf(campaign)).toEqual(['1 passed']);
  expect(campaign.replaced.map(({ problem }) => problem)).toEqual(
    Array(4).fill(expect.stringContaining('no database')),
  );
  expect(await workspace.json(['show', campaign.id])).toEqual(campaign);
});

test('a claim is had by one at a time, until it is released or its process is gone', () => {
  const { lab } = Workspace.forTest();
  const [one, two, three] = [1, 2, 3].map(() => new Resumable(lab, 'c1'));
  expect(one.claim()).toBeUndefined();
  expect(two.claim()).toMatchObject({ pid: process.pid });
  expect(two.claim(true)).toMatchObject({ pid: process.pid });
  one.release(false);
  expect(two.claim()).toBeUndefined();

  const elsewhere = { host: 'another-machine', pid: 1 };
  fs.writeFileSync(path.join(lab.campaignsFolder, 'c1.resume/2/owner.json'), JSON.stringify(elsewhere));
  expect(three.claim()).toEqual(elsewhere);
  expect(three.claim(true)).toBeUndefined();
});
