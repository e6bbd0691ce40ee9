import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, LabFault, messageOf } from '../../core/errors.ts';
import { parseJson } from '../../core/json.ts';
import {
  authorKey,
  inOrder,
  nameKey,
  readEntry,
  toJsonLines,
  type Author,
  type Draft,
  type Entry,
} from '../../core/labels/entry.ts';
import { stamp } from '../../core/labels/stamp.ts';
import { describeWriteError } from './run-writer.ts';

export const LABELS_FOLDER = 'labels';
const CONFLICT_MARKER = /^([<=>|])\1{6}/;

export interface StoredEntries {
  /** Each once, oldest first. */
  entries: Entry[];
  /** The lines and files that could not be read. */
  problems: string[];
}

/** A lab's labels, studies and codebook edits: one append-only file for each annotator. Reading writes nothing. */
export class LabelStore {
  readonly folder: string;
  private readonly files = new Map<string, StoredEntries & { version: string }>();
  private all?: StoredEntries & { version: string };

  constructor(labFolder: string) {
    this.folder = path.join(labFolder, LABELS_FOLDER);
  }

  /**
   * Reads every `.jsonl` file under the folder, whatever its name, so that a copy from another machine can lie beside
   * the original. The same object comes back until a file changes.
   */
  read(): StoredEntries & { version: string } {
    const files = filesUnder(this.folder).map((file) => this.readFile(file));
    const version = digest(files.map((file) => file.version).join('\n'));
    if (this.all?.version !== version) {
      const entries = inOrder(files.flatMap((file) => file.entries));
      this.all = { version, entries, problems: files.flatMap((file) => file.problems) };
    }
    return this.all;
  }

  /** Gives a draft its id and time, and stores it. */
  record(author: Author, draft: Draft): Entry {
    const entry = stamp(author, draft, randomUUID(), this.read().entries);
    this.append([entry]);
    return entry;
  }

  /** Stores those that are new, all or none, and returns them once they are on disk. */
  append(entries: readonly Entry[]): Entry[] {
    const known = new Set(this.read().entries.map((entry) => entry.id));
    const fresh = inOrder(entries).filter((entry) => !known.has(entry.id));
    const texts = new Map<string, string>();
    for (const entry of fresh) {
      const file = path.join(this.folder, fileNameOf(entry));
      texts.set(file, `${texts.get(file) ?? ''}${toJsonLines([entry])}`);
    }
    try {
      if (texts.size > 0) this.makeFolder();
      appendToAll(texts);
    } catch (error) {
      throw new LabFault(describeWriteError(error, this.folder));
    }
    return fresh;
  }

  private makeFolder(): void {
    fs.mkdirSync(this.folder, { recursive: true });
    // With this, git keeps both sides' lines where one person has labelled on two machines.
    const attributes = path.join(this.folder, '.gitattributes');
    if (!fs.existsSync(attributes)) fs.writeFileSync(attributes, '*.jsonl merge=union\n');
  }

  private readFile(file: string): StoredEntries & { version: string } {
    try {
      const { size, mtimeMs } = fs.statSync(file);
      const version = `${file} ${size} ${mtimeMs}`;
      const cached = this.files.get(file);
      const read = cached?.version === version ? cached : { version, ...entriesIn(file) };
      this.files.set(file, read);
      return read;
    } catch (error) {
      const problems = codeOf(error) === 'ENOENT' ? [] : [`Cannot read ${file}: ${messageOf(error)}`];
      return { version: file, entries: [], problems };
    }
  }
}

/** Lower-case ASCII, so it means one file on every system. The hash tells apart names that are spelt alike in it. */
export function fileNameOf(author: Author): string {
  const letters = nameKey(author.annotator).normalize('NFKD').replace(/\p{M}/gu, '');
  const words = (letters.match(/[a-z0-9]+/g) ?? ['annotator']).join('-').slice(0, 40);
  return `${author.kind === 'model' ? 'model-' : ''}${words}-${digest(authorKey(author)).slice(0, 8)}.jsonl`;
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function filesUnder(folder: string): string[] {
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.jsonl$/i.test(name) && !name.split(path.sep).some((part) => part.startsWith('.')))
    .sort()
    .map((name) => path.join(folder, name));
}

function entriesIn(file: string): StoredEntries {
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  const read: StoredEntries = { entries: [], problems: [] };
  lines.forEach((line, index) => {
    if (!line.trim() || CONFLICT_MARKER.test(line)) return;
    const value = parseJson(line.trim());
    // A last line with no end is being written, or its writer was killed before it could say that it was saved.
    if (value === undefined && index === lines.length - 1) return;
    const entry = readEntry(value);
    if (typeof entry === 'string') read.problems.push(`${file}:${index + 1} is left out: ${entry}.`);
    else read.entries.push(entry);
  });
  return read;
}

function appendToAll(texts: Map<string, string>): void {
  const written: { file: string; size: number; added: number }[] = [];
  try {
    for (const [file, text] of texts) {
      const descriptor = fs.openSync(file, 'a+');
      try {
        const { size } = fs.fstatSync(descriptor);
        const last = Buffer.from('\n');
        if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
        // A torn last line must not swallow the next one.
        const data = Buffer.from(last.toString() === '\n' ? text : `\n${text}`);
        written.push({ file, size, added: data.length });
        fs.appendFileSync(descriptor, data);
        fs.fsyncSync(descriptor);
      } finally {
        fs.closeSync(descriptor);
      }
    }
  } catch (error) {
    // A file that has grown by more than this holds another writer's line too, and is left as it is.
    for (const { file, size, added } of written)
      if (fs.statSync(file).size <= size + added) fs.truncateSync(file, size);
    throw error;
  }
}
