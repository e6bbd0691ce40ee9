import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FORMATS } from '../../../replay/export/formats/list.ts';
import { Workspace } from '../../support/workspace.ts';
import { leaksIn, magentaIn, unpacked } from './leaks.ts';
import { EXPORT, GIVEN, plant, PLANTED } from './planted.ts';

describe('ten planted secrets', () => {
  const space = new Workspace();
  let planted: Awaited<ReturnType<typeof plant>>;
  beforeAll(async () => void (planted = await plant(space)));
  afterAll(async () => {
    await planted?.server.close();
    space.remove();
  });
  const exported = async (name: string, ...flags: string[]) => {
    const file = path.join(space.folder, name);
    await space.json(['export', planted.run.id, '-o', file, ...flags, ...EXPORT.flags], { env: EXPORT.env });
    return unpacked(file);
  };

  test('are all in the lab', async () => {
    expect(leaksIn(await unpacked(space.lab.folder), PLANTED)).toEqual(Object.keys(PLANTED));
  });

  test.each(FORMATS)('are in no export as $name', async ({ name, extensions, textOnly }) => {
    const contents = await exported(`bug${extensions[0]}`, '--format', name);
    expect(leaksIn(contents, PLANTED)).toEqual([]);
    expect(contents.media.filter((each) => magentaIn(each, space.folder) > 0)).toHaveLength(0);
    // The search has reached what the file holds.
    if (!textOnly) expect(contents.media.length).toBeGreaterThan(0);
    if (name !== 'mp4')
      expect(contents.texts.some((text) => /\{secret:PASSWORD|FAILLAB_SECRET_PASSWORD/.test(text))).toBe(true);
  });

  test('are put back for a replay from the recorded network, and change no diagnosis', async () => {
    const { id, primary, findings } = planted.run;
    const other = Workspace.forTest();
    await exported('offline.zip');
    await other.json(['import', path.join(space.folder, 'offline.zip')]);
    const replay = ['replay', id, '--trust', '--mode', 'actions', '--network', 'recorded', '-n', '1'];
    expect(await other.json(replay, { env: GIVEN })).toMatchObject({ reproduced: 1, runs: [{ divergences: [] }] });
    const again = await other.json(['diagnose', id]);
    expect([again.primary, again.findings.length]).toEqual([primary, findings.length]);
  });

  test('leave no picture behind with --no-pixels', async () => {
    const contents = await exported('bare.zip', '--no-pixels');
    expect(leaksIn(contents, PLANTED)).toEqual([]);
    expect(contents.media).toEqual([]);
  });
});
