import { Scope, tailOf } from '../../recorder/process/scope.ts';
import { probedFfmpeg } from '../../recorder/video/ffmpeg.ts';
import { unlessAborted } from '../../recorder/waiting.ts';

/** Rejects with the end of what ffmpeg said. */
export async function runFfmpeg(args: string[], signal: AbortSignal): Promise<void> {
  const { path } = await probedFfmpeg();
  const scope = new Scope();
  try {
    const { child, exited } = scope.spawn(path, ['-v', 'error', '-y', ...args], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const errors = tailOf(child.stderr, 400);
    const { code } = await unlessAborted(signal, exited);
    if (code !== 0) throw new Error(`ffmpeg failed: ${errors()}`);
  } finally {
    await scope.close();
  }
}
