import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { stringify } from 'yaml';
import { InputError } from '../../core/errors.ts';
import type { RedactionReport } from '../../core/redaction.ts';
import { LabelStore } from '../../recorder/store/labels.ts';
import { Lab, VIDEO_FILE } from '../../recorder/store/lab.ts';
import { EVENTS_FILE } from '../../recorder/store/run-writer.ts';
import { Catalog } from '../catalog.ts';
import { packTask } from './staging/task-files.ts';

export interface Selection {
  runs: readonly string[];
  /** Each brings its runs and its source run. */
  campaigns: readonly string[];
}

export interface StageOptions {
  /** As `--secret` takes them: a variable's name, `NAME=VALUE`, or a value. */
  secrets?: readonly string[];
  /** False leaves out all video and pictures. */
  pixels?: boolean;
  /** The runs whose events, blobs and video are wanted. The others get only a manifest, which is all that a rate needs. */
  recordings?: readonly string[];
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** A redacted copy of part of a lab. Formats read nothing else, so none of them can leak. */
export interface StagedExport {
  /** A manifest's `taskFile` is relative to this lab's folder: `tasks/N/NAME`, beside all that the task names. */
  lab: Lab;
  runs: string[];
  campaigns: string[];
  report: RedactionReport;
  /** Deletes the copy. */
  remove(): void;
}

export const TASKS_FOLDER = 'tasks';

export async function stageExport(lab: Lab, selection: Selection, options: StageOptions = {}): Promise<StagedExport> {
  const staged = new Lab(await fs.promises.mkdtemp(path.join(os.tmpdir(), 'faillab-export-')));
  const catalog = new Catalog(lab);
  const campaigns = selection.campaigns.flatMap((id) => lab.campaign(id) ?? []);
  const ids = new Set([...selection.runs, ...campaigns.flatMap(({ source, runs }) => [source ?? [], runs].flat())]);
  const manifests = [...ids].flatMap((id) => catalog.manifest(id) ?? []).filter(({ result }) => result);
  const remove = (): void => fs.rmSync(staged.folder, { recursive: true, force: true });
  if (manifests.length === 0) {
    remove();
    throw new InputError('There is no finished run to export.');
  }
  const leftOut: RedactionReport['leftOut'] = [];
  const tasks = new Map<string, Pick<(typeof manifests)[number], 'task' | 'taskFile'>>();
  let taskFiles = 0;
  for (const manifest of manifests) {
    const key = JSON.stringify([manifest.taskFile, manifest.task]);
    if (!tasks.has(key)) {
      const packed = packTask(manifest.task, path.dirname(manifest.taskFile), lab.folder);
      const folder = `${TASKS_FOLDER}/${tasks.size + 1}`;
      for (const name of ['', ...packed.folders])
        fs.mkdirSync(path.join(staged.folder, folder, name), { recursive: true });
      for (const [name, file] of packed.files) fs.cpSync(file, path.join(staged.folder, folder, name));
      const taskFile = `${folder}/${path.basename(manifest.taskFile)}`;
      fs.writeFileSync(path.join(staged.folder, taskFile), stringify(packed.task));
      tasks.set(key, { task: packed.task, taskFile });
      leftOut.push(...packed.leftOut);
      taskFiles += packed.files.size;
    }
    const folder = staged.runFolder(manifest.id);
    fs.mkdirSync(folder, { recursive: true });
    staged.saveManifest({ ...manifest, ...tasks.get(key) });
    if (options.recordings && !options.recordings.includes(manifest.id)) continue;
    const lines = lab
      .events(manifest.id)
      .map((event) => `${JSON.stringify(event)}\n`)
      .join('');
    fs.writeFileSync(path.join(folder, EVENTS_FILE), lines);
    const copyBlobs = (text: string): void => {
      for (const [id] of text.matchAll(/\b[0-9a-f]{64}\b/g)) {
        const content = staged.blobs.has(id) ? undefined : lab.blobs.get(id);
        if (!content) continue;
        const json = content[0] === 0x7b || content[0] === 0x5b ? content.toString() : undefined;
        staged.blobs.put(json !== undefined && Buffer.from(json).equals(content) ? json : content);
        if (json) copyBlobs(json);
      }
    };
    copyBlobs(lines);
    const video = lab.video(manifest.id);
    if (video && options.pixels !== false) fs.copyFileSync(video, path.join(folder, VIDEO_FILE));
  }
  for (const campaign of campaigns) staged.saveCampaign({ ...campaign, ended: true });
  const labels = new LabelStore(lab.folder).read().entries.filter((entry) => 'item' in entry && ids.has(entry.item));
  new LabelStore(staged.folder).append(labels);
  const kept = { runs: manifests.length, prompts: 0, taskFiles, labels: labels.length };
  const pixels = options.pixels === false ? null : { videos: 0, maskedVideos: 0, pictures: 0, maskedPictures: 0 };
  return {
    lab: staged,
    runs: manifests.map(({ id }) => id),
    campaigns: campaigns.map(({ id }) => id),
    report: { secrets: [], homePaths: 0, pixels, leftOut, kept, warnings: ['Nothing has been redacted.'] },
    remove,
  };
}
