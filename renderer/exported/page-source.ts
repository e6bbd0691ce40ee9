import type { RunEvent } from '../../core/events.ts';
import { PAGE_FILES } from '../../core/exported-page.ts';
import { entriesFor } from '../../core/labels/blind.ts';
import type { Entry } from '../../core/labels/entry.ts';
import { ledgerOf } from '../../core/labels/ledger.ts';
import type { Run } from '../../core/run.ts';
import type { StepReading } from '../../core/step-reading.ts';
import type { CampaignDetail, Library, RunDetail } from '../../server/api.ts';
import type { Calls, InputOf, ResultOf } from '../../server/calls.ts';
import type { DataSource } from '../data/source.ts';
import icon from '../public/icon.svg?raw';
import stage from '../public/stage.html?raw';
import type { PageFiles } from './page-files.ts';
import type { ReaderLabels } from './reader-labels.ts';

type Answers = { [Name in keyof Calls]?: (input: InputOf<Calls[Name]>) => Promise<ResultOf<Calls[Name]>> };

/** The stage inherits the page's policy, which allows no network. This takes away the viewer's own scripts too. */
const STAGE_POLICY = `<meta http-equiv="Content-Security-Policy" content="script-src 'none'; media-src 'none'" />`;

export const ICON = `data:image/svg+xml,${encodeURIComponent(icon)}`;

/** What the browser keeps for this page goes under this name, so a newer export of the same run finds it. */
export function storageName({ index }: PageFiles): string {
  return `exported:${index.home.id}`;
}

/** Answers from the files inside this page. */
export function pageSource(files: PageFiles, reader: ReaderLabels): DataSource {
  const videos = new Map<string, string>();
  const blob = (id: string): Promise<Blob> => files.read(PAGE_FILES.blob(id), 'This was left out of the export.');
  const campaign = (id: string): Promise<CampaignDetail> =>
    files.json(PAGE_FILES.campaign(id), `Campaign ${id} is not part of this export.`);
  const library = async (): Promise<Library> => {
    const details = await Promise.all(files.index.campaigns.map(campaign));
    const campaigns = details.map((detail) => ({ ...detail.campaign, runs: detail.campaign.runs.map(({ id }) => id) }));
    return { runs: [], open: [], campaigns, problems: [] };
  };
  const answers: Answers = {
    libraryChanges: async () => ({ ...(await library()), version: { launch: '', revision: 0 }, removed: null }),
    async stepReadings({ run, from, count }) {
      const readings = await files.json<StepReading[]>(PAGE_FILES.readings(run), `Run ${run} has no steps here.`);
      return readings.filter(({ step }) => step >= from && step < from + count);
    },
    promptEnd: (prompt) => files.json(PAGE_FILES.blob(prompt.blob), 'This prompt was left out of the export.'),
    async labelEntries({ annotator, blind }) {
      const exported = await files.json<Entry[]>(PAGE_FILES.labels, 'The labels were left out of the export.');
      return { entries: entriesFor(ledgerOf([...exported, ...reader.value.entries]), annotator, blind), problems: [] };
    },
    saveLabelEntries: ({ entries }) => reader.keep(entries),
  };
  return {
    inline: { icon: ICON, stage: stage.replace('<head>', `<head>${STAGE_POLICY}`) },
    lab: () => Promise.resolve({ folder: storageName(files) }),
    library,
    run: (id) => runIn(files, id),
    campaign,
    blob,
    videoUrl(run) {
      const url = videos.get(run) ?? URL.createObjectURL(files.media(PAGE_FILES.video(run), 'video/mp4'));
      videos.set(run, url);
      return url;
    },
    call(name, ...[input]) {
      const answer = answers[name] as ((input: unknown) => Promise<never>) | undefined;
      return answer?.(input) ?? Promise.reject(new Error('An exported page cannot do this. Open the run in the app.'));
    },
    watch: (watcher) => watcher.changed(),
    listen: () => () => {},
  };
}

async function runIn(files: PageFiles, id: string): Promise<RunDetail> {
  const lacking = `Run ${id} is not part of this export.`;
  const run = await files.json<Run>(PAGE_FILES.run(id), lacking);
  const recorded = files.has(PAGE_FILES.events(id));
  const events = recorded ? await files.json<RunEvent[]>(PAGE_FILES.events(id), lacking) : [];
  if (files.has(PAGE_FILES.video(id))) return { run: { ...run, video: PAGE_FILES.video(id) }, events };
  const leftOut = [
    ...(recorded ? [] : ['This export holds how the run ended, and not its steps or its video.']),
    ...(events.some(({ type }) => type === 'video') ? ['The video was left out of this export.'] : []),
  ];
  return { run: { ...run, warnings: [...leftOut, ...run.warnings] }, events };
}
