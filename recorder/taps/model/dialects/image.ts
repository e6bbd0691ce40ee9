import { imageSize } from 'image-size';
import type { ContentPart } from '../../../../core/model.ts';
import type { RequestContext } from './dialect.ts';
import { string } from './json.ts';

export function inlineImage(base64: unknown, mime: unknown, { put }: RequestContext): ContentPart {
  const bytes = Buffer.from(string(base64) ?? '', 'base64');
  return { type: 'image', blob: put(bytes), mime: string(mime), ...sizeOf(bytes) };
}

/** A `data:` URL is stored; any other is kept as a link. */
export function imageAt(address: unknown, context: RequestContext): ContentPart {
  const url = string(address);
  const [head, mime] = /^data:([^;,]*)[^,]*;base64,/.exec(url ?? '') ?? [];
  return url && head ? inlineImage(url.slice(head.length), mime, context) : { type: 'image', url };
}

function sizeOf(bytes: Buffer): { width?: number; height?: number } {
  try {
    const { width, height } = imageSize(bytes);
    return Number.isFinite(width) && Number.isFinite(height) ? { width, height } : {};
  } catch {
    // The bytes are evidence even where they are no picture.
    return {};
  }
}
