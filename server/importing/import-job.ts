import fs from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';
import { visible } from '../../core/visible.ts';
import { pathProblem } from '../../recorder/import/zip-reader.ts';
import { Scope } from '../../recorder/process/scope.ts';
import type { Lab } from '../../recorder/store/lab.ts';
import { within } from '../../recorder/waiting.ts';
import { importFiles } from '../../replay/import-files.ts';
import type { ImportProgress } from './api.ts';

const NEWS_MS = 300;

/** One import from a page, and the files that were sent for it. */
export class ImportJob {
  private readonly scope = new Scope();
  private readonly stopping = new AbortController();
  private progress: ImportProgress = { total: 0, files: [], passedOver: [], running: true };
  private folder: string | undefined;
  private work: Promise<void> | undefined;

  get ended(): boolean {
    return !this.progress.running;
  }

  receive(name: string, piece: Buffer): void {
    this.mustBeWaiting();
    const file = this.placeOf(name);
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.appendFileSync(file, piece);
    } catch (error) {
      throw new InputError(`${visible(name)} cannot be copied to the lab's machine: ${messageOf(error)}.`);
    }
  }

  start(lab: Lab, sent: string[], paths: string[]): void {
    this.mustBeWaiting();
    for (const name of sent) this.placeOf(name);
    this.work = this.end(
      importFiles(lab, [...sent, ...paths], {
        cwd: this.folder,
        signal: this.stopping.signal,
        onProgress: (report) => Object.assign(this.progress, report),
      }),
    );
  }

  async read(from: number): Promise<ImportProgress> {
    if (this.work) await within(NEWS_MS, this.work);
    return { ...this.progress, files: this.progress.files.slice(from) };
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return (this.work ??= this.end(Promise.resolve()));
  }

  private async end(importing: Promise<unknown>): Promise<void> {
    const problem = await importing.then(() => undefined, messageOf);
    await this.scope.close();
    this.progress = { ...this.progress, running: false, problem };
  }

  private mustBeWaiting(): void {
    if (this.work) throw new InputError('This import has started or been stopped already.');
  }

  private placeOf(name: string): string {
    const problem = pathProblem(name);
    if (problem) throw new InputError(`The name "${visible(name)}" ${problem}.`);
    // A log with a common name, such as history.json, gives its task the name of its folder.
    this.folder ??= path.join(this.scope.tempFolder(), 'imported');
    return path.join(this.folder, name);
  }
}
