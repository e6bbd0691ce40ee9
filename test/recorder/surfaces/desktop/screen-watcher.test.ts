import { expect, test } from 'vitest';
import { HitFinder } from '../../../../recorder/surfaces/desktop/hit-finder.ts';
import { LayoutLog } from '../../../../recorder/surfaces/desktop/layout.ts';
import { ScreenWatcher } from '../../../../recorder/surfaces/desktop/screen-watcher.ts';

// A real window does this only when its closing wins a race with a reading, so the order is laid out here.
test('a window that closes while it is being read is in no later snapshot', async () => {
  const events = [];
  const sink = { now: () => performance.now(), emit: (event) => events.push(event), put: (text) => text };
  const size = { width: 100, height: 100 };
  const layouts = new LayoutLog(sink);
  layouts.add(0, [{ handle: 1, title: 'Editor', program: 'editor', box: { x: 0, y: 0, ...size }, shown: true }], 1, []);
  const readTrees = async () => {
    layouts.add(sink.now(), [], undefined, []);
    return { trees: new Map() };
  };
  const hits = new HitFinder(layouts, sink, '/folder');
  const watcher = new ScreenWatcher({ layouts, hits, readTrees, catchUp: async () => {}, size, sink });
  await watcher.refresh();
  await watcher.refresh();
  watcher.stop();
  expect(events.filter(({ type }) => type === 'snapshot')).toMatchObject([{ window: undefined, title: '' }]);
});
