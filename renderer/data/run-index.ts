import type { Table } from 'dexie';
import { messageOf } from '../../core/errors.ts';
import type { Library } from '../../server/api.ts';
import { warnOfStorage, type Database } from './database.ts';
import type { DataSource } from './source.ts';
import { Store } from './store.ts';

interface IndexState {
  library?: Library;
  error?: string;
  lost: boolean;
  /** Counts the times that the lab may have changed. */
  revision: number;
}

/** The lab's runs and campaigns: at first as the browser stored them last time, then as the source has them. */
export class RunIndex extends Store<IndexState> {
  private readonly source: DataSource;
  private readonly database: Database | undefined;
  private work: Promise<void>;

  constructor(source: DataSource, database: Database | undefined) {
    super({ lost: false, revision: 0 });
    this.source = source;
    this.database = database;
    this.work = this.restore().catch(warnOfStorage);
    source.watch({ changed: () => this.changed(), lost: () => this.update({ lost: true }) });
  }

  private async restore(): Promise<void> {
    if (!this.database) return;
    const runs = await this.database.runs.orderBy('createdAt').reverse().toArray();
    const campaigns = await this.database.campaigns.orderBy('createdAt').reverse().toArray();
    if (runs.length > 0) this.update({ library: { runs, campaigns, open: [], problems: [] } });
  }

  /** Changes that come during a refresh share the next one. */
  private changed(): void {
    const revision = this.value.revision + 1;
    this.update({ revision, lost: false });
    this.work = this.work.then(() => (revision === this.value.revision ? this.refresh() : undefined));
  }

  private async refresh(): Promise<void> {
    const before = this.value.library;
    try {
      const library = await this.source.library();
      this.update({ library, error: undefined });
      if (!this.database) return;
      await Promise.all([
        saveDifference(this.database.runs, before?.runs ?? [], library.runs),
        saveDifference(this.database.campaigns, before?.campaigns ?? [], library.campaigns),
      ]).catch(warnOfStorage);
    } catch (error) {
      this.update({ error: messageOf(error) });
    }
  }
}

async function saveDifference<T extends { id: string }>(table: Table<T, string>, before: T[], now: T[]): Promise<void> {
  const stored = new Map(before.map((row) => [row.id, JSON.stringify(row)]));
  const kept = new Set(now.map(({ id }) => id));
  await table.bulkPut(now.filter((row) => stored.get(row.id) !== JSON.stringify(row)));
  await table.bulkDelete([...stored.keys()].filter((id) => !kept.has(id)));
}
