import fs from 'node:fs';
import path from 'node:path';
import { InputError, LabFault } from '../../core/errors.ts';
import { investigationSchema, type Investigation } from '../../core/investigation.ts';
import { isGone } from '../process/owner.ts';
import { writeAtomically } from './atomic-write.ts';
import { checked, namesIn, readVersioned, stampOf } from './lab.ts';
import { describeWriteError } from './run-writer.ts';

export const INVESTIGATIONS_FOLDER = 'investigations';

/** A lab's triages, stress sweeps and minimisations: one file for each. Reading writes nothing. */
export class InvestigationStore {
  readonly folder: string;

  constructor(labFolder: string) {
    this.folder = path.join(labFolder, INVESTIGATIONS_FOLDER);
  }

  ids(): string[] {
    return namesIn(this.folder).flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? []);
  }

  /** Undefined where there is none; an `InputError` where it is damaged or too new. One whose lab was killed has ended. */
  get(id: string): Investigation | undefined {
    const read = (): Investigation | undefined => readVersioned(this.file(id), investigationSchema);
    const seen = read();
    if (!seen || seen.ended || !isGone(seen.owner)) return seen;
    // Its owner may have ended it and exited since the first read.
    const left = read();
    return !left || left.ended ? left : { ...left, ended: true, problem: 'The lab was killed before it was done.' };
  }

  /** Newest first, and why others could not be read. */
  all(): { items: Investigation[]; problems: string[] } {
    const problems: string[] = [];
    const items = this.ids().flatMap((id) => {
      try {
        return this.get(id) ?? [];
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push(error.message);
        return [];
      }
    });
    return { items: items.sort((a, b) => b.createdAt.localeCompare(a.createdAt)), problems };
  }

  save(investigation: Investigation): void {
    try {
      fs.mkdirSync(this.folder, { recursive: true });
      writeAtomically(this.file(investigation.id), JSON.stringify(investigation, null, 2));
    } catch (error) {
      throw new LabFault(describeWriteError(error, this.folder));
    }
  }

  /** Changes whenever it is written. */
  stamp(id: string): string | undefined {
    return stampOf(this.file(id));
  }

  file(id: string): string {
    return path.join(this.folder, `${checked(id)}.json`);
  }
}
