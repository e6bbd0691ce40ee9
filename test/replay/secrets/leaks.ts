// A search for secrets that shares no code with the redaction that it checks.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { decodeHTML } from 'entities';
import yauzl from 'yauzl';
import { findFfmpeg } from '../../../recorder/programs.ts';

const MEDIA = /^(\x89PNG|\xff\xd8\xff|.{4}ftyp)/s;
/** Fields that hold a text a piece at a time: keys, a stream's deltas, output. */
const PIECES = [
  /"phase":"down","key":"(.)"/g,
  /"type":"keyDown".*?"text":"(.)"/g,
  /"(?:arguments|content)":"((?:[^"\\]|\\.)*)"/g,
  /"stream":"std(?:out|err)","text":"((?:[^"\\]|\\.)*)"/g,
];

export interface Unpacked {
  texts: string[];
  /** Videos and pictures. */
  media: Buffer[];
}

/** All that a file or a folder holds, once every archive in it is unpacked and every encoding undone. */
export async function unpacked(file: string): Promise<Unpacked> {
  const [texts, media] = [new Set<string>(), new Map<string, Buffer>()];
  const visit = async (content: Buffer, depth: number): Promise<void> => {
    const raw = content.toString('latin1');
    if (texts.has(raw) || depth > 6) return;
    texts.add(raw);
    if (MEDIA.test(raw.slice(0, 8))) return void media.set(raw, content);
    if (raw.startsWith('PK\x03\x04')) {
      for (const entry of await unzipped(content)) await visit(entry, depth);
      return;
    }
    const inflated = attempt(() => zlib.gunzipSync(content)) ?? attempt(() => zlib.inflateSync(content.subarray(1)));
    if (inflated) return visit(inflated, depth);
    // The lab's own form of a blob that does not compress.
    if (raw.startsWith('R') && MEDIA.test(raw.slice(1, 9))) return visit(content.subarray(1), depth);
    const text = content.toString();
    texts.add(text);
    if (raw.includes('\0') || text.includes('\ufffd')) return;
    const joined = PIECES.map((pattern) => [...text.matchAll(pattern)].map(([, piece]) => piece).join(''));
    for (const form of [decoded(text), ...joined]) await visit(Buffer.from(form), depth + 1);
    for (const [run] of text.matchAll(/[\w+/-]{16,}/g))
      for (const shift of run.length > 2000 ? [0] : [0, 1, 2, 3])
        if (/[A-Z]/.test(run)) await visit(Buffer.from(run.slice(shift), 'base64'), depth + 1);
  };
  const names = fs.statSync(file).isDirectory() ? fs.readdirSync(file, { recursive: true, encoding: 'utf8' }) : [''];
  for (const name of names) {
    texts.add(name);
    if (fs.statSync(path.join(file, name)).isFile()) await visit(fs.readFileSync(path.join(file, name)), 0);
  }
  return { texts: [...texts], media: [...media.values()] };
}

/** The names of the secrets of which the whole is there, or either half of a long one. */
export function leaksIn({ texts }: Unpacked, secrets: Record<string, string>): string[] {
  return Object.entries(secrets).flatMap(([name, value]) => {
    const half = Math.max(8, Math.ceil(value.length / 2));
    const forms = [value.slice(0, half), value.slice(-half)];
    return texts.some((text) => forms.some((form) => text.includes(form))) ? name : [];
  });
}

/** How many pixels are magenta in all the frames of a video or a picture. Test pages write their secrets in it. */
export function magentaIn(content: Buffer, folder: string): number {
  const file = path.join(folder, 'media');
  fs.writeFileSync(file, content);
  const args = ['-v', 'error', '-i', file, '-fps_mode', 'passthrough', '-vf', 'scale=iw/2:-2', '-pix_fmt', 'rgb24'];
  const { stdout, stderr } = spawnSync(findFfmpeg()!, [...args, '-f', 'rawvideo', '-'], { maxBuffer: 2 ** 30 });
  if (stdout.length === 0) throw new Error(`No frame could be read: ${stderr}`);
  let count = 0;
  for (let at = 0; at < stdout.length; at += 3)
    if (stdout[at] > 190 && stdout[at + 1] < 80 && stdout[at + 2] > 190) count++;
  return count;
}

function decoded(text: string): string {
  const unescaped = text
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\(["\\/'n])/g, (_, character) => (character === 'n' ? '\n' : character));
  return decodeHTML(unescaped.replace(/(?:%[\dA-F]{2})+/gi, (run) => unescape(run)));
}

async function unzipped(content: Buffer): Promise<Buffer[]> {
  const zip = await promisify<Buffer, yauzl.Options, yauzl.ZipFile>(yauzl.fromBuffer)(content, { autoClose: false });
  const entries: yauzl.Entry[] = [];
  await new Promise((resolve, reject) =>
    zip
      .on('entry', (each) => entries.push(each))
      .on('end', resolve)
      .on('error', reject),
  );
  const open = promisify<yauzl.Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip));
  const files: Buffer[] = [];
  for (const entry of entries) files.push(Buffer.from(entry.fileName), await buffer(await open(entry)));
  return files;
}

function attempt<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}
