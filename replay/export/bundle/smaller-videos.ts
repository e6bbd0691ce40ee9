import fs from 'node:fs';
import path from 'node:path';
import { probedFfmpeg } from '../../../recorder/video/ffmpeg.ts';
import type { Lab } from '../../../recorder/store/lab.ts';
import { runFfmpeg } from '../run-ffmpeg.ts';

export interface Quality {
  name: string;
  /** About the least share of a recording's bytes that it comes to. */
  share: number;
  args: string[];
}

/** Every frame is kept, at its time: the frame that matters may be any one. */
export const QUALITIES: Quality[] = [
  { name: 'medium', share: 0.1, args: ['-crf', '33'] },
  { name: 'low', share: 0.04, args: ['-crf', '42'] },
  { name: 'the lowest', share: 0, args: ['-crf', '45', '-vf', 'scale=trunc(iw/4)*2:trunc(ih/4)*2'] },
];

/** The videos of a staged lab, each encoded at most once at each quality. */
export class SmallerVideos {
  private readonly lab: Lab;
  private readonly signal: AbortSignal;

  constructor(lab: Lab, signal: AbortSignal) {
    this.lab = lab;
    this.signal = signal;
  }

  /** From each run that has a video to its file. With no quality, as it was recorded. */
  async of(runs: string[], quality?: Quality): Promise<Map<string, string>> {
    const videos = new Map<string, string>();
    for (const id of runs) {
      const video = this.lab.video(id);
      if (video) videos.set(id, quality ? await this.encoded(video, quality) : video);
    }
    return videos;
  }

  /** The video itself where ffmpeg is missing, cannot read it, or makes it no smaller. */
  private async encoded(video: string, { name, args }: Quality): Promise<string> {
    const file = path.join(path.dirname(video), `${name}.mp4`);
    try {
      if (!fs.existsSync(file)) {
        // Of an option that is given twice, the last holds.
        const output = [...(await probedFfmpeg()).output, '-preset', 'veryfast', '-tune', 'animation', '-g', '300'];
        const fragments = ['-frag_duration', '10000000', '-threads', '0'];
        await runFfmpeg(['-i', `file:${video}`, ...output, ...fragments, ...args, `file:${file}`], this.signal);
      }
      return bytesOf([file]) < bytesOf([video]) ? file : video;
    } catch {
      this.signal.throwIfAborted();
      fs.rmSync(file, { force: true });
      return video;
    }
  }
}

export function bytesOf(files: Iterable<string>): number {
  return [...files].reduce((sum, file) => sum + fs.statSync(file).size, 0);
}
