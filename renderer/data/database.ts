import { Dexie, type Table } from 'dexie';
import type { PagedTable } from './paged-table.ts';

/** The browser's store for one lab. Nothing in it is the only copy of anything that was recorded. */
export interface Database extends Dexie {
  runPages: PagedTable;
  campaignPages: PagedTable;
  view: Table<{ name: string; value: unknown }, string>;
}

const OPEN_LIMIT_MS = 2000;

/** Undefined where there is none to be had: storage is turned off, or a second Electron window holds its lock. */
export async function openDatabase(folder: string): Promise<Database | undefined> {
  const database = new Dexie(`failure-lab:${folder}`) as Database;
  database.version(1).stores({ runs: 'id, createdAt', campaigns: 'id, createdAt', view: 'name' });
  // When a summary gains fields, its table is dropped, and is filled again from the lab.
  database.version(2).stores({ runs: null, campaigns: null, runPages: 'page', campaignPages: 'page' });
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
