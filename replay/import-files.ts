import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { LabFault } from '../core/errors.ts';
import type { ImportedFile, ImportReport } from '../core/importing.ts';
import { findRecordings, problemOf, type Found } from '../recorder/import/find.ts';
import { openSource } from '../recorder/import/source.ts';
import { Scope } from '../recorder/process/scope.ts';
import type { Lab } from '../recorder/store/lab.ts';
import { conclude } from './conclude.ts';

export interface ImportOptions {
  signal?: AbortSignal;
  /** What relative paths count from. */
  cwd?: string;
  /** Called once all are found, and after each. */
  onProgress?(report: ImportReport): void;
}

/** Imports files, and all the recordings within folders. One that is refused does not stop the rest. */
export async function importFiles(lab: Lab, paths: string[], options: ImportOptions = {}): Promise<ImportReport> {
  const { signal = new AbortController().signal, cwd = process.cwd() } = options;
  const given = paths.map((name) => ({ name, path: path.resolve(cwd, name) }));
  const scope = new Scope();
  try {
    const { found, passedOver } = await findRecordings(given, lab.folder, scope, signal);
    const report: ImportReport = { total: found.length, files: [], passedOver };
    options.onProgress?.(report);
    for (const each of found) {
      // Those that the lab has already wait for nothing, and would keep a signal or a page from being heard.
      await setImmediate();
      const file = signal.aborted ? undefined : await importFound(lab, each, signal);
      if (!file) break;
      report.files.push(file);
      options.onProgress?.(report);
    }
    return report;
  } finally {
    await scope.close();
  }
}

/** Undefined where it was stopped. */
async function importFound(lab: Lab, found: Found, signal: AbortSignal): Promise<ImportedFile | undefined> {
  const nothing = { name: found.name, runs: [], campaigns: [], again: false, notes: [] };
  if ('problem' in found) return { ...nothing, problem: found.problem };
  const { what } = found.importer;
  try {
    const context = {
      lab,
      signal,
      conclude: (recording: Parameters<typeof conclude>[0]) => conclude(recording, false),
    };
    const {
      runs,
      campaigns = [],
      about,
      again,
      notes = [],
    } = await found.importer.bring(openSource(found.path), context);
    return { name: found.name, what, runs, campaigns, about, again, notes };
  } catch (error) {
    // A lab that cannot be written to would refuse all the rest too.
    if (error instanceof LabFault) throw error;
    return signal.aborted ? undefined : { ...nothing, what, problem: problemOf(error) };
  }
}
