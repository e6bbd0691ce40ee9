import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import zlib from 'node:zlib';
import yauzl from 'yauzl';
import { InputError, messageOf } from '../../core/errors.ts';
import { formatSize } from '../../core/file-size.ts';
import { visible } from '../../core/visible.ts';

export const ZIP_LIMITS = {
  entries: 500_000,
  entryBytes: 1e9,
  totalBytes: 8e9,
  /** Past `freeBytes`, a zip may unpack to this many times its own size. */
  ratio: 200,
  freeBytes: 250e6,
};

/** What Finder and Explorer add to a folder. */
export const LITTER = /(^|\/)(__MACOSX\/|(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)$)/i;
const FILE_TYPE = { mask: 0o170000, file: 0o100000, folder: 0o040000, link: 0o120000 };
const AGAIN = 'Download or copy it again';

export interface ZipEntry {
  /** With `/` between folders, and without any folder that wraps the whole zip. It cannot lead outside. */
  name: string;
  size: number;
}

/** Why a name may not be used as a path within a folder, if it may not. */
export function pathProblem(name: string): string | undefined {
  if (/^(\/|[a-z]:)/i.test(name) || name.split(/[/\\]/).includes('..')) return 'leads outside its folder';
  return /[\0\\]/.test(name) || name.split('/').some((part) => part === '' || part === '.')
    ? 'is not a plain path'
    : undefined;
}

/** A zip from elsewhere. Opening it checks every name and size, and unpacks nothing. Each refusal is an `InputError`. */
export class ZipReader {
  readonly entries: ZipEntry[];
  /** The folders that wrap the whole zip, with a `/` after each. */
  readonly wrapper: string;
  private readonly zip: yauzl.ZipFile;
  private readonly descriptor: number;
  private readonly byName: Map<string, yauzl.Entry>;

  private constructor(zip: yauzl.ZipFile, descriptor: number, all: Map<string, yauzl.Entry>) {
    this.wrapper = wrapperOf([...all.keys()]);
    const byName = new Map([...all].map(([name, entry]) => [name.slice(this.wrapper.length), entry]));
    this.zip = zip;
    this.descriptor = descriptor;
    this.byName = byName;
    this.entries = [...byName].map(([name, entry]) => ({ name, size: entry.uncompressedSize }));
  }

  /** The caller closes it. */
  static async open(file: string): Promise<ZipReader> {
    const descriptor = fs.openSync(file, 'r');
    let zip: yauzl.ZipFile | undefined;
    try {
      zip = await yauzl.fromFdPromise(descriptor, { decodeStrings: false });
      return new ZipReader(zip, descriptor, await checkedEntries(zip));
    } catch (error) {
      if (zip) zip.close();
      else fs.closeSync(descriptor);
      if (error instanceof InputError) throw error;
      throw new InputError(
        /signature not found/.test(messageOf(error))
          ? `This zip is cut off: the list of files that should end it is not there. ${AGAIN}.`
          : `This zip is damaged (${messageOf(error)}). ${AGAIN}.`,
      );
    }
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  /** No more is ever unpacked than the size that was listed. */
  async read(name: string): Promise<Buffer> {
    const entry = this.byName.get(name);
    if (!entry) throw new InputError(`This zip lacks ${visible(name)}. Ask for a whole copy.`);
    const damaged = (how: string): InputError =>
      new InputError(`This zip is damaged: ${visible(name)} ${how}. ${AGAIN}.`);
    let data: Buffer;
    try {
      const { fileDataStart } = await this.zip.readLocalFileHeaderPromise(entry, { minimal: true });
      data = Buffer.alloc(entry.compressedSize);
      fs.readSync(this.descriptor, data, 0, data.length, fileDataStart);
      if (entry.compressionMethod !== 0 && data.length > 0)
        data = zlib.inflateRawSync(data, { maxOutputLength: entry.uncompressedSize + 1 });
    } catch (error) {
      throw damaged(error instanceof RangeError ? 'is larger than it is listed as' : 'cannot be unpacked');
    }
    if (data.length !== entry.uncompressedSize || zlib.crc32(data) !== entry.crc32)
      throw damaged('does not match its checksum');
    return data;
  }

  close(): void {
    this.zip.close();
  }
}

async function checkedEntries(zip: yauzl.ZipFile): Promise<Map<string, yauzl.Entry>> {
  const refuse = (why: string): never => {
    throw new InputError(`This zip is refused: ${why}.`);
  };
  if (zip.entryCount > ZIP_LIMITS.entries)
    refuse(`it has ${zip.entryCount} files, and the limit is ${ZIP_LIMITS.entries}`);
  const most = Math.min(ZIP_LIMITS.totalBytes, Math.max(ZIP_LIMITS.freeBytes, zip.fileSize * ZIP_LIMITS.ratio));
  const entries = new Map<string, yauzl.Entry>();
  let [packed, unpacked] = [0, 0];
  for await (const entry of zip.eachEntry()) {
    const written = nameOf(entry);
    const name = written.replace(/\/$/, '');
    if (name === '') continue;
    const shown = `"${visible(written)}"`;
    const problem = pathProblem(name);
    if (problem) refuse(`its entry ${shown} ${problem}`);
    const type = (entry.externalFileAttributes >>> 16) & FILE_TYPE.mask;
    if (![0, FILE_TYPE.file, FILE_TYPE.folder].includes(type))
      refuse(`its entry ${shown} is ${type === FILE_TYPE.link ? 'a link' : 'a device or a pipe'}, and not a file`);
    if (written !== name || type === FILE_TYPE.folder || LITTER.test(name)) continue;
    if (entries.has(name)) refuse(`it has two entries named ${shown}`);
    if (entry.isEncrypted()) refuse('it has a password. Unpack it, and zip it again without one');
    if (!entry.canDecodeFileData())
      refuse(`${shown} is packed by method ${entry.compressionMethod}. Zip it again with Deflate`);
    packed += entry.compressedSize;
    unpacked += entry.uncompressedSize;
    if (packed > zip.fileSize) refuse('its entries overlap, as those of a zip bomb do');
    if (unpacked > most)
      refuse(
        `it would unpack to more than ${formatSize(most)}, the limit for a zip of ${formatSize(zip.fileSize)}. It may be a zip bomb`,
      );
    if (Math.max(entry.uncompressedSize, entry.compressedSize) > ZIP_LIMITS.entryBytes)
      refuse(`${shown} is over ${formatSize(ZIP_LIMITS.entryBytes)}, the limit for one file`);
    entries.set(name, entry);
  }
  return entries;
}

/** Finder writes UTF-8 without saying so, Windows may write backslashes, and tar starts each name with `./`. */
function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: yauzl.Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? 0x800 : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false).replace(/^(\.\/)+/, '');
}

/** Zipping a folder, and not what is in it, puts its name before every other. */
function wrapperOf(names: string[]): string {
  let wrapper = names[0]?.replace(/[^/]+$/, '') ?? '';
  for (const name of names) while (!name.startsWith(wrapper)) wrapper = wrapper.replace(/[^/]+\/$/, '');
  return wrapper;
}
