import { messageOf } from '../../core/errors.ts';
import type { CampaignSummary, Change, Library, RunSummary } from '../../server/api.ts';
import type { IndexVersion } from '../../server/viewing/api.ts';
import { warnOfStorage, type Database } from './database.ts';
import { readPages, writePages, type PagedTable } from './paged-table.ts';
import type { DataSource } from './source.ts';
import { Store, usePicked } from './store.ts';

interface IndexState {
  library?: Library;
  error?: string;
  lost: boolean;
  /** Counts the times that the lab may have changed. */
  revision: number;
}

interface Row {
  id: string;
  createdAt: string;
}

/** The lab's runs and campaigns: at first as the browser stored them last time, then as the source has them. */
export class RunIndex extends Store<IndexState> {
  private readonly source: DataSource;
  private readonly database: Database | undefined;
  /** The revision at which each run or campaign was last heard of. Any may have changed at `reconnected`. */
  private readonly heard = new Map<string, number>();
  private reconnected = 0;
  private version: IndexVersion | undefined;
  private work: Promise<void>;

  constructor(source: DataSource, database: Database | undefined) {
    super({ lost: false, revision: 0 });
    this.source = source;
    this.database = database;
    this.work = this.restore().catch(warnOfStorage);
    source.watch({ changed: (change) => this.changed(change), lost: () => this.update({ lost: true }) });
  }

  revisionOf(id: string): number {
    return Math.max(this.reconnected, this.heard.get(id) ?? 0);
  }

  /** For after a change of this window's own, so that it shows with no wait for the lab to tell of it. */
  refresh(): Promise<void> {
    return (this.work = this.work.then(() => this.fetchChanges()));
  }

  private async restore(): Promise<void> {
    if (!this.database) return;
    const [runs, campaigns] = await Promise.all([
      readPages<RunSummary>(this.database.runPages),
      readPages<CampaignSummary>(this.database.campaignPages),
    ]);
    if (runs.length + campaigns.length > 0)
      this.update({ library: { runs: newestFirst(runs), campaigns: newestFirst(campaigns), open: [], problems: [] } });
  }

  /** Changes that come during a refresh share the next one. */
  private changed(change: Change | undefined): void {
    const revision = this.value.revision + 1;
    if (!change) this.reconnected = revision;
    else for (const id of [...change.runs, ...change.campaigns]) this.heard.set(id, revision);
    this.update({ revision, lost: false });
    this.work = this.work.then(() => (revision === this.value.revision ? this.fetchChanges() : undefined));
  }

  private async fetchChanges(): Promise<void> {
    try {
      const { version, removed, ...given } = await this.source.call('libraryChanges', { since: this.version });
      const { library } = this.value;
      const runs = merged(library?.runs ?? [], given.runs, removed?.runs, this.database?.runPages);
      const campaigns = merged(
        library?.campaigns ?? [],
        given.campaigns,
        removed?.campaigns,
        this.database?.campaignPages,
      );
      this.version = version;
      this.update({ library: { ...given, runs, campaigns }, error: undefined });
    } catch (error) {
      this.update({ error: messageOf(error) });
    }
  }
}

/** Counts the times that one run or campaign may have changed: a `revision` for `useLoad`. */
export function useRevisionOf(index: RunIndex, id: string): number {
  return usePicked(index, () => index.revisionOf(id));
}

/**
 * Applies changes to a list and to its table. With no `removed`, `given` is all that there is. A row that is as it was
 * stays the same object, and so does a list.
 */
function merged<T extends Row>(before: T[], given: T[], removed: string[] | undefined, table?: PagedTable): T[] {
  if (removed?.length === 0 && given.length === 0) return before;
  const rows = new Map(before.map((row) => [row.id, row]));
  const changed = given.filter((row) => !rows.has(row.id) || JSON.stringify(row) !== JSON.stringify(rows.get(row.id)));
  const kept = new Set(given.map(({ id }) => id));
  const gone = (removed ?? [...rows.keys()]).filter((id) => rows.has(id) && !kept.has(id));
  if (changed.length + gone.length === 0) return before;
  for (const id of gone) rows.delete(id);
  for (const row of changed) rows.set(row.id, row);
  const now = newestFirst([...rows.values()]);
  if (table) writePages(table, now, [...gone, ...changed.map(({ id }) => id)]).catch(warnOfStorage);
  return now;
}

export function newestFirst<T extends Row>(rows: T[]): T[] {
  return rows.sort((a, b) => (a.createdAt < b.createdAt ? 1 : a.createdAt > b.createdAt ? -1 : 0));
}
