import fs from 'node:fs';
import path from 'node:path';
import { imageSize } from 'image-size';
import type { Size } from '../../../core/ui.ts';

const LARGEST_BYTES = 100e6;
const MIMES = new Map(['png', 'jpg', 'webp', 'gif'].map((type) => [type, `image/${type.replace('jpg', 'jpeg')}`]));

export interface Picture extends Size {
  data: Buffer;
  mime: string;
}

/** Undefined where the bytes are no picture. */
export function pictureOf(data: Buffer): Picture | undefined {
  try {
    const { type = '', width, height } = imageSize(data);
    const mime = MIMES.get(type);
    return mime && width > 0 && height > 0 ? { data, mime, width, height } : undefined;
  } catch {
    return undefined;
  }
}

export function inlinePicture(base64: string): Picture | undefined {
  return pictureOf(Buffer.from(base64.replace(/^data:[^,]*,/, ''), 'base64'));
}

/** A log may name any path, so a name counts only where it leads, links and all, to a file in the folder. */
export function fileWithin(folder: string, name: string): string | undefined {
  try {
    const root = path.join(fs.realpathSync(folder), path.sep);
    const named = path.join(root, name.replaceAll('\\', '/'));
    const file = named.startsWith(root) ? fs.realpathSync(named) : '';
    return file.startsWith(root) && fs.statSync(file).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

/** The first of the names that is a picture in the folder. */
export function pictureWithin(folder: string, ...names: string[]): Picture | undefined {
  for (const name of names) {
    const file = fileWithin(folder, name);
    try {
      const picture = file && fs.statSync(file).size <= LARGEST_BYTES && pictureOf(fs.readFileSync(file));
      if (picture) return picture;
    } catch {
      // One that cannot be read is reported as missing.
    }
  }
  return undefined;
}
