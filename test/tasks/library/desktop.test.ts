import { describe, expect, test } from 'vitest';
import { onPath } from '../../../recorder/programs.ts';
import { click, hasDesktop } from '../../recorder/surfaces/desktop/rig.ts';
import { Workspace } from '../../support/workspace.ts';

async function withTwin(id: string) {
  const workspace = Workspace.forTest();
  const { runs } = await workspace.json(['library', id, '--run', '--twins', '--jobs', '2']);
  const [struck, twin] = [id, `${id}-twin`].map((task) => runs.find((run) => run.task === task));
  expect(twin).toMatchObject({ outcome: 'passed', findings: [] });
  return { workspace, struck, twin };
}

describe.skipIf(!hasDesktop || !onPath('gjs'))("the library's desktop cases", () => {
  test("the agent's bar takes the click on Send, unless the point is tested first", async () => {
    const { struck, twin } = await withTwin('desktop-own-overlay');
    expect(struck).toMatchObject({ outcome: 'failed', silent: true, primary: 'target-grounding-error' });
    expect(struck.actions.at(-1)).toEqual(click('text', 'Agent is working · Esc stops it'));
    expect(twin.actions.at(-1)).toEqual(click('button', 'Send'));
  });

  test("the agent's Escape stops it, unless its stop key is let go", async () => {
    const { workspace, struck, twin } = await withTwin('desktop-own-escape');
    expect(struck).toMatchObject({ outcome: 'failed', actions: [{ type: 'key', text: 'Escape' }] });
    expect(workspace.output(struck)).toContain('The user pressed Escape.');
    const dialog = (run) =>
      workspace.events(run, 'window').flatMap((event) => (event.window === 'w2' ? event.change : []));
    expect([dialog(struck), dialog(twin)]).toEqual([
      ['open', 'focus'],
      ['open', 'focus', 'close'],
    ]);
    const tree = workspace.lab.recording('', []).tree(workspace.events(struck, 'snapshot').at(-1)!);
    expect(tree?.children?.map(({ role }) => role)).toEqual(['window', 'dialog']);
  });
});
