import fs from 'node:fs';
import path from 'node:path';
import { BUNDLE_FILES, BUNDLE_KIND, BUNDLE_VERSION, type BundleIndex } from '../../../core/bundle.ts';
import { toJsonLines } from '../../../core/labels/entry.ts';
import type { Manifest } from '../../../core/run.ts';
import { LITTER } from '../../../recorder/import/zip-reader.ts';
import { VIDEO_FILE, type Lab } from '../../../recorder/store/lab.ts';
import { LabelStore } from '../../../recorder/store/labels.ts';
import { EVENTS_FILE, MANIFEST_FILE } from '../../../recorder/store/run-writer.ts';
import { machineVersions } from '../../../recorder/versions.ts';
import type { StagedExport } from '../format.ts';
import { TASKS_FOLDER } from '../stage.ts';
import { readmeOf } from './readme.ts';

/** From each name in a bundle to the way to read what belongs there. */
export type BundleFiles = Map<string, () => Buffer>;

/** What is to be in a bundle. */
export interface Choice {
  /** The runs whose recordings it has. Of the others it has the results. */
  recordings: string[];
  /** The file that holds each one's video. */
  videos: Map<string, string>;
  /** The file that holds each one's events, where that is not its own. */
  events?: Map<string, string>;
  dropped: string[];
}

/** The name of a machine and a process on it are nobody else's business. */
const NO_OWNER = { host: '', pid: 0 };
const NO_RECORDING = 'Missing the recording: it was left out of the bundle, which has only this result.';
const BLOB_ID = /\b[0-9a-f]{64}\b/g;

export function bundleFiles(staged: StagedExport, name: string, choice: Choice): BundleFiles {
  const { recordings, videos, dropped } = choice;
  const { lab } = staged;
  const files: BundleFiles = new Map();
  const addText = (file: string, text: string): void => void files.set(file, () => Buffer.from(text));
  const addJson = (file: string, value: unknown): void => addText(file, `${JSON.stringify(value, null, 2)}\n`);
  const addFile = (file: string, from: string): void => void files.set(file, () => fs.readFileSync(from));

  const runs = [...new Set([...recordings, ...lab.runIds()])];
  const blobs = new Set<string>();
  for (const manifest of runs.flatMap((id) => lab.manifest(id) ?? [])) {
    const { id } = manifest;
    const whole = recordings.includes(id);
    addJson(`runs/${id}/${MANIFEST_FILE}`, portable(manifest, whole));
    if (!whole) continue;
    const events = choice.events?.get(id) ?? path.join(lab.runFolder(id), EVENTS_FILE);
    addFile(`runs/${id}/${EVENTS_FILE}`, events);
    findBlobs(lab, fs.readFileSync(events, 'utf8'), blobs);
    const video = videos.get(id);
    if (video) addFile(`runs/${id}/${VIDEO_FILE}`, video);
  }
  const campaigns = lab.campaignIds().flatMap((id) => lab.campaign(id) ?? []);
  for (const campaign of campaigns) addJson(`campaigns/${campaign.id}.json`, { ...campaign, owner: NO_OWNER });
  addText(BUNDLE_FILES.labels, toJsonLines(new LabelStore(lab.folder).read().entries));

  const [folders, executables]: [string[], string[]] = [[], []];
  for (const each of fs
    .readdirSync(path.join(lab.folder, TASKS_FOLDER), { recursive: true, encoding: 'utf8' })
    .sort()) {
    const file = path.join(lab.folder, TASKS_FOLDER, each);
    const [inBundle, status] = [`${TASKS_FOLDER}/${each.split(path.sep).join('/')}`, fs.statSync(file)];
    if (!isPortableName(inBundle)) continue;
    if (status.isDirectory()) folders.push(inBundle);
    else addFile(inBundle, file);
    if (status.isFile() && status.mode & 0o100) executables.push(inBundle);
  }

  const joined: BundleIndex['joined'] = {};
  for (const id of blobs) {
    const parts = lab.blobs.partsOf(id) ?? [];
    if (parts.length > 1) joined[id] = parts;
    for (const part of parts) files.set(`blobs/${part}`, () => lab.blobs.get(part) ?? Buffer.alloc(0));
  }

  const index: BundleIndex = {
    kind: BUNDLE_KIND,
    format: BUNDLE_VERSION,
    createdAt: new Date().toISOString(),
    versions: machineVersions(),
    runs,
    campaigns: campaigns.map(({ id }) => id),
    rates: staged.rates.map(({ id, mode, valid, passed, reproduced, interval }) => {
      return { campaign: id, mode, valid, passed, reproduced, interval };
    }),
    dropped,
    folders,
    executables,
    joined,
  };
  return new Map([
    [BUNDLE_FILES.index, () => Buffer.from(`${JSON.stringify(index, null, 2)}\n`)],
    [BUNDLE_FILES.readme, () => Buffer.from(readmeOf(staged, name, dropped))],
    ...files,
  ]);
}

/** The names of the task's files that a bundle cannot have. */
export function unportableNames(lab: Lab): string[] {
  const names = fs.readdirSync(path.join(lab.folder, TASKS_FOLDER), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => !isPortableName(name.split(path.sep).join('/')));
}

/** A zip takes a backslash for a slash, a list of checksums has a line to a name, and a reader passes over litter. */
function isPortableName(name: string): boolean {
  return !/[\\\r\n]/.test(name) && !LITTER.test(name);
}

function portable({ origin, borrowed, upstream, result, ...manifest }: Manifest, whole: boolean): Manifest {
  if (whole || !result) return { ...manifest, owner: NO_OWNER, resultOnly: undefined, result };
  const warnings = [...new Set([NO_RECORDING, ...result.warnings])];
  return { ...manifest, owner: NO_OWNER, resultOnly: true, result: { ...result, warnings } };
}

/** Events name blobs, and a blob of JSON, such as a prompt, may name more. */
function findBlobs(lab: Lab, text: string, found: Set<string>): void {
  for (const [id] of text.matchAll(BLOB_ID)) {
    const content = found.has(id) ? undefined : lab.blobs.get(id);
    if (!content) continue;
    found.add(id);
    if (/^[[{]/.test(content.toString('latin1', 0, 1))) findBlobs(lab, content.toString('latin1'), found);
  }
}
