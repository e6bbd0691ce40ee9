// Two labs, and ways to make a bundle in one, change it, and import it into the other.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';
import type { NewEvent } from '../../../core/events.ts';
import type { Manifest } from '../../../core/run.ts';
import { bundle } from '../../../recorder/import/bundle/importer.ts';
import { openSource } from '../../../recorder/import/source.ts';
import { ZipReader } from '../../../recorder/import/zip-reader.ts';
import { Scope } from '../../../recorder/process/scope.ts';
import type { Lab } from '../../../recorder/store/lab.ts';
import { Catalog } from '../../../replay/catalog.ts';
import { conclude } from '../../../replay/conclude.ts';
import { bundleFormat } from '../../../replay/export/formats/bundle.ts';
import { prepareExport, saveExport } from '../../../replay/export/prepare-export.ts';
import { subjectOf } from '../../../replay/export/subject.ts';
import { loadTask } from '../../../tasks/load-task.ts';
import { judged, storeRun } from '../../server/stored-runs.ts';
import type { Workspace } from '../../support/workspace.ts';

export type Files = Map<string, Buffer>;
export const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
const signal = new AbortController().signal;

/** The manifest's fields for a task that serves a page from the workspace. */
export function servedTask(space: Workspace, fields: object = {}) {
  const { task, file } = loadTask(space.task('<button>Save</button>', fields));
  return { task, taskFile: file, instruction: task.instruction };
}

/** A failed run with no browser behind it. */
export function storedFailure(space: Workspace, events: NewEvent[] = [], settings: Partial<Manifest> = {}) {
  return storeRun(space.lab, 'sample', [...events, ...judged(false)], { ...servedTask(space), ...settings });
}

export async function exported(space: Workspace, id: string, maxBytes?: number, name = 'bug.zip') {
  const scope = new Scope();
  try {
    const options = { format: bundleFormat, name, maxBytes, signal, scope };
    const prepared = await prepareExport(space.lab, subjectOf(new Catalog(space.lab), id), options);
    const file = path.join(space.folder, name);
    saveExport(prepared, file);
    return { file, ...prepared.summary };
  } finally {
    await scope.close();
  }
}

export async function imported(lab: Lab, file: string) {
  return bundle.bring(openSource(file), { lab, signal, conclude: (recording) => conclude(recording, false) });
}

export async function filesIn(file: string): Promise<Files> {
  const zip = await ZipReader.open(file);
  const files: Files = new Map();
  for (const { name } of zip.entries) files.set(name, await zip.read(name));
  zip.close();
  return files;
}

export function zipped(files: Files, options: (name: string) => Partial<yazl.Options> = () => ({})) {
  const zip = new yazl.ZipFile();
  for (const [name, data] of files) zip.addBuffer(data, name, options(name));
  zip.end();
  return buffer(zip.outputStream);
}

/** With checksums that match, as whoever changed a bundle on purpose would write. */
export function resealed(files: Files): Files {
  const listed = [...files].filter(([name]) => name !== 'SHA256SUMS');
  const sums = listed.map(([name, data]) => `${sha256(data)}  ${name}\n`).join('');
  return new Map([...listed, ['SHA256SUMS', Buffer.from(sums)]]);
}

export function withJson(files: Files, name: string, change: (value: ReturnType<typeof JSON.parse>) => unknown): Files {
  const value = JSON.parse(String(files.get(name)));
  change(value);
  return resealed(new Map([...files, [name, Buffer.from(JSON.stringify(value))]]));
}

/** Every name under a folder, with its content's checksum. */
export function contentsOf(folder: string) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const sumOf = (file: string) => (fs.statSync(file).isFile() ? sha256(fs.readFileSync(file)) : 'folder');
  return Object.fromEntries(names.map((name) => [name, sumOf(path.join(folder, name))]));
}
