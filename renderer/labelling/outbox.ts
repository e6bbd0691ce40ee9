import type { Table } from 'dexie';
import { messageOf } from '../../core/errors.ts';
import { inOrder, type Entry } from '../../core/labels/entry.ts';
import type { DataSource } from '../data/source.ts';
import { Store } from '../data/store.ts';
import { useWorkspace, type Workspace } from '../data/workspace.ts';
import { openEntryTable } from './entry-table.ts';

const RETRY_MS = 2000;

interface OutboxState {
  /** All that has passed through here since the page opened, so that nothing vanishes between sending and reading. */
  made: Entry[];
  /** Those that the lab has not confirmed. */
  waiting: Entry[];
  /** Those that the browser's storage does not hold either. */
  unkept: Entry[];
  /** Why the last try at sending failed. */
  problem?: string;
}

/**
 * Keeps each entry in the browser until the lab has it on disk. Its database is named for the lab's folder and not for
 * a launch, so the next launch sends what this one could not. The lab stores an entry once, however often it is sent.
 */
export class Outbox extends Store<OutboxState> {
  private readonly source: DataSource;
  private readonly table: Promise<Table<Entry, string> | undefined>;
  private work = Promise.resolve();
  private retry?: number;

  constructor({ source, folder }: Workspace) {
    super({ made: [], waiting: [], unkept: [] });
    this.source = source;
    this.table = openEntryTable(`failure-lab-outbox:${folder}`);
    source.listen('labels', () => this.send());
    this.send();
  }

  add(entry: Entry): void {
    const { made, waiting, unkept } = this.value;
    this.update({ made: [...made, entry], waiting: [...waiting, entry], unkept: [...unkept, entry] });
    void this.keep(entry).then(() => this.send());
  }

  private async keep(entry: Entry): Promise<void> {
    const key = await (await this.table)?.put(entry).catch(() => undefined);
    if (key) this.update({ unkept: this.value.unkept.filter((each) => each !== entry) });
  }

  private send(): void {
    clearTimeout(this.retry);
    this.work = this.work
      .then(() => this.sendWaiting())
      .catch((error: unknown) => {
        this.update({ problem: messageOf(error) });
        clearTimeout(this.retry);
        this.retry = window.setTimeout(() => this.send(), RETRY_MS);
      });
  }

  private async sendWaiting(): Promise<void> {
    const table = await this.table;
    const stored = (await table?.toArray().catch(() => undefined)) ?? [];
    const entries = inOrder([...this.value.waiting, ...stored]);
    if (entries.length === 0) return;
    if (entries.length > this.value.waiting.length)
      this.update({ waiting: entries, made: inOrder([...this.value.made, ...entries]) });
    await this.source.call('saveLabelEntries', { entries });
    const sent = new Set(entries.map(({ id }) => id));
    await table?.bulkDelete([...sent]).catch(() => undefined);
    const unsent = (list: Entry[]): Entry[] => list.filter(({ id }) => !sent.has(id));
    this.update({ waiting: unsent(this.value.waiting), unkept: unsent(this.value.unkept), problem: undefined });
  }
}

const outboxes = new WeakMap<Workspace, Outbox>();

function outboxOf(workspace: Workspace): Outbox {
  const outbox = outboxes.get(workspace) ?? new Outbox(workspace);
  outboxes.set(workspace, outbox);
  return outbox;
}

export function useOutbox(): Outbox {
  return outboxOf(useWorkspace());
}
