import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { CampaignManifest } from '../../core/campaign.ts';
import { InputError } from '../../core/errors.ts';
import { toRun, type Owner, type Run } from '../../core/run.ts';
import { isGone } from '../../recorder/process/owner.ts';
import { LabelStore } from '../../recorder/store/labels.ts';
import type { Catalog } from '../../replay/catalog.ts';
import type { CampaignSummary, Change, OpenRun, RunSummary } from '../api.ts';
import type { IndexVersion, LibraryChanges } from './api.ts';
import { Journal } from './journal.ts';
import { summarizeCampaign, summarizeLabels, summarizeOpenRun, summarizeRun, type Labelled } from './summaries.ts';

/** A file as it was last read. `owner` is the process that is still writing it. */
type Read<T> = { stamp: string; owner?: Owner; problem?: string } & T;
type ReadRun = Read<{ run?: Run; summary?: RunSummary; open?: OpenRun }>;
type ReadCampaign = Read<{ manifest?: CampaignManifest; summary?: CampaignSummary }>;

/** How many ended runs a quick look checks for having been diagnosed again. */
const ENDED_PER_LOOK = 500;
/** How long it reads before letting other requests be answered. */
const TURN_MS = 8;

const indexes = new WeakMap<Catalog, LabIndex>();

/** The one index of a served lab, which its queries, calls and change feed share. */
export function indexOf(catalog: Catalog): LabIndex {
  const index = indexes.get(catalog) ?? new LabIndex(catalog);
  indexes.set(catalog, index);
  return index;
}

/** A lab's runs and campaigns in brief. It reads again only the files that have changed, and writes none of its own. */
export class LabIndex {
  version: IndexVersion = { launch: randomUUID(), revision: 0 };
  private readonly catalog: Catalog;
  private readonly labelStore: LabelStore;
  private readonly runs = new Journal<ReadRun>(() => this.nextRevision());
  private readonly campaigns = new Journal<ReadCampaign>(() => this.nextRevision());
  private labels = { version: '', byRun: new Map<string, Labelled>() };
  private sweptTo = 0;
  private closed = false;
  private looking: Promise<unknown> = Promise.resolve();
  private waiting: { thorough: boolean; done: Promise<void> } | undefined;

  constructor(catalog: Catalog) {
    this.catalog = catalog;
    this.labelStore = new LabelStore(catalog.lab.folder);
  }

  /** Resolves after a look that began after the call. A quick one checks only some of the runs that had ended. */
  refresh(thorough: boolean): Promise<void> {
    this.waiting ??= { thorough, done: this.looking.then(() => this.lookInTurns()) };
    this.waiting.thorough ||= thorough;
    this.looking = this.waiting.done.catch(() => undefined);
    return this.waiting.done;
  }

  refreshNow(): void {
    Array.from(this.look(true));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.looking;
  }

  idsSince({ revision }: IndexVersion): Change {
    return { runs: this.runs.changedSince(revision), campaigns: this.campaigns.changedSince(revision) };
  }

  changesSince(since: IndexVersion | undefined): LibraryChanges {
    const { runs, campaigns, version } = this;
    const changed = since?.launch === version.launch ? this.idsSince(since) : undefined;
    const unlisted = (ids: string[], journal: Journal<ReadRun> | Journal<ReadCampaign>): string[] =>
      ids.filter((id) => !journal.get(id)?.summary);
    return {
      version,
      runs: newestFirst((changed?.runs ?? runs.ids()).flatMap((id) => runs.get(id)?.summary ?? [])),
      campaigns: newestFirst((changed?.campaigns ?? campaigns.ids()).flatMap((id) => campaigns.get(id)?.summary ?? [])),
      removed: changed
        ? { runs: unlisted(changed.runs, runs), campaigns: unlisted(changed.campaigns, campaigns) }
        : null,
      open: newestFirst(runs.all().flatMap(({ open }) => open ?? [])),
      problems: [...runs.all(), ...campaigns.all()].flatMap(({ problem }) => problem ?? []),
    };
  }

  private nextRevision(): number {
    this.version = { ...this.version, revision: this.version.revision + 1 };
    return this.version.revision;
  }

  private async lookInTurns(): Promise<void> {
    const look = this.look(this.waiting?.thorough ?? false);
    this.waiting = undefined;
    let since = performance.now();
    while (!this.closed && !look.next().done) {
      if (performance.now() - since < TURN_MS) continue;
      await setImmediate();
      since = performance.now();
    }
  }

  /** Yields after each file. */
  private *look(thorough: boolean): Generator<void> {
    const { lab } = this.catalog;
    this.readLabels();
    const present = new Set(lab.runIds());
    const known = this.runs.ids();
    if (this.sweptTo >= known.length) this.sweptTo = 0;
    const swept = new Set(thorough ? known : known.slice(this.sweptTo, (this.sweptTo += ENDED_PER_LOOK)));
    for (const id of new Set([...known, ...present]))
      if (swept.has(id) || !present.has(id) || !this.runs.get(id)?.run) yield this.readRun(id);
    for (const id of new Set([...this.campaigns.ids(), ...lab.campaignIds()])) yield this.readCampaign(id);
  }

  private readLabels(): void {
    const { version, entries } = this.labelStore.read();
    if (version === this.labels.version) return;
    const before = this.labels.byRun;
    const byRun = summarizeLabels(entries);
    this.labels = { version, byRun };
    for (const id of new Set([...before.keys(), ...byRun.keys()])) {
      const read = this.runs.get(id);
      if (read?.run && !isDeepStrictEqual(before.get(id), byRun.get(id)))
        this.runs.set(id, { ...read, summary: summarizeRun(read.run, byRun.get(id)) });
    }
  }

  private readRun(id: string): void {
    const { catalog } = this;
    const known = this.runs.get(id);
    const read = readAgain(known, catalog.lab.runStamp(id), (): Omit<ReadRun, 'stamp'> => {
      const manifest = catalog.manifest(id);
      if (!manifest?.result) return { open: manifest && summarizeOpenRun(manifest), owner: manifest?.owner };
      const run = toRun(manifest, manifest.result, null);
      return { run, summary: summarizeRun(run, this.labels.byRun.get(id)) };
    });
    if (read !== known) this.runs.set(id, read);
  }

  private readCampaign(id: string): void {
    const { lab } = this.catalog;
    const known = this.campaigns.get(id);
    const read = readAgain(known, lab.campaignStamp(id), (): Omit<ReadCampaign, 'stamp'> => {
      const manifest = lab.campaign(id);
      const ended = !manifest || manifest.ended || isGone(manifest.owner);
      return { manifest: manifest && { ...manifest, ended }, owner: ended ? undefined : manifest.owner };
    });
    const manifest = read?.manifest;
    const summed = this.campaigns.revisionOf(id);
    const stale =
      manifest && [...manifest.runs, manifest.source ?? ''].some((run) => this.runs.revisionOf(run) > summed);
    if (read === known && !stale) return;
    const summary = manifest && summarizeCampaign(manifest, (run) => this.runs.get(run)?.run);
    this.campaigns.set(id, read && { ...read, summary });
  }
}

/** What was known, if the file is as it was and its writer lives. Undefined where the file is gone. */
function readAgain<T>(
  known: Read<T> | undefined,
  stamp: string | undefined,
  read: () => T,
): Read<Partial<T>> | undefined {
  if (stamp === undefined) return undefined;
  if (known?.stamp === stamp && !(known.owner && isGone(known.owner))) return known;
  try {
    return { ...read(), stamp };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { stamp, problem: error.message } as Read<Partial<T>>;
  }
}

function newestFirst<T extends { createdAt: string }>(items: T[]): T[] {
  return items.sort((a, b) => (a.createdAt < b.createdAt ? 1 : a.createdAt > b.createdAt ? -1 : 0));
}
