import fs from 'node:fs';
import type { Campaign } from '../../../core/campaign.ts';
import { counted } from '../../../core/counted.ts';
import { InputError } from '../../../core/errors.ts';
import { PACKED_TYPE, PAGE_ELEMENTS, PAGE_FILES, type PageIndex } from '../../../core/exported-page.ts';
import { formatSize } from '../../../core/file-size.ts';
import { groupRuns } from '../../../core/groups.ts';
import type { Run } from '../../../core/run.ts';
import { LabelStore } from '../../../recorder/store/labels.ts';
import { Catalog } from '../../catalog.ts';
import type { ExportFormat, StagedExport, WriteOptions } from '../format.ts';
import { Archive, dataElement, type PageFile } from '../page/archive.ts';
import { DOCUMENT_END, documentStart } from '../page/document.ts';
import { jsonFile, recordingFiles, videoFile } from '../page/run-files.ts';

/** Of the size allowed, what is kept back for the index. */
const INDEX_SHARE = 0.01;

export const pageFormat: ExportFormat = {
  name: 'html',
  title: 'Web page',
  about: 'One file that plays in any browser, offline, and takes labels.',
  extensions: ['.html', '.htm'],
  wholeCampaign: true,
  fitsSize: true,
  async write(staged, file, options) {
    const { run, campaign, rates, minimized } = staged;
    const { maxBytes } = options;
    const start = documentStart(campaign ? campaign.tasks.join(', ') : run.task);
    const archive = new Archive();
    const campaigns = resultsIn(staged, archive);
    const room = maxBytes * (1 - INDEX_SHARE) - Buffer.byteLength(start + DOCUMENT_END);
    await addRecordings(staged, archive, room, file, options);
    const index: PageIndex = {
      home: campaign ? { page: 'campaign', id: campaign.id } : { page: 'run', id: run.id },
      minimized: minimized && { id: minimized.id, from: run.id, actions: minimized.actions.length },
      campaigns: [...new Set([...rates.map(({ id }) => id), ...campaigns])],
      ...archive.contents(),
    };
    const indexElement = dataElement(PAGE_ELEMENTS.index, PACKED_TYPE, Buffer.from(JSON.stringify(index)));
    await fs.promises.writeFile(file, [start, ...archive.elements, indexElement, DOCUMENT_END]);
    const { size } = fs.statSync(file);
    if (size > maxBytes)
      throw new InputError(
        `The page takes ${formatSize(size)} with all left out that can be, which is over ${formatSize(maxBytes)}. Allow a larger size (--max-size).`,
      );
  },
};

/** Adds every run's result, the campaigns and the labels. Returns the campaigns' ids. */
function resultsIn({ lab }: StagedExport, archive: Archive): string[] {
  const catalog = new Catalog(lab);
  // A video's path is on this machine, and a link to a campaign that is not here would lead nowhere.
  const portable = (run: Run): Run => ({
    ...run,
    video: null,
    campaign: run.campaign !== null && catalog.isCampaign(run.campaign) ? run.campaign : null,
  });
  const runs = new Map(catalog.runs().items.map((run) => [run.id, portable(run)]));
  const campaigns = catalog.campaigns().items;
  const campaignFile = (campaign: Campaign): PageFile =>
    jsonFile(PAGE_FILES.campaign(campaign.id), {
      campaign: { ...campaign, runs: campaign.runs.map(portable) },
      source: runs.get(campaign.source ?? '') ?? null,
      planned: lab.campaign(campaign.id)?.runs ?? [],
    });
  const labels = jsonFile(PAGE_FILES.labels, new LabelStore(lab.folder).read().entries);
  const results = [...runs].map(([id, run]) => jsonFile(PAGE_FILES.run(id), run));
  archive.add([...results, ...campaigns.map(campaignFile), labels], 'text');
  return campaigns.map(({ id }) => id);
}

/** Adds as much as fits in `room` bytes, the runs that matter most first, and says what did not. */
async function addRecordings(
  { lab, run, campaign, minimized }: StagedExport,
  archive: Archive,
  room: number,
  scratch: string,
  { maxBytes, signal, note }: WriteOptions,
): Promise<void> {
  const members = campaign?.runs ?? [];
  const typical = groupRuns(members).flatMap(({ runs: [first] }) => members.filter(({ id }) => id === first));
  const ordered = new Map([run, minimized ?? run, ...typical, ...members].map((each) => [each.id, each]));
  const dropped = { recording: 0, video: 0, pictures: 0 };
  for (const [id, each] of ordered) {
    signal.throwIfAborted();
    const files = recordingFiles(lab, each);
    if (!files) continue;
    if (!archive.add(files.text, 'text', id === run.id ? Infinity : room)) {
      dropped.recording++;
      continue;
    }
    const video = lab.video(id);
    if (video && !archive.add([await videoFile(id, video, scratch, signal)], 'media', room)) dropped.video++;
    if (!archive.add(files.pictures, 'media', room)) dropped.pictures++;
  }
  for (const [what, count] of Object.entries(dropped))
    if (count > 0) note(`Left out the ${what} of ${counted(count, 'run')}, to fit in ${formatSize(maxBytes)}.`);
}
