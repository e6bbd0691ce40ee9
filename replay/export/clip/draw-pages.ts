import type { Size } from '../../../core/ui.ts';
import { Scope } from '../../../recorder/process/scope.ts';
import { launchChromium } from '../../../recorder/surfaces/web/chromium.ts';
import { unlessAborted } from '../../../recorder/waiting.ts';

/**
 * Each page as a PNG that is clear where the page draws nothing. Chromium shapes any script, wraps lines and falls back
 * from font to font, none of which an ffmpeg can be counted on for.
 */
export async function drawPages(pages: string[], size: Size, signal: AbortSignal): Promise<Buffer[]> {
  const scope = new Scope();
  return unlessAborted(signal, draw(pages, size, scope)).finally(() => scope.close());
}

async function draw(pages: string[], size: Size, scope: Scope): Promise<Buffer[]> {
  const { pipe } = await launchChromium({ scope, viewport: size, args: [], onError: () => {} });
  const { targetId } = await pipe.root.send('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await pipe.root.send('Target.attachToTarget', { targetId, flatten: true });
  const tab = pipe.session(sessionId);
  await tab.send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 1, mobile: false });
  await tab.send('Emulation.setDefaultBackgroundColorOverride', { color: { r: 0, g: 0, b: 0, a: 0 } });
  const pictures: Buffer[] = [];
  for (const html of pages) {
    await tab.send('Page.setDocumentContent', { frameId: targetId, html });
    const expression = 'Promise.allSettled([...document.images].map((image) => image.decode()))';
    await tab.send('Runtime.evaluate', { expression, awaitPromise: true });
    const { data } = await tab.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true });
    pictures.push(Buffer.from(data, 'base64'));
  }
  return pictures;
}
