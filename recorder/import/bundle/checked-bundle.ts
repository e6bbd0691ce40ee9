import { createHash } from 'node:crypto';
import type { z } from 'zod';
import {
  BUNDLE_FILES,
  BUNDLE_KIND,
  BUNDLE_VERSION,
  bundleIndexSchema,
  type BundleIndex,
} from '../../../core/bundle.ts';
import { InputError } from '../../../core/errors.ts';
import { formatSize } from '../../../core/file-size.ts';
import { isFields, parseJson } from '../../../core/json.ts';
import { FORMAT_VERSION } from '../../../core/run.ts';
import { visible } from '../../../core/visible.ts';
import type { BundleReader } from './folder-reader.ts';

/** Of one text, such as a manifest, a run's events or a prompt. */
export const MAX_TEXT_BYTES = 400e6;

export function sha256(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}

export function refuseBundle(why: string): never {
  throw new InputError(`This bundle is refused: ${visible(why)}. Ask for it to be exported again.`);
}

/** A bundle's files, none of which is given out unless it is listed and matches its checksum. */
export class CheckedBundle {
  readonly index: BundleIndex;
  /** From each file's name to its SHA-256. */
  readonly checksums: Map<string, string>;
  /** What the zip has beside them. */
  readonly strays: string[];
  private readonly zip: BundleReader;
  /** A Mac may have spelt a name's accents anew. */
  private readonly spelling: Map<string, string>;
  private readonly sizes: Map<string, number>;

  private constructor(zip: BundleReader, index: BundleIndex, checksums: Map<string, string>) {
    this.zip = zip;
    this.index = index;
    this.checksums = checksums;
    this.sizes = new Map(zip.entries.map(({ name, size }) => [name, size]));
    this.spelling = new Map(zip.entries.map(({ name }) => [name.normalize(), name]));
    const listed = new Set([BUNDLE_FILES.checksums, ...checksums.keys()].map((name) => this.inZip(name)));
    this.strays = zip.entries.map(({ name }) => name).filter((name) => !listed.has(name));
  }

  static async open(reader: BundleReader): Promise<CheckedBundle> {
    const zip = atItsRoot(reader);
    if (!zip.has(BUNDLE_FILES.index)) {
      const fix = zip.has(BUNDLE_FILES.checksums) ? 'Ask for a whole copy' : 'Unpack it, and import what it holds';
      throw new InputError(`This zip is no bundle, since it has no ${BUNDLE_FILES.index}, and no trace. ${fix}.`);
    }
    const text = async (name: string): Promise<string> => {
      checkTextSize(name, zip.entries.find((entry) => entry.name === name)?.size ?? 0);
      return (await zip.read(name)).toString().replace(/^\uFEFF/, '');
    };
    // The version is read first: a newer bundle may keep its checksums in another way.
    const written = parseJson(await text(BUNDLE_FILES.index));
    if (!isFields(written) || written.kind !== BUNDLE_KIND) refuseBundle(`${BUNDLE_FILES.index} is not Failure Lab's`);
    refuseNewer('This bundle', written, BUNDLE_VERSION);
    if (!zip.has(BUNDLE_FILES.checksums)) refuseBundle(`it lacks ${BUNDLE_FILES.checksums}`);
    const checksums = checksumsIn(await text(BUNDLE_FILES.checksums));
    const bundle = new CheckedBundle(zip, parsed(BUNDLE_FILES.index, written, bundleIndexSchema), checksums);
    await bundle.read(BUNDLE_FILES.index);
    for (const name of checksums.keys()) bundle.sizeOf(name);
    return bundle;
  }

  sizeOf(name: string): number {
    return (
      (this.checksums.has(name) ? this.sizes.get(this.inZip(name)) : undefined) ?? refuseBundle(`it lacks ${name}`)
    );
  }

  async read(name: string): Promise<Buffer> {
    this.sizeOf(name);
    const data = await this.zip.read(this.inZip(name));
    if (sha256(data) !== this.checksums.get(name))
      refuseBundle(`${name} does not match its checksum, so it was changed or damaged`);
    return data;
  }

  async text(name: string): Promise<string> {
    checkTextSize(name, this.sizeOf(name));
    return (await this.read(name)).toString();
  }

  async json<T>(name: string, schema: z.ZodType<T>): Promise<T> {
    const value = parseJson(await this.text(name));
    refuseNewer(`This bundle's ${name}`, value, FORMAT_VERSION);
    return parsed(name, value, schema);
  }

  private inZip(name: string): string {
    return this.zip.has(name) ? name : (this.spelling.get(name.normalize()) ?? name);
  }
}

/** A person may have zipped a bundle's folder together with other files. */
function atItsRoot(zip: BundleReader): BundleReader {
  if (zip.has(BUNDLE_FILES.index)) return zip;
  const [root, ...others] = zip.entries
    .filter(({ name }) => name.endsWith(`/${BUNDLE_FILES.index}`))
    .map(({ name }) => name.slice(0, -BUNDLE_FILES.index.length))
    .filter((folder) => zip.has(folder + BUNDLE_FILES.checksums));
  if (root === undefined) return zip;
  if (others.length > 0)
    throw new InputError(`This zip holds ${others.length + 1} bundles. Unpack it, and import its folder.`);
  return {
    entries: zip.entries.flatMap(({ name, size }) =>
      name.startsWith(root) ? { name: name.slice(root.length), size } : [],
    ),
    has: (name) => zip.has(root + name),
    read: (name) => zip.read(root + name),
  };
}

export function checkTextSize(name: string, bytes: number): void {
  if (bytes > MAX_TEXT_BYTES) refuseBundle(`${name} is over ${formatSize(MAX_TEXT_BYTES)}, the limit for a text`);
}

function refuseNewer(what: string, value: unknown, known: number): void {
  const format = isFields(value) ? value.format : undefined;
  if (typeof format === 'number' && format > known)
    throw new InputError(
      `${what} has the newer format ${format}, and this Failure Lab reads up to ${known}. Update it.`,
    );
}

function parsed<T>(name: string, value: unknown, schema: z.ZodType<T>): T {
  let result: z.ZodSafeParseResult<T>;
  try {
    result = schema.safeParse(value);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuseBundle(`${name} is nested too deeply`);
  }
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  return refuseBundle(`${name} is damaged at ${issue?.path.join('.') || 'its start'}: ${issue?.message}`);
}

/** As `sha256sum` writes them. */
function checksumsIn(text: string): Map<string, string> {
  const lines = text.split(/\r?\n/).filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [, sum, name] = /^([0-9a-f]{64}) [ *](.+)$/s.exec(line) ?? [];
      return name && sum ? [name, sum] : refuseBundle(`${BUNDLE_FILES.checksums} has a line that is no checksum`);
    }),
  );
}
