import { expect, test } from 'vitest';
import { onPath } from '../../../recorder/programs.ts';
import { Workspace } from '../../support/workspace.ts';
import { phoneAgent, shop, SHOP_ORACLE, wander, webAgent } from './shop.ts';

const PRESSES = wander(30, [4, 17, 26]);
const keys = (count: number) =>
  Array.from({ length: count }, (_, index) => ['Left', 'Home', 'Right', 'End'][index % 4]);

const SURFACES = [
  {
    surface: 'web',
    programs: [],
    task: { oracle: SHOP_ORACLE },
    agent: (space: Workspace) => webAgent(space, PRESSES),
    left: ['Wrap', 'Express', 'Order'],
  },
  {
    surface: 'mobile',
    programs: ['adb'],
    task: { oracle: SHOP_ORACLE },
    agent: (space: Workspace) => phoneAgent(space, PRESSES),
    left: ['Wrap', 'Express', 'Order'],
  },
  {
    surface: 'desktop',
    programs: ['Xvfb', 'openbox', 'mousepad', 'xdotool'],
    task: {
      start: { command: ['mousepad', 'note.txt'] },
      files: { 'note.txt': 'Keep me' },
      oracle: [{ file: 'note.txt', contains: 'Keep me' }],
    },
    agent: () => {
      const pressed = [...keys(3), 'ctrl+a', ...Array(12).fill('ctrl+c'), 'x', ...keys(8), 'ctrl+s', ...keys(4)];
      return ['xdotool', 'key', '--delay', '60', ...pressed];
    },
    left: ['Control+a', 'x', 'Control+s'],
  },
];

for (const { surface, programs, task, agent, left } of SURFACES) {
  test.skipIf(!programs.every(onPath))(
    `on the ${surface} surface, 30 actions shrink to the 3 that matter`,
    async () => {
      const space = Workspace.forTest();
      const source = await space.record(space.task(shop(), { surface, settle: '200ms', ...task }), agent(space));
      const report = await space.json(['minimize', source.id, '-n', '3']);
      expect(report).toMatchObject({ before: 30, after: 3, ended: 'minimal', sameAsIdle: false });
      expect(report.kept.map(({ number }) => number)).toEqual([4, 17, 26]);
      const run = await space.json(['show', report.id]);
      expect(run.actions.map(({ text, target }) => text ?? target.name)).toEqual(left);
      expect(await space.json(['replay', run.id, '-n', '1'])).toMatchObject({ reproduced: 1 });
    },
  );
}
