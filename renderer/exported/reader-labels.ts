import type { Table } from 'dexie';
import { inOrder, toJsonLines, type Entry } from '../../core/labels/entry.ts';
import { warnOfStorage } from '../data/database.ts';
import { Store } from '../data/store.ts';
import { openEntryTable } from '../labelling/entry-table.ts';
import { download } from '../parts/download.ts';

interface State {
  entries: Entry[];
  /** Some are only in this tab: the browser has not stored them, and they have not been downloaded. */
  atRisk: boolean;
}

/** The labels that the reader of an exported page has given. The browser keeps them where it can. */
export class ReaderLabels extends Store<State> {
  private readonly table: Table<Entry, string> | undefined;

  static async open(name: string): Promise<ReaderLabels> {
    const table = await openEntryTable(`failure-lab-labels:${name}`);
    return new ReaderLabels(table, (await table?.toArray().catch(warnOfStorage)) ?? []);
  }

  private constructor(table: Table<Entry, string> | undefined, entries: Entry[]) {
    super({ entries: inOrder(entries), atRisk: false });
    this.table = table;
    addEventListener('beforeunload', (event) => this.value.atRisk && event.preventDefault());
  }

  async keep(entries: Entry[]): Promise<void> {
    const kept = await this.table?.bulkPut(entries).catch(warnOfStorage);
    this.update({ entries: inOrder([...this.value.entries, ...entries]), atRisk: this.value.atRisk || !kept });
  }

  download(name: string): void {
    download(name, new Blob([toJsonLines(this.value.entries)], { type: 'application/jsonl' }));
    this.update({ atRisk: false });
  }
}
