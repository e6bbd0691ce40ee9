import { counted } from '../../../core/counted.ts';
import { InputError, messageOf } from '../../../core/errors.ts';
import { formatSize } from '../../../core/file-size.ts';
import { failed, type RunGroup } from '../../../core/groups.ts';
import { visible } from '../../../core/visible.ts';
import { LITTER, ZipReader } from '../../../recorder/import/zip-reader.ts';
import { bundleFiles, unportableNames } from '../bundle/contents.ts';
import { bytesOf, QUALITIES, SmallerVideos } from '../bundle/smaller-videos.ts';
import { writeZip } from '../bundle/write-zip.ts';
import type { ExportFormat, StagedExport, WriteOptions } from '../format.ts';
import { recordingsOf } from '../subject.ts';

export const bundleFormat: ExportFormat = {
  name: 'zip',
  title: 'Bundle',
  about: 'All that another lab needs to play it and replay it.',
  extensions: ['.zip', '.faillab'],
  wholeCampaign: true,
  fitsSize: true,
  async write(staged, file, options) {
    for (const name of unportableNames(staged.lab).filter((each) => !LITTER.test(each)))
      options.note(`Left out the task's file ${visible(name)}: a zip cannot hold that name.`);
    (await writeToFit(staged, file, options)).forEach(options.note);
    try {
      (await ZipReader.open(file)).close();
    } catch (error) {
      throw new InputError(`No lab would import this bundle. ${messageOf(error)} Export less.`);
    }
  },
};

/** Gives up the least that it can: some video quality, then runs that are like another, then more of each. */
async function writeToFit(staged: StagedExport, file: string, options: WriteOptions): Promise<string[]> {
  const { name, maxBytes, signal } = options;
  const smaller = new SmallerVideos(staged.lab, signal);
  const all = recordingsOf(staged, true);
  const selections = selectionsOf(staged, all);
  let least = { bytes: Infinity, video: 0, runs: 0 };
  for (const [index, { recordings, kept }] of selections.entries()) {
    const isLast = index === selections.length - 1;
    const recorded = await smaller.of(recordings);
    const recordedBytes = bytesOf(recorded.values());
    const fewer = all.length - recordings.length;
    const dropped =
      fewer > 0 ? [`Kept ${kept}, and left out ${counted(fewer, 'recording')}. The rates count every run.`] : [];
    const write = (videos: Map<string, string>, notes: string[]): Promise<number> =>
      writeZip(bundleFiles(staged, name, { recordings, videos, dropped: notes }), file, signal);

    const bytes = await write(recorded, dropped);
    if (bytes <= maxBytes) return dropped;
    least = { bytes, video: recordedBytes, runs: recordings.length };
    if (recorded.size === 0) continue;
    const rest = await write(new Map(), dropped);
    least.video = bytes - rest;
    // Encoding is slow, so it is tried only where it may be enough, or at the last to learn what size would do.
    const qualities = QUALITIES.slice(0, index === 0 && !isLast ? 1 : undefined).filter(
      ({ share }) => rest + least.video * share <= maxBytes || (isLast && share === 0),
    );
    for (const quality of qualities) {
      const videos = await smaller.of(recordings, quality);
      const lowered = [...videos].filter(([id, video]) => video !== recorded.get(id)).length;
      if (lowered === 0) continue;
      const sizes = `from ${formatSize(recordedBytes)} to ${formatSize(bytesOf(videos.values()))}`;
      const notes = [...dropped, `Lowered ${counted(lowered, 'video')} to ${quality.name} quality, ${sizes}.`];
      const size = await write(videos, notes);
      if (size <= maxBytes) return notes;
      least = { ...least, bytes: size, video: size - rest };
    }
  }
  const ways = [
    `give --max-size ${formatSize(least.bytes + 100)
      .replace(' bytes', 'B')
      .replace(' ', '')}`,
    'leave out video and pictures with --no-pixels',
    least.runs > 1 && staged.campaign ? 'export a single run' : 'serve a folder with less in it',
  ];
  throw new InputError(
    `The bundle does not fit in ${formatSize(maxBytes)}. At its smallest it takes ${formatSize(least.bytes)}, of which ` +
      `video is ${formatSize(least.video)}. Nothing was written. You can ${ways[0]}, ${ways[1]}, or ${ways[2]}.`,
  );
}

/** Ever fewer recordings. Each selection has the run that the bundle is about. */
function selectionsOf(staged: StagedExport, all: string[]): { recordings: string[]; kept: string }[] {
  const always = recordingsOf(staged);
  const oneOfEach = (groups: RunGroup[]): string[] => [
    ...always,
    ...groups.flatMap(({ runs }) =>
      runs.some((id) => always.includes(id)) ? [] : (runs.find((id) => all.includes(id)) ?? []),
    ),
  ];
  const groups = staged.campaign?.groups ?? [];
  return [
    { recordings: all, kept: 'every run' },
    { recordings: oneOfEach(groups), kept: 'one run of each group' },
    { recordings: oneOfEach(groups.filter(failed)), kept: 'one run of each group that failed' },
  ].filter(({ recordings }, index, selections) => recordings.length !== selections[index - 1]?.recordings.length);
}
