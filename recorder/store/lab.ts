import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import type { z } from 'zod';
import { campaignManifestSchema, type CampaignManifest } from '../../core/campaign.ts';
import { codeOf, InputError, LabFault, messageOf } from '../../core/errors.ts';
import { eventSchema, type RunEvent } from '../../core/events.ts';
import { isFields, parseJson } from '../../core/json.ts';
import type { Recording } from '../../core/recording.ts';
import { FORMAT_VERSION, manifestSchema, type Manifest } from '../../core/run.ts';
import { writeAtomically } from './atomic-write.ts';
import { BlobStore } from './blobs.ts';
import { recordingOf } from './recording.ts';
import { describeWriteError, EVENTS_FILE, MANIFEST_FILE, RESERVE_FILE, RunWriter } from './run-writer.ts';

export const VIDEO_FILE = 'video.mp4';
export const ID = /^[\w-]+$/;

export function labFolder(given?: string): string {
  return path.resolve(given ?? (process.env.FAILLAB_DIR || envPaths('failure-lab', { suffix: '' }).data));
}

export function newId(): string {
  return randomBytes(5)
    .toString('hex')
    .replace(/^\d/, (digit) => 'abcdefabcd'.charAt(Number(digit)));
}

/** A folder of runs, campaigns and blobs. Opening one writes nothing. */
export class Lab {
  readonly folder: string;
  readonly runsFolder: string;
  readonly campaignsFolder: string;
  readonly blobs: BlobStore;

  constructor(folder: string) {
    if (isFile(folder)) throw new InputError(`${folder} is a file. A lab is a folder: name one with --dir.`);
    this.folder = folder;
    this.runsFolder = path.join(folder, 'runs');
    this.campaignsFolder = path.join(folder, 'campaigns');
    this.blobs = new BlobStore(path.join(folder, 'blobs'));
  }

  createRun(manifest: Omit<Manifest, 'createdAt'>): RunWriter {
    return new RunWriter(this.runFolder(manifest.id), this.blobs, manifest);
  }

  runIds(): string[] {
    return namesIn(this.runsFolder).filter((name) => ID.test(name));
  }

  campaignIds(): string[] {
    return namesIn(this.campaignsFolder).flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? []);
  }

  /** Undefined where there is no such run; an `InputError` where it is damaged or too new. */
  manifest(id: string): Manifest | undefined {
    return readVersioned(path.join(this.runFolder(id), MANIFEST_FILE), manifestSchema);
  }

  /** For a run whose writer is gone. */
  saveManifest(manifest: Manifest): void {
    const folder = this.runFolder(manifest.id);
    fs.rmSync(path.join(folder, RESERVE_FILE), { force: true });
    writeAtomically(path.join(folder, MANIFEST_FILE), JSON.stringify(manifest, null, 2));
  }

  campaign(id: string): CampaignManifest | undefined {
    return readVersioned(this.campaignFile(id), campaignManifestSchema);
  }

  saveCampaign(campaign: CampaignManifest): void {
    try {
      fs.mkdirSync(this.campaignsFolder, { recursive: true });
      writeAtomically(this.campaignFile(campaign.id), JSON.stringify(campaign, null, 2));
    } catch (error) {
      throw new LabFault(describeWriteError(error, this.folder));
    }
  }

  /** A last line that was cut off is dropped. Any other that does not read becomes a `capture.missing`. */
  events(id: string): RunEvent[] {
    const lines = (readIfThere(path.join(this.runFolder(id), EVENTS_FILE)) ?? '').split('\n');
    const events: RunEvent[] = [];
    lines.forEach((line, index) => {
      const event = eventSchema.safeParse(parseJson(line)).data;
      if (event) events.push(event);
      else if (line.trim() && index < lines.length - 1) {
        const { id = 0, t = 0 } = events.at(-1) ?? {};
        const reason = `line ${index + 1} of ${EVENTS_FILE} is damaged`;
        events.push({ id: id + 1, t, type: 'capture.missing', what: 'an event', reason });
      }
    });
    return events;
  }

  recording(instruction: string, events: readonly RunEvent[]): Recording {
    return recordingOf(this.blobs, instruction, events);
  }

  video(id: string): string | null {
    const file = path.join(this.runFolder(id), VIDEO_FILE);
    return fs.statSync(file, { throwIfNoEntry: false })?.size ? file : null;
  }

  /** Changes whenever the run's manifest is written. Undefined where it has none. */
  runStamp(id: string): string | undefined {
    return stampOf(path.join(this.runFolder(id), MANIFEST_FILE));
  }

  campaignStamp(id: string): string | undefined {
    return stampOf(this.campaignFile(id));
  }

  runFolder(id: string): string {
    return path.join(this.runsFolder, checked(id));
  }

  campaignFile(id: string): string {
    return path.join(this.campaignsFolder, `${checked(id)}.json`);
  }
}

export function checked(id: string): string {
  if (!ID.test(id)) throw new InputError(`"${id}" is not an id. \`faillab list\` shows the runs' ids.`);
  return id;
}

function isFile(file: string): boolean {
  return fs.existsSync(file) && !fs.statSync(file).isDirectory();
}

export function stampOf(file: string): string | undefined {
  try {
    const { ino, size, mtimeMs } = fs.statSync(file);
    return `${ino} ${size} ${mtimeMs}`;
  } catch (error) {
    return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR' ? undefined : messageOf(error);
  }
}

export function namesIn(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

function readIfThere(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

export function readVersioned<T>(file: string, schema: z.ZodType<T>): T | undefined {
  const text = readIfThere(file);
  if (text === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file} is damaged: ${messageOf(error)}. Restore it from a copy.`);
  }
  const format = isFields(value) ? value.format : undefined;
  if (typeof format === 'number' && format > FORMAT_VERSION) {
    throw new InputError(
      `${file} has format ${format}, and this Failure Lab reads up to ${FORMAT_VERSION}. Update it.`,
    );
  }
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (issue)
    throw new InputError(`${file} is damaged at ${issue.path.join('.')}: ${issue.message}. Restore it from a copy.`);
  return data;
}
