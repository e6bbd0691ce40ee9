import type { NewEvent } from '../../core/events.ts';
import { Scope } from '../../recorder/process/scope.ts';
import { Catalog } from '../../replay/catalog.ts';
import { trajectoryOf } from '../../replay/export/atif/trajectory.ts';
import { chooseFormat } from '../../replay/export/choose-format.ts';
import { prepareExport, saveExport } from '../../replay/export/prepare-export.ts';
import { subjectOf } from '../../replay/export/subject.ts';
import { scriptedSteps } from '../server/scripted-runs.ts';
import { judged, storeRun } from '../server/stored-runs.ts';
import type { Workspace } from '../support/workspace.ts';
import { bring, EPISODE, lines, ORDER, png, TRACE, TRAJECTORY, zipOf } from './logs.ts';

/** A run of each kind that ATIF writes in its own way. */
export async function runsOfEachKind(space: Workspace) {
  const { lab } = space;
  const image = { type: 'image', blob: lab.blobs.put(png(200)), mime: 'image/png', width: 64, height: 48 } as const;
  const wire = { dialect: 'openai-chat', method: 'POST', path: '/', stream: false, bytes: 1 };
  const answer = { type: 'model.response', source: 'upstream', headers: {} } as const;
  const toolCalls = [
    { id: 'same', name: 'click', arguments: '{"index": ' },
    { id: 'same', name: 'wait', arguments: '[1]' },
  ];
  const odd: NewEvent[] = [
    { type: 'model.request', t: 10, ...wire },
    { ...answer, t: 20, request: 1, status: 429, error: 'Too many requests' },
    { type: 'model.request', t: 30, ...wire },
    { ...answer, t: 40, request: 3, status: 200, reply: { text: '', toolCalls } },
  ];
  const inputs: NewEvent[] = [
    { type: 'input', t: 10, via: 'device', input: { kind: 'pointer', phase: 'down', x: 5, y: 6 } },
    { type: 'input', t: 20, via: 'device', input: { kind: 'text', text: 'héllo' } },
    { type: 'input', t: 30, via: 'device', input: { kind: 'key', phase: 'down', key: 'Enter' } },
  ];
  // With no served folder, which an export would pack.
  const store = (id: string, events: NewEvent[]) =>
    storeRun(lab, id, events, {
      task: { id, surface: 'web', instruction: `Do ${id}.`, start: { url: 'about:blank' }, oracle: [] },
    });
  const log = async (name: string, content: string | Buffer) => (await bring(space, space.write(name, content))).run.id;
  return {
    conversation: store('orders', [...scriptedSteps(lab, 3, { image }), ...judged(false)]),
    odd: store('odd', [...odd, ...judged(false)]),
    inputs: store('inputs', [...inputs, ...judged(true)]),
    empty: store('empty', [{ type: 'lab.fault', message: 'The start page did not load.' }]),
    history: await log('h.json', ORDER),
    osworld: await log('e1/traj.jsonl', lines(EPISODE)),
    trace: await log('t.zip', await zipOf({ 'trace.trace': lines(TRACE) })),
    atif: await log('t.json', JSON.stringify(TRAJECTORY)),
  };
}

/** With no redaction, which takes a second. Returns the file's path. */
export function written(space: Workspace, id: string, name: string) {
  const run = new Catalog(space.lab).findRun(id);
  const recording = space.lab.recording(run.instruction, space.lab.events(id));
  return space.write(name, JSON.stringify(trajectoryOf(run, recording, () => undefined)));
}

/** Returns the file's path. */
export async function exported(space: Workspace, id: string, name: string) {
  const [scope, file] = [new Scope(), space.write(name, '')];
  const options = { format: chooseFormat(undefined, name), name, secrets: [], pixels: true, scope };
  const subject = subjectOf(new Catalog(space.lab), id);
  try {
    saveExport(await prepareExport(space.lab, subject, { ...options, signal: new AbortController().signal }), file);
  } finally {
    await scope.close();
  }
  return file;
}
