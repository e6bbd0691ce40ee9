import { type BrowserContext, type Frame } from '@playwright/test';

/** Of every open tab. */
export async function shownFrames(context: BrowserContext): Promise<Frame[]> {
  const frames = context.pages().map((page) => page.mainFrame());
  if (frames.length === 0) throw new Error('Every tab has closed.');
  for (const frame of frames)
    for (const child of frame.childFrames()) if (await (await child.frameElement()).isVisible()) frames.push(child);
  return frames;
}
