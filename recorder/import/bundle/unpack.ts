import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { BUNDLE_FILES } from '../../../core/bundle.ts';
import { campaignManifestSchema, type CampaignManifest } from '../../../core/campaign.ts';
import { codeOf } from '../../../core/errors.ts';
import { formatSize } from '../../../core/file-size.ts';
import { parseJson } from '../../../core/json.ts';
import { readEntry, type Entry } from '../../../core/labels/entry.ts';
import { manifestSchema, type Manifest } from '../../../core/run.ts';
import type { Task } from '../../../core/task.ts';
import { VIDEO_FILE, type Lab } from '../../store/lab.ts';
import { EVENTS_FILE, MANIFEST_FILE } from '../../store/run-writer.ts';
import { pathProblem, ZIP_LIMITS } from '../zip-reader.ts';
import { checkTextSize, refuseBundle, sha256, type CheckedBundle } from './checked-bundle.ts';

const TASK_FILE = /^(tasks\/\d{1,9})\/(.+)$/s;
const BLOB_FILE = /^blobs\/([0-9a-f]{64})$/;
const RUN_FILE = /^runs\/([\w-]+)\/([^/]+)$/;

/** What a bundle says, checked but still in its own ids and paths. */
export interface Unpacked {
  manifests: Manifest[];
  campaigns: CampaignManifest[];
  labels: Entry[];
}

/** Checks every file of a bundle, and writes its recordings, blobs and tasks to a temporary lab. */
export async function unpack(bundle: CheckedBundle, into: Lab, signal: AbortSignal): Promise<Unpacked> {
  const { index, checksums } = bundle;
  const ids = [...index.runs, ...index.campaigns].map((id) => id.toLowerCase());
  if (new Set(ids).size < ids.length) refuseBundle('it lists an id twice');
  const manifests: Manifest[] = [];
  for (const id of index.runs) manifests.push(await readManifest(bundle, id));
  const campaigns: CampaignManifest[] = [];
  for (const id of index.campaigns) {
    const campaign = await bundle.json(`campaigns/${id}.json`, campaignManifestSchema);
    if (campaign.id !== id) refuseBundle(`campaigns/${id}.json has another id in it`);
    campaigns.push(campaign);
  }
  const labels = await readLabels(bundle);
  checkJoinedSizes(bundle);

  const recorded = new Set(manifests.flatMap(({ id, resultOnly }) => (resultOnly ? [] : id)));
  const executables = new Set(index.executables);
  for (const name of index.folders) {
    if (pathProblem(name) || !TASK_FILE.test(`${name}/.`)) refuseBundle(`its folder "${name}" is not a task's`);
    place(name, () => fs.mkdirSync(path.join(into.folder, name), { recursive: true }));
  }
  for (const [name, checksum] of checksums) {
    signal.throwIfAborted();
    const data = await bundle.read(name);
    const [, run = '', file] = RUN_FILE.exec(name) ?? [];
    if (BLOB_FILE.test(name)) {
      if (name !== `blobs/${checksum}`) refuseBundle(`${name} does not match its name`);
      into.blobs.put(data);
    } else if (TASK_FILE.test(name)) write(into, name, data, executables.has(name));
    else if (recorded.has(run) && (file === EVENTS_FILE || file === VIDEO_FILE)) {
      if (file === EVENTS_FILE) checkTextSize(name, data.length);
      // ffmpeg goes by content, and a playlist would have it open other files and addresses.
      else if (data.toString('latin1', 4, 8) !== 'ftyp') refuseBundle(`${name} is not an MP4`);
      write(into, name, data, false);
    }
  }
  for (const [id, parts] of Object.entries(index.joined)) {
    signal.throwIfAborted();
    const data = Buffer.concat(parts.map((part) => into.blobs.get(part) ?? refuseBundle(`it lacks blobs/${part}`)));
    if (sha256(data) !== id) refuseBundle(`the text ${id} does not match its checksum`);
    into.blobs.put(isUtf8(data) ? data.toString() : data);
  }
  return { manifests, campaigns, labels };
}

/** The folder of a checked manifest's task, such as `tasks/1`. */
export function taskFolderOf({ taskFile }: Manifest): string {
  return path.posix.dirname(taskFile);
}

async function readManifest(bundle: CheckedBundle, id: string): Promise<Manifest> {
  const name = `runs/${id}/${MANIFEST_FILE}`;
  const manifest = await bundle.json(name, manifestSchema);
  if (manifest.id !== id) refuseBundle(`${name} has another id in it`);
  if (!manifest.result) refuseBundle(`run ${id} has not ended`);
  if (!manifest.resultOnly) bundle.sizeOf(`runs/${id}/${EVENTS_FILE}`);
  const [, , taskName] = TASK_FILE.exec(manifest.taskFile) ?? [];
  if (!taskName || taskName.includes('/') || pathProblem(taskName))
    refuseBundle(`the task of run ${id} is at "${manifest.taskFile}", outside the bundle's tasks`);
  const outside = pathsIn(manifest.task).find((each) => /^([/\\]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)|\0/i.test(each));
  if (outside !== undefined) refuseBundle(`the task of run ${id} names "${outside}", outside its own folder`);
  return manifest;
}

/** What a replay serves or copies. */
function pathsIn(task: Task): string[] {
  const copied = Object.values(task.files ?? {}).flatMap((content) =>
    typeof content === 'string' ? [] : content.from,
  );
  return task.surface === 'desktop' || task.start.serve === undefined ? copied : [task.start.serve, ...copied];
}

async function readLabels(bundle: CheckedBundle): Promise<Entry[]> {
  if (!bundle.checksums.has(BUNDLE_FILES.labels)) return [];
  return (await bundle.text(BUNDLE_FILES.labels)).split('\n').flatMap((line, index) => {
    const entry = line.trim() ? readEntry(parseJson(line)) : [];
    return typeof entry === 'string' ? refuseBundle(`line ${index + 1} of ${BUNDLE_FILES.labels}: ${entry}`) : entry;
  });
}

/** A short list can name a large blob many times over. */
function checkJoinedSizes(bundle: CheckedBundle): void {
  let total = 0;
  for (const [id, parts] of Object.entries(bundle.index.joined)) {
    const size = parts.reduce((sum, part) => sum + bundle.sizeOf(`blobs/${part}`), 0);
    checkTextSize(`the text ${id}`, size);
    total += size;
  }
  if (total > ZIP_LIMITS.totalBytes)
    refuseBundle(`its texts come to more than ${formatSize(ZIP_LIMITS.totalBytes)}, which is the limit`);
}

function write(into: Lab, name: string, data: Buffer, executable: boolean): void {
  const file = path.join(into.folder, name);
  place(name, () => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, data, { flag: 'wx', mode: executable ? 0o777 : 0o666 });
  });
}

function place(name: string, make: () => void): void {
  // On Windows these name a stream or a device, or lose their last character.
  if (process.platform === 'win32' && /[:<>"|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i.test(name))
    refuseBundle(`"${name}" cannot be a file's name on Windows`);
  try {
    make();
  } catch (error) {
    if (codeOf(error) === 'ENAMETOOLONG') refuseBundle(`the name "${name.slice(0, 60)}…" is too long`);
    if (['EEXIST', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? ''))
      refuseBundle(`"${name}" clashes with another of its names on this disk`);
    throw error;
  }
}
