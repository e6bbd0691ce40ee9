import fs from 'node:fs';
import path from 'node:path';
import { BUNDLE_FILES } from '../../../core/bundle.ts';
import { counted } from '../../../core/counted.ts';
import { codeOf, LabFault } from '../../../core/errors.ts';
import type { Origin } from '../../../core/origin.ts';
import { visible } from '../../../core/visible.ts';
import { takeOneOf } from '../../process/machine-lock.ts';
import { tellReaper } from '../../process/reaper.ts';
import { Scope } from '../../process/scope.ts';
import { arrivalFolder, arrivalsIn, makeReady, settleArrival } from '../../store/arrival.ts';
import { Lab } from '../../store/lab.ts';
import { describeWriteError } from '../../store/run-writer.ts';
import type { Arrival, ImportContext, Importer } from '../importer.ts';
import { isZip, type Source } from '../source.ts';
import { ZipReader } from '../zip-reader.ts';
import { adopt } from './adopt.ts';
import { CheckedBundle, sha256 } from './checked-bundle.ts';
import { readFolder, type BundleReader } from './folder-reader.ts';
import { unpack } from './unpack.ts';

/** It takes any zip, so it is asked last. Nothing touches the lab until every file has been checked. */
export const bundle: Importer = {
  what: 'a Failure Lab bundle',
  recognises: (source) => isZip(source) || isUnpacked(source),
  async bring(source, context) {
    const scope = new Scope();
    try {
      const checked = await CheckedBundle.open(await readerOf(source, scope));
      return await bringIn(checked, path.basename(source.path), context, scope);
    } catch (error) {
      const isSystems = error instanceof Error && 'syscall' in error && codeOf(error) !== undefined;
      throw isSystems ? new LabFault(describeWriteError(error, context.lab.folder)) : error;
    } finally {
      await scope.close();
    }
  },
};

function isUnpacked({ path: folder, isFolder }: Source): boolean {
  const has = (name: string): boolean => fs.existsSync(path.join(folder, name));
  return isFolder && has(BUNDLE_FILES.index) && (has(BUNDLE_FILES.checksums) || has('runs'));
}

async function readerOf(source: Source, scope: Scope): Promise<BundleReader> {
  if (source.isFolder) return readFolder(source.path);
  const zip = await ZipReader.open(source.path);
  scope.defer(() => zip.close());
  return zip;
}

async function bringIn(checked: CheckedBundle, file: string, context: ImportContext, scope: Scope): Promise<Arrival> {
  const { lab, signal } = context;
  const folder = scope.tempFolder();
  const [unpacked, prepared] = [new Lab(path.join(folder, 'unpacked')), new Lab(path.join(folder, 'prepared'))];
  const contents = await unpack(checked, unpacked, signal);

  await takeOneOf([`importing into ${lab.folder}`], scope, signal);
  // What a power cut left, when no reaper could see to it.
  arrivalsIn(lab.folder).forEach(settleArrival);
  const digest = sha256(JSON.stringify([...checked.checksums].sort()));
  const origin: Origin = { kind: 'bundle', file, importedAt: new Date().toISOString(), digest };
  const arrived = adopt(contents, origin, { lab, unpacked, prepared });
  if (arrived.again) return arrived;

  signal.throwIfAborted();
  const arrival = arrivalFolder(lab.folder);
  tellReaper({ key: arrival, leftover: { arrival } });
  try {
    makeReady(prepared.folder, arrival);
  } finally {
    settleArrival(arrival);
    tellReaper({ key: arrival });
  }
  const [stray, ...others] = checked.strays;
  const more = others.length > 0 ? ` and ${counted(others.length, 'more file')}` : '';
  const notes = [
    ...(arrived.notes ?? []),
    ...checked.index.dropped.map((line) => `When it was exported: ${line}`),
    ...(stray === undefined ? [] : [`Left out, as no part of the bundle: ${stray}${more}.`]),
  ];
  return { ...arrived, notes: notes.map(visible) };
}
