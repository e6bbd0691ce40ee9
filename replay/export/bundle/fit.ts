import { counted } from '../../../core/counted.ts';
import { InputError } from '../../../core/errors.ts';
import { formatSize } from '../../../core/file-size.ts';
import { failed, type RunGroup } from '../../../core/groups.ts';
import type { StagedExport, WriteOptions } from '../format.ts';
import { recordingsOf } from '../subject.ts';
import { bundleFiles, type Choice } from './contents.ts';
import { SmallerScreenshots } from './smaller-screenshots.ts';
import { bytesOf, QUALITIES, SmallerVideos, type Quality } from './smaller-videos.ts';
import { writeZip } from './write-zip.ts';

interface Selection {
  recordings: string[];
  dropped: string[];
}

/** What is given up of a selection's quality. */
interface Loss {
  video?: Quality;
  jpeg: boolean;
}

/** The least first. While there are runs that are like another, it goes no further than medium. */
const MILD_LOSSES: Loss[] = [{ video: QUALITIES[0], jpeg: false }, { jpeg: true }, { video: QUALITIES[0], jpeg: true }];
const LOSSES: Loss[] = [...MILD_LOSSES, ...QUALITIES.slice(1).map((video) => ({ video, jpeg: true }))];
/** About the least share of a PNG's bytes that its JPEG comes to. */
const JPEG_SHARE = 0.05;

/** Gives up the least that it can: some quality, then runs that are like another, then more of each. Says what it did. */
export async function writeToFit(staged: StagedExport, file: string, options: WriteOptions): Promise<string[]> {
  const { name, maxBytes, signal } = options;
  const [videos, screenshots] = [new SmallerVideos(staged.lab, signal), new SmallerScreenshots(staged.lab, signal)];
  const selections = selectionsOf(staged);
  let bytes = 0;
  const fits = async (choice: Choice): Promise<boolean> =>
    (bytes = await writeZip(bundleFiles(staged, name, choice), file, signal)) <= maxBytes;

  for (const [index, { recordings, dropped }] of selections.entries()) {
    const recorded = await videos.of(recordings);
    if (await fits({ recordings, videos: recorded, dropped })) return dropped;
    const [whole, videoBytes] = [bytes, bytesOf(recorded.values())];
    const pngBytes = [...screenshots.find(recordings).values()].reduce((sum, size) => sum + size, 0);
    const isLast = index === selections.length - 1;
    for (const loss of index === 0 && !isLast ? MILD_LOSSES : LOSSES) {
      const saving = videoBytes * (1 - (loss.video?.share ?? 1)) + (loss.jpeg ? pngBytes * (1 - JPEG_SHARE) : 0);
      // Encoding is slow, so it is tried only where it may be enough, or at the last to learn what size would do.
      if (whole - saving > maxBytes && !(isLast && loss === LOSSES.at(-1))) continue;
      const lower = await videos.of(recordings, loss.video);
      const lowered = [...lower].filter(([id, video]) => video !== recorded.get(id)).length;
      const { events, count = 0 } = loss.jpeg && pngBytes > 0 ? await screenshots.of(recordings) : {};
      const sizes = `from ${formatSize(videoBytes)} to ${formatSize(bytesOf(lower.values()))}`;
      const notes = [
        ...dropped,
        ...(lowered > 0 ? [`Lowered ${counted(lowered, 'video')} to ${loss.video?.name} quality, ${sizes}.`] : []),
        ...(count > 0 ? [`Saved ${counted(count, 'screenshot')} that the agent saw as JPEG, and not as PNG.`] : []),
      ];
      if (lowered + count > 0 && (await fits({ recordings, videos: lower, events, dropped: notes }))) return notes;
    }
  }
  throw tooLarge(staged, bytes, maxBytes, selections.at(-1)?.recordings ?? []);
}

function tooLarge(staged: StagedExport, bytes: number, maxBytes: number, recordings: string[]): InputError {
  // With room for the notes of another try.
  const enough = formatSize(Math.max(1e3, bytes + 200)).replace(' ', '');
  const ways = [
    `allow ${enough} (--max-size ${enough})`,
    ...(recordings.some((id) => staged.lab.video(id)) ? ['leave out video and pictures (--no-pixels)'] : []),
    recordings.length > 1 && staged.campaign ? 'export a single run' : 'serve a folder with less in it',
  ];
  return new InputError(
    `The bundle does not fit in ${formatSize(maxBytes)}: at its smallest it takes ${formatSize(bytes)}. ` +
      `Nothing was written. You can ${new Intl.ListFormat('en', { type: 'disjunction' }).format(ways)}.`,
  );
}

/** Ever fewer recordings. Each selection has the run that the bundle is about. */
function selectionsOf(staged: StagedExport): Selection[] {
  const [always, all] = [recordingsOf(staged), recordingsOf(staged, true)];
  const oneOfEach = (groups: RunGroup[], kept: string): Selection => {
    const others = groups.flatMap(({ runs }) =>
      runs.some((id) => always.includes(id)) ? [] : (runs.find((id) => all.includes(id)) ?? []),
    );
    const fewer = counted(all.length - always.length - others.length, 'recording');
    const dropped = [`Kept ${kept}, and left out ${fewer}. The rates count every run.`];
    return { recordings: [...always, ...others], dropped };
  };
  const groups = staged.campaign?.groups ?? [];
  return [
    { recordings: all, dropped: [] },
    oneOfEach(groups, 'one run of each group'),
    oneOfEach(groups.filter(failed), 'one run of each group that failed'),
  ].filter(({ recordings }, index, selections) => recordings.length !== selections[index - 1]?.recordings.length);
}
