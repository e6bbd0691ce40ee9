import { Dexie, type Table } from 'dexie';
import type { Entry } from '../../core/labels/entry.ts';

const OPEN_LIMIT_MS = 2000;

/** Undefined where storage is turned off, or another process holds its lock. */
export function openEntryTable(name: string): Promise<Table<Entry, string> | undefined> {
  const database = new Dexie(name, { chromeTransactionDurability: 'strict' });
  database.version(1).stores({ entries: 'id' });
  return Promise.race([
    database.open().then(
      () => database.table<Entry, string>('entries'),
      () => undefined,
    ),
    new Promise<undefined>((resolve) => setTimeout(resolve, OPEN_LIMIT_MS)),
  ]);
}
