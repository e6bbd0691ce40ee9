import { spawnSync } from 'node:child_process';
import { findFfmpeg } from '../../recorder/programs.ts';

/** Decodes a video: each frame's time, and whether it is light or dark. */
export function framesOf(file: string) {
  const args = ['-i', file, '-vf', 'scale=16:16,showinfo', '-f', 'null', '-'];
  const { stderr } = spawnSync(findFfmpeg()!, args, { encoding: 'utf8', maxBuffer: 1 << 26 });
  return [...stderr.matchAll(/pts_time:([\d.]+).*?mean:\[(\d+)/gs)].map(([, seconds, mean]) => ({
    ms: Number(seconds) * 1000,
    bright: Number(mean) > 128,
  }));
}
