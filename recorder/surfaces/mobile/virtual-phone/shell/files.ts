import { posix } from 'node:path';

export const MAX_BYTES = 256 << 20;
const WRITABLE = ['/storage/emulated/0', '/data/local/tmp'];
const FOLDERS = ['DCIM', 'Documents', 'Download', 'Movies', 'Music', 'Pictures'].map((name) => `/sdcard/${name}`);
const SHARED_STORAGE = /^(\/mnt)?\/sdcard(?=\/|$)|^\/storage\/self\/primary(?=\/|$)/;
const FOLDER_MODE = 0o040771;
const FILE_MODE = 0o100660;

export interface Entry {
  mode: number;
  size: number;
  /** In seconds since 1970. */
  modified: number;
  /** A folder has none. */
  content?: Buffer;
}

export class FileError extends Error {
  readonly reason: string;

  constructor(path: string, reason: string) {
    super(`${path}: ${reason}`);
    this.reason = reason;
  }
}

/** The phone's storage, which is all in memory. */
export class Files {
  private readonly entries = new Map<string, Entry>();

  constructor() {
    for (const folder of [...WRITABLE, ...FOLDERS]) {
      for (const path of lineageOf(resolve(folder))) this.entries.set(path, newFolder());
    }
    // So that it is listed. Every look-up of it leads to the shared storage.
    this.entries.set('/sdcard', newFolder());
  }

  find(path: string): Entry | undefined {
    return this.entries.get(resolve(path));
  }

  isFolder(path: string): boolean {
    return this.find(path)?.mode === FOLDER_MODE;
  }

  namesIn(folder: string): string[] {
    const parent = resolve(folder);
    const inside = [...this.entries.keys()].filter((path) => path !== '/' && posix.dirname(path) === parent);
    return inside.map((path) => posix.basename(path)).sort();
  }

  read(path: string): Buffer {
    const entry = this.find(path);
    if (!entry?.content) throw new FileError(path, entry ? 'Is a directory' : 'No such file or directory');
    return entry.content;
  }

  write(path: string, content: Buffer, modified = now()): void {
    if (this.isFolder(path)) throw new FileError(path, 'Is a directory');
    this.checkCreatable(path);
    const used = [...this.entries.values()].reduce((sum, { size }) => sum + size, -(this.find(path)?.size ?? 0));
    if (used + content.length > MAX_BYTES) throw new FileError(path, 'No space left on device');
    this.entries.set(resolve(path), { mode: FILE_MODE, size: content.length, modified, content });
  }

  append(path: string, content: Buffer): void {
    this.write(path, Buffer.concat([this.find(path)?.content ?? Buffer.alloc(0), content]));
  }

  makeFolder(path: string): void {
    if (this.find(path)) throw new FileError(path, 'File exists');
    this.checkCreatable(path);
    this.entries.set(resolve(path), newFolder());
  }

  makeFolders(path: string): void {
    for (const folder of lineageOf(resolve(path))) if (!this.isFolder(folder)) this.makeFolder(folder);
  }

  /** With all that is in it. */
  remove(path: string): void {
    if (!this.find(path)) throw new FileError(path, 'No such file or directory');
    this.checkCreatable(path);
    const doomed = resolve(path);
    for (const each of this.entries.keys()) if (`${each}/`.startsWith(`${doomed}/`)) this.entries.delete(each);
  }

  private checkCreatable(path: string): void {
    const full = resolve(path);
    if (!this.isFolder(posix.dirname(full))) throw new FileError(path, 'No such file or directory');
    if (!WRITABLE.some((folder) => full.startsWith(`${folder}/`))) throw new FileError(path, 'Read-only file system');
  }
}

function resolve(path: string): string {
  return posix.resolve('/', path).replace(SHARED_STORAGE, '/storage/emulated/0');
}

/** From the root down. */
function lineageOf(path: string): string[] {
  return path === '/' ? [path] : [...lineageOf(posix.dirname(path)), path];
}

function now(): number {
  return Math.floor(Date.now() / 1000);
}

function newFolder(): Entry {
  return { mode: FOLDER_MODE, size: 4096, modified: now() };
}
