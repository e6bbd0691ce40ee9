import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import { imageSize } from 'image-size';
import type { Size } from '../../core/ui.ts';
import type { Rewriter } from './rewriter.ts';

const BLOB_REFERENCE = /,?(?:"(\w+)":)?"([\da-f]{64})"/g;
const MAX_UNPACKED_BYTES = 256 << 20;
const PICTURE =
  /^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP|BM.{4}\0{4}|\0\0\x01\0|II\*\0|MM\0\*|.{4}ftyp|\x1aE\xdf\xa3)/s; // oxlint-disable-line no-control-regex
const ARCHIVE = /^(?:PK\x03\x04|%PDF|7z\xbc\xaf|\xfd7zXZ|BZh|\(\xb5\/\xfd|Rar!)/; // oxlint-disable-line no-control-regex

/** Every string of a JSON text that may name a blob, with the key that it stands under. */
export function blobsIn(json: string): { id: string; key: string | undefined }[] {
  return [...json.matchAll(BLOB_REFERENCE)].map(({ 1: key, 2: id = '' }) => ({ id, key }));
}

/** With other ids. A field whose blob maps to null goes. */
export function withBlobs(json: string, ids: ReadonlyMap<string, string | null>): string {
  return json.replace(BLOB_REFERENCE, (whole, _key, id: string, offset: number) => {
    const now = ids.get(id);
    if (now !== null) return whole.replace(id, now ?? id);
    return json[offset] === ',' ? '' : whole.replace(`"${id}"`, 'null');
  });
}

/** An image or a film. SVG is text, and is redacted as such. */
export function isPicture(content: Buffer): boolean {
  return PICTURE.test(content.toString('latin1', 0, 16));
}

export function pictureSize(content: Buffer): (Size & { type?: string }) | undefined {
  try {
    return imageSize(content);
  } catch {
    return undefined;
  }
}

/** Its text is packed in a way that is not looked into. */
export function isArchive(content: Buffer): boolean {
  return ARCHIVE.test(content.toString('latin1', 0, 8));
}

/** Changes the text of some bytes, be it UTF-8, UTF-16, gzipped or strewn among other bytes. */
export function mapText(content: Buffer, map: (text: string, isText: boolean) => string): Buffer {
  const through = (text: string, isText: boolean, encode: (text: string) => Buffer): Buffer => {
    const mapped = map(text, isText);
    return mapped === text ? content : encode(mapped);
  };
  const [first, second] = content;
  const unpacked = first === 0x1f && second === 0x8b ? gunzipped(content) : undefined;
  if (unpacked) {
    const mapped = mapText(unpacked, map);
    return mapped === unpacked ? content : zlib.gzipSync(mapped);
  }
  const big = first === 0xfe && second === 0xff;
  if (content.length % 2 === 0 && (big || (first === 0xff && second === 0xfe))) {
    const ordered = (bytes: Buffer): Buffer => (big ? Buffer.from(bytes).swap16() : bytes);
    return through(ordered(content).toString('utf16le'), true, (text) => ordered(Buffer.from(text, 'utf16le')));
  }
  if (isUtf8(content)) return through(content.toString(), true, (text) => Buffer.from(text));
  // Text in an older encoding, or a form with a file in it.
  const isText = !content.subarray(0, 200).includes(0) && !isPicture(content);
  return through(content.toString('latin1'), isText, (text) => Buffer.from(text.replaceAll('•', '*'), 'latin1'));
}

/** `streamed`: it may be a stream, even where it is one JSON document. */
export function rewritten(
  rewriter: Rewriter,
  content: Buffer,
  streamed: boolean,
): { content: Buffer; names: string[] } {
  let names: string[] = [];
  const mapped = mapText(content, (text, isText) => {
    const result = rewrittenText(rewriter, text, isText, streamed);
    names = result.names;
    return result.text;
  });
  return { content: mapped, names };
}

export function rewrittenText(
  rewriter: Rewriter,
  text: string,
  isText: boolean,
  streamed: boolean,
): ReturnType<Rewriter['text']> {
  if (!isText) return rewriter.text(text, { opaque: true });
  return streamed ? rewriter.body(text) : rewriter.text(text);
}

/** As the blob store wants it: text is stored in chunks that prompts share. */
export function storable(content: Buffer): string | Buffer {
  return isUtf8(content) ? content.toString() : content;
}

function gunzipped(content: Buffer): Buffer | undefined {
  try {
    return zlib.gunzipSync(content, { maxOutputLength: MAX_UNPACKED_BYTES, finishFlush: zlib.constants.Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}
