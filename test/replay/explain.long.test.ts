import { expect, test } from 'vitest';
import { Catalog } from '../../replay/catalog.ts';
import { Workspace } from '../support/workspace.ts';

// A case and its twin differ in one guard of the agent, so all is the same up to where that guard acts.
test.each([
  ['web-wrapped-link', 'action'],
  ['desktop-fenced-call', 'action'],
  ['mobile-bare-checkbox', 'prompt'],
])('%s parts from its twin in the %s, and from itself nowhere', { timeout: 600_000 }, async (id, kind) => {
  const space = Workspace.forTest();
  await space.json(['library', id, '--run', '--twins']);
  const runs = new Catalog(space.lab).runs().items;
  const [failure, twin] = [false, true].map((passed) => runs.find(({ outcome }) => (outcome === 'passed') === passed)!);
  const alignment = await space.json(['explain', failure.id, twin.id]);
  expect(alignment.partings[0], JSON.stringify(alignment.partings)).toMatchObject({ kind });

  const again = await space.json(['replay', failure.id, '-n', '1', '--check'], { code: 1 });
  const { partings } = await space.json(['compare', failure.id, again.runs[0].id]);
  // A busy machine can stretch a pause.
  expect(partings.filter((each: { kind: string }) => each.kind !== 'timing')).toEqual([]);
});
