import { messageOf } from '../core/errors.ts';
import type { Investigation, InvestigationKind, Progress, ReportOf } from '../core/investigation.ts';
import { FORMAT_VERSION, type Run } from '../core/run.ts';
import { thisProcess } from '../recorder/process/owner.ts';
import { InvestigationStore } from '../recorder/store/investigations.ts';
import { newId, type Lab } from '../recorder/store/lab.ts';
import type { RunWatcher } from './record-run.ts';

/** What every engine of an investigation takes. */
export interface InvestigationOptions {
  /** For a caller that must know it beforehand. */
  id?: string;
  /** Interrupts the runs under way. The report then says what is known so far. */
  signal: AbortSignal;
  /** Called each time that the record is stored: at the start, as it goes on, and at the end. */
  onProgress?: (investigation: Investigation, ended?: Run) => void;
  /** Called as each run that the lab keeps begins. */
  watch?: (run: string) => RunWatcher;
}

/** How an engine keeps its record up to date. */
export interface InvestigationLog {
  readonly id: string;
  /** `campaign`: the one under way, which is added if it is new. `ended`: a run that has just ended. */
  advance(progress: Progress, news?: { campaign?: string; ended?: Run }): void;
}

/** Does the work under a stored record, which ends with its report, or else with why there is none. */
export async function investigate<K extends InvestigationKind, R extends ReportOf<K>>(
  lab: Lab,
  { kind, source }: { kind: K; source: string },
  { id = newId(), onProgress }: InvestigationOptions,
  work: (log: InvestigationLog) => Promise<R>,
): Promise<R> {
  const store = new InvestigationStore(lab.folder);
  let record: Investigation = {
    format: FORMAT_VERSION,
    id,
    kind,
    createdAt: new Date().toISOString(),
    source,
    owner: thisProcess(),
    campaigns: [],
    progress: { doing: 'Starting', done: 0, total: null },
    ended: false,
  };
  const update = (change: object, ended?: Run): void => {
    record = { ...record, ...change };
    store.save(record);
    onProgress?.(record, ended);
  };
  const advance: InvestigationLog['advance'] = (progress, { campaign, ended } = {}) =>
    update({ progress, campaigns: [...new Set([...record.campaigns, ...(campaign ? [campaign] : [])])] }, ended);

  update({});
  try {
    const report = await work({ id, advance });
    update({ ended: true, report });
    return report;
  } catch (error) {
    update({ ended: true, problem: messageOf(error) });
    throw error;
  }
}
