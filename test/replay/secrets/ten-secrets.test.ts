import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeRedaction } from '../../../core/redaction.ts';
import { Workspace } from '../../support/workspace.ts';
import { leaksIn, magentaIn, unpacked } from './leaks.ts';
import { EXPORT, GIVEN, plant, PLANTED } from './planted.ts';

describe('a run with ten secrets in ten places', () => {
  const [space, other] = [new Workspace(), new Workspace()];
  const bundle = path.join(other.folder, 'bug.zip');
  let planted: Awaited<ReturnType<typeof plant>>;
  let exported;
  beforeAll(async () => {
    planted = await plant(space, other);
    exported = await space.faillab(['export', planted.run.id, '-o', bundle, '--json', ...EXPORT.flags], EXPORT.env);
    expect(exported.code, exported.stderr).toBe(0);
  });
  afterAll(async () => {
    await planted?.server.close();
    [space, other].forEach((each) => each.remove());
  });

  test('has all ten in its lab, and shows them in its video and its screenshot', async () => {
    expect(planted.run.checks.map(({ ok }) => ok)).toEqual([true, false]);
    const lab = await unpacked(space.lab.folder);
    expect(leaksIn(lab, PLANTED)).toEqual(Object.keys(PLANTED));
    expect(lab.media.map((each) => magentaIn(each, space.folder) > 100)).toEqual([true, true]);
  });

  test('has none in its bundle, in any encoding or in any frame', async () => {
    const contents = await unpacked(bundle);
    expect(leaksIn(contents, PLANTED)).toEqual([]);
    expect(contents.media.map((each) => magentaIn(each, space.folder))).toEqual([0, 0]);
    expect(contents.texts.join()).toContain('Welcome, but the order was lost');
  });

  test('is told what was redacted and what remains, with no secret in the telling', () => {
    const { redaction } = JSON.parse(exported.stdout);
    expect(leaksIn({ texts: [exported.stdout, exported.stderr], media: [] }, PLANTED)).toEqual([]);
    expect(Object.keys(redaction.secrets.find(({ name }) => name === 'PASSWORD').places)).toEqual(
      expect.arrayContaining(['replies', 'inputs', 'UI trees', 'network traffic', 'results and findings']),
    );
    expect(redaction.pixels).toEqual({ videos: 1, maskedVideos: 1, pictures: 1, maskedPictures: 1 });
    expect(describeRedaction(redaction).map(({ title }) => title)).toEqual(['Redacted', 'Remains', 'A replay needs']);
    expect(exported.stderr).toContain('Pixels can still leak');
  });

  test('replays in another lab once it is given the secrets again, and only then', async () => {
    const { id } = planted.run;
    space.remove();
    await other.json(['import', bundle]);
    const replay = (mode: string) => ['replay', id, '--trust', '-n', '1', '--mode', mode];
    const refused = await other.faillab(replay('cassette'), { ...GIVEN, FAILLAB_SECRET_PASSWORD: '' });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('Set FAILLAB_SECRET_PASSWORD where') });
    for (const mode of ['cassette', 'actions']) {
      const campaign = await other.json(replay(mode), { env: GIVEN });
      expect(campaign, JSON.stringify(campaign.runs[0])).toMatchObject({ valid: 1, reproduced: 1 });
      expect(campaign.runs[0].checks.map(({ ok }) => ok)).toEqual([true, false]);
    }
  });
});
