import path from 'node:path';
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
import { isZip } from '../source.ts';
import { ZipReader } from '../zip-reader.ts';
import { adopt } from './adopt.ts';
import { CheckedBundle, sha256 } from './checked-bundle.ts';
import { unpack } from './unpack.ts';

/** It takes any zip, so it is asked last. Nothing touches the lab until every file has been checked. */
export const bundle: Importer = {
  what: 'a Failure Lab bundle',
  recognises: isZip,
  async bring(source, context) {
    const scope = new Scope();
    try {
      const zip = await ZipReader.open(source.path);
      scope.defer(() => zip.close());
      return await bringIn(await CheckedBundle.open(zip), path.basename(source.path), context, scope);
    } catch (error) {
      const isSystems = error instanceof Error && 'syscall' in error && codeOf(error) !== undefined;
      throw isSystems ? new LabFault(describeWriteError(error, context.lab.folder)) : error;
    } finally {
      await scope.close();
    }
  },
};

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
