// What stands for the screen in a run that has no video.
import { imageSize } from 'image-size';
import { byTime, type RunEvent } from '../../../core/events.ts';
import type { ContentPart } from '../../../core/model.ts';
import { recentPromptOf, type Recording } from '../../../core/recording.ts';
import { flatten, hasState, type Size, type UiNode } from '../../../core/ui.ts';
import type { BlobStore } from '../../../recorder/store/blobs.ts';
import { escapeHtml } from '../escape-html.ts';
import type { Scene } from './storyboard.ts';

export interface Backdrop {
  size: Size;
  /** One element. */
  html: string;
}

const DRAWN_TYPES = ['png', 'jpg', 'webp', 'gif'];

/** The last screenshot that the agent had by the scene's end, else the boxes of the UI tree. */
export function backdropOf(
  { to, step, snapshot }: Scene,
  recording: Recording,
  blobs: BlobStore,
): Backdrop | undefined {
  const known = byTime(recording.events).filter(({ t }) => t <= Math.max(to, step?.start ?? to));
  for (const event of known.reverse()) {
    const image = partsOf(event, recording).findLast((part) => part.type === 'image');
    const drawn = screenshot(blobs.get(image?.blob ?? ''));
    if (drawn) return drawn;
  }
  const tree = snapshot && recording.tree(snapshot);
  return tree && wireframe(tree, snapshot.viewport);
}

function partsOf(event: RunEvent, recording: Recording): ContentPart[] {
  if (event.type !== 'model.request') return 'content' in event ? event.content : [];
  const parts = recentPromptOf(recording, event)?.messages.flatMap((message) => message.parts) ?? [];
  return parts.flatMap((part) => (part.type === 'tool-result' ? part.content : part.type === 'image' ? part : []));
}

function screenshot(content: Buffer | undefined): Backdrop | undefined {
  if (!content) return undefined;
  try {
    const { width, height, type = '' } = imageSize(content);
    const html = `<img src="data:image/${type};base64,${content.toString('base64')}">`;
    return DRAWN_TYPES.includes(type) && width * height > 0 ? { size: { width, height }, html } : undefined;
  } catch {
    return undefined;
  }
}

function wireframe(root: UiNode, size: Size): Backdrop {
  const shapes = flatten(root)
    .filter((node) => !hasState(node, 'offscreen'))
    .map(({ role, name, value, children, box: { x, y, width, height } }) => {
      const letter = Math.min(height * 0.75, Math.max(size.width, size.height) / 70);
      const words = children?.length ? '' : escapeHtml((value || name).slice(0, (width * 2) / letter));
      const outline = role === 'text' ? '' : `<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`;
      return `${outline}<text x="${x + letter / 4}" y="${y + height / 2}" font-size="${letter}">${words}</text>`;
    });
  return { size, html: `<svg class="boxes" viewBox="0 0 ${size.width} ${size.height}">${shapes.join('')}</svg>` };
}
