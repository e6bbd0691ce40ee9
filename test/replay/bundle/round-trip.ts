import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { Run } from '../../../core/run.ts';
import { Workspace } from '../../support/workspace.ts';

/** Exports a run with the CLI, deletes all of its workspace, and imports the bundle in a new one. */
export async function moved(from: Workspace, run: Run) {
  const to = Workspace.forTest();
  const file = path.join(to.folder, 'bug report.zip');
  expect(await from.json(['export', run.id, '-o', file])).toMatchObject({ file, written: true });
  from.remove();
  const [arrived] = await to.json(['import', file]);
  fs.rmSync(file);
  expect(arrived).toMatchObject({ id: run.id, outcome: run.outcome, primary: run.primary, actions: run.actions });
  return to;
}
