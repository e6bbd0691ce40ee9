import path from 'node:path';
import { InputError } from '../core/errors.ts';
import type { Arrival } from '../recorder/import/importer.ts';
import { IMPORTERS } from '../recorder/import/list.ts';
import { openSource } from '../recorder/import/source.ts';
import type { Lab } from '../recorder/store/lab.ts';
import { conclude } from './conclude.ts';

/** Imports one file, or one folder that is a recording. */
export async function importFile(lab: Lab, file: string, signal = new AbortController().signal): Promise<Arrival> {
  const source = openSource(path.resolve(file));
  for (const importer of IMPORTERS)
    if (await importer.recognises(source))
      return importer.bring(source, { lab, signal, conclude: (recording) => conclude(recording, false) });
  throw new InputError('It is in no format that can be imported.');
}
