import { expect, onTestFinished, test } from 'vitest';
import { Workspace } from '../../support/workspace.ts';
import { faultLog, webAgent } from './rig.ts';

const PAGE = `<body style="margin: 0"><button style="width: 200px; height: 100px">Send</button>
  <script>const request = new XMLHttpRequest(); request.open('GET', 'settings.json', false); request.send();</script>`;

test('a screen fault begins after a time, or at a request, even one that is made as the page loads', async () => {
  const space = new Workspace();
  onTestFinished(() => space.remove());
  const faults = [
    'overlay:Early,url=settings.json',
    'stolen-focus,url=/later',
    'scale:2,after=200ms',
    'dialog,url=/never',
  ];
  const agent = webAgent(
    space,
    `await read("fetch('/later').then(() => 1)");
    while (!(await read('devicePixelRatio === 2 && document.activeElement !== document.body'))) await sleep(50)`,
  );
  const run = await space.record(space.task(PAGE, { oracle: [{ text: 'Send' }], settle: '50ms', faults }), agent);
  expect(
    faultLog(space, run)
      .filter((line) => !line.endsWith('end'))
      .sort(),
  ).toEqual(['dialog skipped', 'overlay start', 'scale start', 'stolen-focus start']);
});
