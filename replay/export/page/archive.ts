import zlib from 'node:zlib';
import { MEDIA_TYPE, PACKED_TYPE, PAGE_ELEMENTS, type PageIndex, type Slice } from '../../../core/exported-page.ts';

/** Parts with the same key have the same content, and are stored once. */
export interface Part {
  key: string;
  read(): Buffer;
}

export interface PageFile {
  name: string;
  parts: Part[];
}

/** Text is compressed together up to this size, so that showing one step does not unpack a whole run. */
const BLOCK_BYTES = 2 << 20;

/** Base64 cannot end its element or open a comment, whatever it stands for. */
export function dataElement(id: string, type: string, content: Buffer): string {
  const stored = type === PACKED_TYPE ? zlib.gzipSync(content) : content;
  return `<script type="${type}" id="${id}">${stored.toString('base64')}</script>\n`;
}

/** The files inside an exported page, as the elements that hold them. */
export class Archive {
  readonly elements: string[] = [];
  bytes = 0;
  private readonly slices: Slice[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly files: PageIndex['files'] = {};

  /** Adds all of the files, or none where they would take the archive past `maxBytes`. Returns whether it did. */
  add(files: PageFile[], kind: 'text' | 'media', maxBytes = Infinity): boolean {
    const elements: string[] = [];
    const slices = new Map<string, Slice>();
    let [block, length, bytes] = [[] as Buffer[], 0, this.bytes];
    const seal = (): void => {
      const id = PAGE_ELEMENTS.block(this.elements.length + elements.length);
      const element = dataElement(id, kind === 'text' ? PACKED_TYPE : MEDIA_TYPE, Buffer.concat(block));
      elements.push(element);
      [block, length, bytes] = [[], 0, bytes + element.length];
    };
    for (const part of files.flatMap(({ parts }) => parts)) {
      if (this.numbers.has(part.key) || slices.has(part.key)) continue;
      const content = part.read();
      slices.set(part.key, [this.elements.length + elements.length, length, (length += content.length)]);
      block.push(content);
      if (kind === 'media' || length >= BLOCK_BYTES) seal();
      if (bytes > maxBytes) return false;
    }
    if (block.length > 0) seal();
    if (elements.length > 0 && bytes > maxBytes) return false;

    this.bytes = bytes;
    this.elements.push(...elements);
    for (const [key, slice] of slices) this.numbers.set(key, this.slices.push(slice) - 1);
    for (const { name, parts } of files) this.files[name] = parts.map(({ key }) => this.numbers.get(key) ?? 0);
    return true;
  }

  contents(): Pick<PageIndex, 'slices' | 'files'> {
    return { slices: this.slices, files: this.files };
  }
}
