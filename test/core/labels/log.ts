import { randomUUID } from 'node:crypto';
import type { Draft, Entry } from '../../../core/labels/entry.ts';
import { ledgerOf } from '../../../core/labels/ledger.ts';
import { stamp } from '../../../core/labels/stamp.ts';

/** Entries in memory, a second apart. */
export class Log {
  readonly entries: Entry[] = [];

  add(annotator: string, draft: Draft, kind: 'person' | 'model' = 'person') {
    const now = Date.UTC(2026, 0, 1, 0, 0, this.entries.length);
    const entry = stamp({ annotator, kind }, draft, randomUUID(), this.entries, now);
    this.entries.push(entry);
    return entry;
  }

  label(annotator: string, item: string, primary: string, fields: object = {}) {
    return this.add(annotator, { type: 'label', item, primary, ...fields });
  }

  get ledger() {
    return ledgerOf(this.entries);
  }
}
