// Runs written through the store with no browser, for shapes that the web recorder does not make on demand.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { NewEvent } from '../../core/events.ts';
import { FORMAT_VERSION, type Manifest } from '../../core/run.ts';
import { thisProcess } from '../../recorder/process/owner.ts';
import { Lab, newId } from '../../recorder/store/lab.ts';
import type { RunWriter } from '../../recorder/store/run-writer.ts';
import { conclude } from '../../replay/conclude.ts';
import { startServer } from '../../server/server.ts';

/** A served lab whose folder does not exist yet. Both go when the test ends. */
export async function servedLab() {
  const parent = fs.mkdtempSync(path.join(os.tmpdir(), 'faillab-app-'));
  const lab = new Lab(path.join(parent, '.lab'));
  const server = await startServer({ lab });
  onTestFinished(async () => {
    await server.close();
    fs.rmSync(parent, { recursive: true, force: true });
  });
  return { lab, server, url: server.url };
}

export function beginRun(lab: Lab, task: string, settings: Partial<Manifest> = {}) {
  const instruction = `Do ${task}.`;
  return lab.createRun({
    format: FORMAT_VERSION,
    id: newId(),
    task: { id: task, surface: 'web', instruction, start: { serve: '.' }, oracle: [] },
    taskFile: 'task.yaml',
    instruction,
    seed: 1,
    mode: 'live',
    source: null,
    campaign: null,
    agent: { command: ['agent'], cwd: '.' },
    timeoutMs: 60_000,
    versions: {},
    owner: thisProcess(),
    ...settings,
  });
}

export function endRun(lab: Lab, writer: RunWriter, events: NewEvent[]) {
  for (const event of events) writer.emit(event);
  writer.finish(conclude(lab.recording(writer.manifest.instruction, writer.events), false));
  return writer.manifest.id;
}

export function judged(passed: boolean): NewEvent[] {
  return [
    { type: 'agent.start' },
    { type: 'agent.exit', code: 0, signal: null },
    { type: 'oracle', passed, checks: [{ check: 'text "Done"', ok: passed, saw: 'a page', state: String(passed) }] },
  ];
}

export function storeRun(lab: Lab, task: string, events: NewEvent[], settings: Partial<Manifest> = {}) {
  return endRun(lab, beginRun(lab, task, settings), events);
}

/** One `actions` replay of the source for each list of events. */
export function storeCampaign(lab: Lab, source: string, replays: NewEvent[][]) {
  const id = newId();
  const task = lab.manifest(source)!.task.id;
  const runs = replays.map((events) => storeRun(lab, task, events, { campaign: id, source, mode: 'actions' }));
  const createdAt = new Date().toISOString();
  const ending = { owner: thisProcess(), ended: true };
  lab.saveCampaign({ format: FORMAT_VERSION, id, createdAt, mode: 'actions', source, tasks: [task], runs, ...ending });
  return { id, runs };
}
