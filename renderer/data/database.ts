import { Dexie, type Table } from 'dexie';
import type { CampaignSummary, RunSummary } from '../../server/api.ts';

/** The browser's store for one lab. Nothing in it is the only copy of anything that was recorded. */
export interface Database extends Dexie {
  runs: Table<RunSummary, string>;
  campaigns: Table<CampaignSummary, string>;
  view: Table<{ name: string; value: unknown }, string>;
}

const OPEN_LIMIT_MS = 2000;

/** Undefined where there is none to be had: storage is turned off, or a second Electron window holds its lock. */
export async function openDatabase(folder: string): Promise<Database | undefined> {
  const database = new Dexie(`failure-lab:${folder}`) as Database;
  database.version(1).stores({ runs: 'id, createdAt', campaigns: 'id, createdAt', view: 'name' });
  // A run's summary gained fields. What was stored is dropped, and is filled in again from the lab.
  database
    .version(2)
    .stores({ runs: 'id', campaigns: 'id' })
    .upgrade((upgrade) => upgrade.table('runs').clear());
  return Promise.race([
    database.open().then(
      () => database,
      () => undefined,
    ),
    new Promise<undefined>((resolve) => setTimeout(resolve, OPEN_LIMIT_MS)),
  ]);
}

export function warnOfStorage(error: unknown): void {
  console.warn("The browser's storage failed; the app goes on without it.", error);
}
