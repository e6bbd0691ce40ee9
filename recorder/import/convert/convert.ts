import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { OWN_SCREEN_TRACK } from '../../../core/converted.ts';
import { codeOf, LabFault, messageOf } from '../../../core/errors.ts';
import { FORMAT_VERSION, type Manifest } from '../../../core/run.ts';
import type { Task } from '../../../core/task.ts';
import type { SurfaceKind } from '../../../core/ui.ts';
import { takeOneOf } from '../../process/machine-lock.ts';
import { thisProcess } from '../../process/owner.ts';
import { tellReaper } from '../../process/reaper.ts';
import { Scope } from '../../process/scope.ts';
import { arrivalFolder, makeReady, settleArrival } from '../../store/arrival.ts';
import { Lab, VIDEO_FILE } from '../../store/lab.ts';
import { describeWriteError, EVENTS_FILE } from '../../store/run-writer.ts';
import type { Arrival, ImportContext } from '../importer.ts';
import type { Source } from '../source.ts';
import { Draft } from './draft.ts';
import { videoOfFrames } from './video.ts';

/** What a log says of its run as a whole. */
export interface Setting {
  task: string;
  surface: SurfaceKind;
  instruction?: string;
  agent: string;
  /** Since the Unix epoch. Without it the log has no clock, and the run no duration. */
  startedAt?: number;
  versions?: Record<string, string | null | undefined>;
}

export interface Log {
  /** The importer's name. */
  kind: string;
  what: string;
  /** Parsed, so that it is the same however its file was saved. */
  content: Iterable<unknown>;
  /** Why it is no account of what happened on the screen. */
  unwatched?: string;
  /** Why it would have no video. */
  noPictures: string;
  write(draft: Draft): Setting | Promise<Setting>;
}

const NO_INSTRUCTION = '(not recorded)';
const OWN_WORD =
  "this is the agent's own log, so its actions are those that it asked for, and what they hit is not known";

/** Makes a run of another tool's log, apart from the lab, and then moves it in whole. */
export async function convert(source: Source, log: Log, { lab, signal, conclude }: ImportContext): Promise<Arrival> {
  const hash = createHash('sha256').update(log.kind);
  for (const part of log.content) hash.update(JSON.stringify(part));
  const digest = hash.digest('hex');
  // The same in every lab, so that labels given in one apply in another.
  const id = digest.replace(/^\d/, (digit) => 'abcdefabcd'.charAt(Number(digit))).slice(0, 10);
  if (lab.runStamp(id) !== undefined) {
    const lacked = lab.manifest(id)?.result?.warnings.some((warning) => /^Missing [\d,]+ screenshot/.test(warning));
    const note = `Run ${id} came without some screenshots. If you have added them, delete it in the app and import again.`;
    return { runs: [id], again: true, notes: lacked ? [note] : [] };
  }

  const scope = new Scope();
  try {
    const apart = new Lab(path.join(scope.tempFolder(), 'lab'));
    const folder = apart.runFolder(id);
    fs.mkdirSync(folder, { recursive: true });
    const draft = new Draft(apart.blobs);
    draft.missing(OWN_SCREEN_TRACK, log.unwatched ?? OWN_WORD);
    const { startedAt, versions = {}, agent, ...setting } = await log.write(draft);
    if (startedAt === undefined) draft.missing('times', 'the log has none, so its steps are shown evenly spaced');
    else draft.emit(0, { type: 'agent.start' });
    const task = taskOf(setting);
    if (task.instruction === NO_INSTRUCTION) draft.missing('instruction', 'the log does not say what the task was');
    await addVideo(draft, log, path.join(folder, VIDEO_FILE), scope, signal);
    signal.throwIfAborted();

    const now = new Date();
    fs.writeFileSync(
      path.join(folder, EVENTS_FILE),
      draft.events.map((event) => `${JSON.stringify(event)}\n`).join(''),
    );
    apart.saveManifest({
      format: FORMAT_VERSION,
      id,
      createdAt: (new Date(startedAt ?? NaN).getUTCFullYear() < 1e4 ? new Date(startedAt ?? 0) : now).toISOString(),
      task,
      // There is no such file. An export gives the task one by this name.
      taskFile: path.join(lab.runFolder(id), 'task.yaml'),
      instruction: task.instruction,
      seed: 0,
      mode: 'live',
      source: null,
      campaign: null,
      agent: null,
      timeoutMs: 0,
      versions: Object.fromEntries(Object.entries(versions).flatMap(([name, is]) => (is ? [[name, is]] : []))),
      owner: thisProcess(),
      origin: { kind: log.kind, file: path.basename(source.path), importedAt: now.toISOString(), digest },
      converted: { from: log.what, agent },
      result: conclude(apart.recording(task.instruction, draft.events)),
    } satisfies Manifest);
    return { runs: [id], again: !(await moveIn(apart, lab, id, scope, signal)) };
  } catch (error) {
    throw codeOf(error) === 'ENOSPC' ? new LabFault(describeWriteError(error, 'temporary files')) : error;
  } finally {
    await scope.close();
  }
}

/** Its start stands for one that is not known. Nothing opens it, since a converted run is never replayed. */
function taskOf({ task, surface, instruction }: Pick<Setting, 'task' | 'surface' | 'instruction'>): Task {
  const known = { id: task.trim() || 'imported', instruction: instruction?.trim() || NO_INSTRUCTION, oracle: [] };
  if (surface === 'web') return { ...known, surface, start: { url: 'about:blank' } };
  return surface === 'mobile' ? { ...known, surface, start: {} } : { ...known, surface, start: { command: ['false'] } };
}

async function addVideo(draft: Draft, log: Log, file: string, scope: Scope, signal: AbortSignal): Promise<void> {
  if (draft.frames.length === 0) return draft.missing('video', log.noPictures);
  try {
    const { t, ...size } = await videoOfFrames(draft.frames, draft.end, file, scope, signal);
    draft.emit(t, { type: 'video', file: VIDEO_FILE, ...size });
  } catch (error) {
    fs.rmSync(file, { force: true });
    draft.missing('video', messageOf(error));
  }
}

/** False where another import of the same log got there first. */
async function moveIn(apart: Lab, lab: Lab, id: string, scope: Scope, signal: AbortSignal): Promise<boolean> {
  await takeOneOf([`importing into ${lab.folder}`], scope, signal);
  if (lab.runStamp(id) !== undefined) return false;
  const arrival = arrivalFolder(lab.folder);
  tellReaper({ key: arrival, leftover: { arrival } });
  try {
    makeReady(apart.folder, arrival);
  } catch (error) {
    throw new LabFault(describeWriteError(error, lab.folder));
  } finally {
    if (fs.existsSync(arrival)) settleArrival(arrival);
    tellReaper({ key: arrival });
  }
  return true;
}

/** A task's name where the log gives none: the file's, or its folder's if every such file has that name. */
export function nameOf(file: string): string {
  const name = path.basename(file).replace(/\.(json|jsonl|zip)$/i, '');
  return /^((agent[_-]?)?history|trace|trajectory|agent)$/i.test(name) ? nameOf(path.dirname(file)) || name : name;
}
